"""A real local WordPress, for the demo and the tests."""
