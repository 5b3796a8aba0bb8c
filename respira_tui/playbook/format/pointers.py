"""Reaching into JSON. A change copies only the containers on its path, so old versions stay whole."""

from collections.abc import Iterable, Iterator
from typing import Any

Path = tuple[str | int, ...]

# Stands for a key that is absent, since null is a value.
MISSING: Any = type("Missing", (), {"__repr__": lambda _: "MISSING"})()


def to_pointer(path: Iterable[str | int]) -> str:
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


def to_path(pointer: str, root: Any) -> Path:
    """Only `root` can tell a list's index from a key made of digits."""
    path: list[str | int] = []
    for part in pointer.split("/")[1:]:
        key: str | int = part.replace("~1", "/").replace("~0", "~")
        if isinstance(root, list) and (part == "-" or part.isdecimal()):
            key = len(root) if part == "-" else int(part)
        path.append(key)
        root = get(root, (key,))
    return tuple(path)


def get(root: Any, path: Iterable[str | int], default: Any = MISSING) -> Any:
    for key in path:
        if isinstance(root, dict) and key in root:
            root = root[key]
        elif isinstance(root, list) and str(key).isdecimal() and int(key) < len(root):
            root = root[int(key)]
        else:
            return default
    return root


def get_object(root: Any, *path: str | int) -> dict[str, Any]:
    """The object at `path`, or an empty one where a broken definition has something else."""
    found = get(root, path)
    return found if isinstance(found, dict) else {}


def get_list(root: Any, *path: str | int) -> list[Any]:
    found = get(root, path)
    return found if isinstance(found, list) else []


def get_text(root: Any, *path: str | int) -> str:
    found = get(root, path)
    return found if isinstance(found, str) else ""


def put(root: Any, path: Path, value: Any) -> Any:
    """`root` with `value` at `path`, making the containers on the way. MISSING removes."""
    if not path:
        return value
    if value is MISSING and get(root, path) is MISSING:
        return root
    key = path[0]
    child = put(get(root, (key,)), path[1:], value)
    if isinstance(key, int):
        entries = get_list(root)
        return [*entries[:key], *([] if child is MISSING else [child]), *entries[key + 1 :]]
    changed = {**get_object(root), key: child}
    if child is MISSING:
        del changed[key]
    return changed


def insert(root: Any, path: Path, value: Any) -> Any:
    """As `put`, but a list makes room instead of losing an entry."""
    if path and isinstance(index := path[-1], int):
        entries = get_list(root, *path[:-1])
        return put(root, path[:-1], [*entries[:index], value, *entries[index:]])
    return put(root, path, value)


def rename_key(root: Any, path: Path, name: str) -> Any:
    """The key keeps its place among its neighbours."""
    parent = get_object(root, *path[:-1])
    return put(root, path[:-1], {name if key == path[-1] else key: value for key, value in parent.items()})


def strings(root: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(root, str):
        yield path, root
    elif isinstance(root, dict | list):
        for key, value in root.items() if isinstance(root, dict) else enumerate(root):
            yield from strings(value, (*path, key))
