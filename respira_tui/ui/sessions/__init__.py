"""Sessions: their history, their steps and changes, and restoring them."""
