"""Real servers and sites for the tests. The fixtures are in tests/conftest.py."""
