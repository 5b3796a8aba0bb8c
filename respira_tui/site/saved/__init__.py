"""Saved sites: their addresses, aliases and credentials."""
