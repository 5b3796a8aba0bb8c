"""Chromium, with no window and no way out of this machine."""

import os

from respira_tui.demo.daemon import LOOPBACK
from tests.support.programs import require

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
    *("--no-proxy-server", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"),
)


def chromium(profile, *arguments):
    """The command line."""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    return [require("chromium"), *_FLAGS, *as_root, f"--user-data-dir={profile}", *arguments]
