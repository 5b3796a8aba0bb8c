"""Reading the bridge's replies into models."""

import threading
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from respira_tui.errors import RespiraError

T = TypeVar("T")

# Models build their validators on first use, which is not safe from two threads at once.
_building = threading.Lock()


def parse(model: type[T], reply: Any) -> T:
    try:
        return adapter_for(model).validate_python(reply)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part) for part in (error.title, *first["loc"]))
        raise RespiraError(
            "respira_bad_reply",
            f"The site's reply is not what this version expects ({where}: {first['msg']}).",
            hint="Update the site's bridge with `respira-tui install`.",
        ) from error


def adapter_for(model: type[T]) -> TypeAdapter[T]:
    """Slow the first time, so a caller with time to spare may ask ahead."""
    with _building:
        return _adapter(model)  # type: ignore[arg-type]


@cache
def _adapter(model: Any) -> TypeAdapter[Any]:
    adapter: TypeAdapter[Any] = TypeAdapter(model)
    adapter.rebuild()
    return adapter
