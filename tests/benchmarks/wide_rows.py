"""1,000 published posts against 10,000: time and memory on both sides, and whether the restore is exact."""

import json
import subprocess
import sys
import time

from tests.benchmarks import samples
from tests.benchmarks.measuring import duration, heading, line

NOTE_PEAK = """add_action( "shutdown", function () {
    file_put_contents( "%s", memory_get_peak_usage() . " ", FILE_APPEND );
} );"""
# A child's own peak starts from its parent's, so the program reads it from a count that exec resets.
OWN_PEAK = """import atexit, re, runpy, sys
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(peak(), file=sys.stderr))
runpy.run_module("respira_tui", run_name="__main__")"""


def many_rows(servers):
    heading("Rows, over REST and the relay", "time", "client", "PHP", "exact")
    (step,) = samples.ONE_POST["steps"]
    for size in (1_000, 10_000):
        far = servers.far_site()
        far.wordpress.mu_plugin("peak", NOTE_PEAK % (far.wordpress.root / "peaks"))
        with far.wordpress.connect() as site:
            site.create(samples.ONE_POST | {"steps": [step | {"args": step["args"] | {"status": "publish"}}]})
        file, before = (
            samples.write_csv(servers.folder() / "rows.csv", samples.rows(size)),
            far.wordpress.dump(),
        )
        ran, figures = _measure(far, "run", "one-post", "--each", file)
        assert ran["result"]["succeeded"] == size
        line(f"run --each, {size:,}", *figures)
        _, figures = _measure(far, "restore", ran["session_id"])
        line(f"restore, {size:,}", *figures, "yes" if far.wordpress.dump() == before else "NO")


def _measure(far, *args):
    """The command's JSON; and its time, with the peak memory of the client and of PHP."""
    peaks = far.wordpress.root / "peaks"
    peaks.write_text("")
    command = [sys.executable, "-c", OWN_PEAK, *far.command(*args, "--json", kind="rest")[1:]]
    started = time.perf_counter()
    done = subprocess.run(command, env=far.env, capture_output=True, text=True, check=True)
    took = time.perf_counter() - started
    client, php = int(done.stderr.split()[-1]) / 2**10, max(map(int, peaks.read_text().split())) / 2**20
    return json.loads(done.stdout), (duration(took), f"{client:.0f} MB", f"{php:.0f} MB")
