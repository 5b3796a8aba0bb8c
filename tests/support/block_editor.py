"""Opens the real block editor in Chromium, and reports what it makes of some posts."""

import json
import os
import signal
import subprocess
from pathlib import Path

from tests.support.chromium import chromium
from tests.support.waiting import wait_until


def blocks_in_editor(wordpress, post_ids, folder):
    """Each post's blocks, flattened: dicts of `name`, `valid`, `attributes` and, if invalid, `html`.

    The editor loads once, with the first post. It then fetches and parses the others as it did that one.
    """
    wordpress.mu_plugin("block-editor", Path(__file__).with_name("block-editor.php").read_text())
    report = wordpress.content / "block-editor.json"
    address = f"{wordpress.url}/?open_editor={','.join(map(str, post_ids))}"
    command = chromium(folder, "--remote-debugging-port=0", address)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as browser:
        try:
            wait_until(lambda: report.exists() or browser.poll() is not None)
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
    found = json.loads(report.read_bytes())
    assert isinstance(found, list), found
    return found
