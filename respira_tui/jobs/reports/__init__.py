"""Reports of what was done on a site, for its owner to read."""
