"""Importing a library without the optional parts that double its import time."""

import sys
from importlib import import_module


def import_without(library: str, part: str) -> None:
    """`library` must be one that carries on when importing `part` fails."""
    if library in sys.modules or part in sys.modules:
        import_module(library)
        return
    sys.modules[part] = None  # type: ignore[assignment]
    try:
        import_module(library)
    finally:
        sys.modules.pop(part, None)
