"""Importing a library without an optional part. Only for what a target in docs/performance.md needs."""

import sys
from importlib import import_module


def import_without(library: str, part: str) -> None:
    """`library` must catch the ImportError of `part`."""
    if library in sys.modules or part in sys.modules:
        import_module(library)
        return
    sys.modules[part] = None  # type: ignore[assignment]
    try:
        import_module(library)
    finally:
        sys.modules.pop(part, None)
