"""Work larger than one run: rows of input, and many sites."""
