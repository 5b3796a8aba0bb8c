"""Tests against real plugins, which the project does not ship. `make test-plugins` runs them."""
