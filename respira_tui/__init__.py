"""Write, run and undo WordPress playbooks from the terminal."""

__version__ = "0.4.0"
