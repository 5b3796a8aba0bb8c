"""The per-user folder of fetched programs."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from respira_tui.errors import RespiraError
from respira_tui.paths import cache_dir


def parts_dir() -> Path:
    return Path(os.environ.get("RESPIRA_DEMO_CACHE") or cache_dir() / "parts").absolute()


def cached(name: str, what: str, fetch: Callable[[Path], None]) -> Path:
    """The folder that `fetch` fills, once, however many processes ask at the same time."""
    folder, done = parts_dir() / name, parts_dir() / f"{name}.done"
    parts_dir().mkdir(parents=True, exist_ok=True)
    with (parts_dir() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done.exists() and folder.is_dir()):
            print(f"Fetching {what}…", file=sys.stderr, flush=True)
            # Filled in place, since conda writes the folder's path into the programs.
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fetch(folder)
            done.touch()
    return folder


def run_fetcher(command: Sequence[str | Path], folder: Path, env: dict[str, str] | None = None) -> None:
    """Its progress and errors go straight to the terminal."""
    if subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ).returncode:
        raise RespiraError(
            "respira_demo_fetch",
            f"Could not fetch {folder.name}.",
            hint="Check the network connection, then try again.",
        )
