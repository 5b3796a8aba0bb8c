"""Opens the real block editor in Chromium, and reports what it makes of some posts."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from respira_tui.demo.daemon import LOOPBACK
from tests.support.waiting import wait_until

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
    *("--no-proxy-server", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"),
)


def blocks_in_editor(wordpress, post_ids, folder):
    """Each post's blocks, flattened: dicts of `name`, `valid`, `attributes` and, if invalid, `html`.

    The editor loads once, with the first post. It then fetches and parses the others as it did that one.
    """
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed.")
    wordpress.mu_plugin("block-editor", Path(__file__).with_name("block-editor.php").read_text())
    report = wordpress.content / "block-editor.json"
    address = f"{wordpress.url}/?open_editor={','.join(map(str, post_ids))}"
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [chromium, *_FLAGS, *as_root, f"--user-data-dir={folder}", "--remote-debugging-port=0", address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as browser:
        try:
            wait_until(lambda: report.exists() or browser.poll() is not None)
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
    found = json.loads(report.read_bytes())
    assert isinstance(found, list), found
    return found
