"""Working on a group of sites."""
