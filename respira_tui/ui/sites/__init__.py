"""Choosing, connecting and checking sites."""
