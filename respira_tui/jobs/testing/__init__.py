"""Running the test cases that are kept beside playbooks."""
