"""1,000 rows against 10,000: time, memory on both sides, and whether the restore is exact.

Run it with `python -m tests.benchmarks.many_rows [rest|ssh|local] [mariadb|sqlite]`.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from respira_tui.demo.cache import parts_dir
from tests.support.servers import Servers

SIZES = (1_000, 10_000)
PLAYBOOK = {
    "id": "one-post",
    "label": "One post",
    "input_schema": {
        "type": "object",
        "properties": {"title": {"type": "string"}, "text": {"type": "string"}},
    },
    "steps": [
        {
            "tool": "respira_create_custom_post",
            "capture": "post",
            "args": {
                "type": "post",
                "status": "publish",
                "title": "{{input.title}}",
                "content": "<p>{{input.text}}</p>",
            },
        }
    ],
    "returns": {"id": "{{post.id}}"},
}
NOTE_PEAK = """add_action( "shutdown", function () {
    file_put_contents( "%s", memory_get_peak_usage() . " ", FILE_APPEND );
} );"""
# A child's own peak starts from its parent's, so the program reads it from a count that exec resets.
OWN_PEAK = """import atexit, re, runpy, sys
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(peak(), file=sys.stderr))
runpy.run_module("respira_tui", run_name="__main__")"""


def measure(wordpress, kind, *args):
    """The command's JSON, its seconds, and the peak megabytes of the client and of PHP."""
    peaks = wordpress.root / "peaks"
    peaks.write_text("")
    command = [sys.executable, "-c", OWN_PEAK, *map(str, args), "--json", *wordpress.cli_args(kind)]
    started = time.perf_counter()
    done = subprocess.run(command, env=os.environ | wordpress.env, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - started
    php = max(map(int, peaks.read_text().split())) / 2**20
    return json.loads(done.stdout), seconds, int(done.stderr.split()[-1]) / 1024, php


def main(kind="rest", database="mariadb"):
    os.environ["RESPIRA_DEMO_CACHE"] = str(parts_dir())
    with (
        tempfile.TemporaryDirectory() as root,
        Servers(lambda name: Path(tempfile.mkdtemp(prefix=name, dir=root))) as servers,
    ):
        os.environ |= dict.fromkeys(("XDG_STATE_HOME", "XDG_CONFIG_HOME"), root) | {"WP_CLI_ALLOW_ROOT": "1"}
        print("| Rows | Run | Client | PHP | Restore | Client | PHP | Exact |\n|" + "---|" * 8)
        for size in SIZES:
            wordpress = servers.shared_wordpress(
                database=database, plugin=True, constants={"WP_DEBUG": False}
            )
            wordpress.mu_plugin("peak", NOTE_PEAK % (wordpress.root / "peaks"))
            with wordpress.connect() as site:
                site.create(PLAYBOOK)
            file, before = Path(root, "rows.csv"), wordpress.dump()
            with file.open("w", newline="") as out:
                rows = (
                    (f"Post {number}", f"Sentence {number:05} of a post. " * 61) for number in range(size)
                )
                csv.writer(out).writerows([("Title", "Text"), *rows])
            ran, *run = measure(wordpress, kind, "run", "one-post", "--each", file)
            assert ran["result"]["succeeded"] == size
            _, *restore = measure(wordpress, kind, "restore", ran["session_id"])
            figures = " | ".join("{:.1f} s | {:.0f} MB | {:.0f} MB".format(*part) for part in (run, restore))
            print(f"| {size:,} | {figures} | {'yes' if wordpress.dump() == before else 'NO'} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
