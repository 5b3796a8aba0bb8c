"""JSON files that only the user may access, since they hold secrets or commands to run."""

import fcntl
import json
import os
import shlex
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.private_file import write_private


def read_json(path: Path, *, secret: bool = False) -> dict[str, Any]:
    """The object in `path`; empty if there is no such file."""
    try:
        with path.open("rb") as file:
            _check_owner(path, os.fstat(file.fileno()), secret)
            content = json.loads(file.read().strip() or "{}")
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise _unusable(path, error) from error
    except (ValueError, RecursionError) as error:
        raise RespiraError(
            "respira_bad_file", f"{path} is not valid JSON: {error}.", hint="Correct the file."
        ) from None
    if not isinstance(content, dict):
        raise RespiraError("respira_bad_file", f"{path} must hold a JSON object.", hint="Correct the file.")
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    try:
        write_private(path, json.dumps(content, indent=2) + "\n")
    except OSError as error:
        raise _unusable(path, error) from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from changing the folder's files between a read and a write."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle = os.open(folder / ".lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    except OSError as error:
        raise _unusable(folder, error) from error
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def _check_owner(path: Path, status: os.stat_result, secret: bool) -> None:
    if status.st_uid not in (os.geteuid(), 0):
        raise RespiraError(
            "respira_unsafe_file",
            f"{path} belongs to another user.",
            hint="Check what it holds, then replace it.",
        )
    if status.st_mode & (stat.S_IRWXG | stat.S_IRWXO if secret else stat.S_IWGRP | stat.S_IWOTH):
        raise RespiraError(
            "respira_unsafe_file",
            f"Other users can {'read or change' if secret else 'change'} {path}.",
            hint=f"Run: chmod 600 {shlex.quote(str(path))}",
        )


def _unusable(path: Path, error: OSError) -> RespiraError:
    return RespiraError(
        "respira_bad_file",
        f"Cannot use {path}: {error.strerror}.",
        hint="Set XDG_CONFIG_HOME to a folder that you can write, or name the site with --site.",
    )
