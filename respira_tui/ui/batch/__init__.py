"""Running a playbook for each row of a file."""
