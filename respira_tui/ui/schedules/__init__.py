"""Playbooks that the site runs by itself."""
