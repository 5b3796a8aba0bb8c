"""Importing a library without the parts that double its import time."""

import sys
from functools import partial
from importlib import import_module, reload
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any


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


def put_off(*packages: str) -> None:
    """Lets their modules be imported without their `__init__`, which runs once one of its names is used."""
    for name in packages:
        if name not in sys.modules and (spec := find_spec(name)):
            package = sys.modules[name] = module_from_spec(spec)
            vars(package)["__getattr__"] = partial(_initialise, package)


def _initialise(package: ModuleType, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    if find_spec(module := f"{package.__name__}.{name}"):
        return import_module(module)
    del vars(package)["__getattr__"]
    reload(package)
    return getattr(package, name)
