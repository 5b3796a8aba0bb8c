"""Programs from conda-forge, for machines that lack them. No root is needed."""

import importlib.util
import sys
from pathlib import Path

from respira_tui.demo.cache import cached, run_fetcher
from respira_tui.errors import RespiraError


def conda_bin(package: str, version: str) -> Path:
    """The `bin` folder of a package."""

    def fetch(folder: Path) -> None:
        if importlib.util.find_spec("rattler") is None:
            raise RespiraError(
                "respira_demo_missing",
                f"The demo needs {package}, and this machine has no usable one.",
                hint=f"Install {package}, or install respira-tui with its `demo` extra, which fetches it.",
            )
        # In a process of its own, so that Ctrl+C stops rattler's threads too.
        run_fetcher([sys.executable, "-m", __name__, f"{package} {version}.*"], folder)

    return cached(f"{package}-{version}", f"{package} {version} from conda-forge", fetch) / "bin"


async def _install_here(spec: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=Path.cwd(), show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    import asyncio
    import os

    try:
        asyncio.run(_install_here(sys.argv[1]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
