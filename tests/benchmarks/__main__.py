import argparse
import os
import sys
import time

from tests.benchmarks import peers_agency, peers_edits, peers_shop, peers_sites, peers_terminal, wide
from tests.benchmarks.stage import stage

SUITES = {
    "peers": {**peers_sites.PARTS, **peers_edits.PARTS, **peers_terminal.PARTS},
    "agency": {**peers_shop.PARTS, **peers_agency.PARTS},
    "wide": wide.PARTS,
    "features": wide.FEATURES,
}


def main():
    parts = {name: part for suite in SUITES.values() for name, part in suite.items()}
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description="Times the product.")
    parser.add_argument("names", nargs="*", default="peers", choices=[*SUITES, *parts])
    parser.add_argument("--repeats", type=int, help="of each measurement, in place of the usual number")
    parser.add_argument("--only", default="", help="in `wide`, the lines whose name matches this pattern")
    parser.add_argument("--cli-opcache", action="store_true", help="WP-CLI keeps compiled PHP on disk")
    options = parser.parse_args()

    names = [options.names] if isinstance(options.names, str) else options.names
    chosen = [part for name in names for part in SUITES.get(name, [name])]

    started = time.monotonic()
    with stage(options.repeats, options.only, options.cli_opcache) as servers:
        for name in chosen:
            parts[name](servers)
            print(f"(load average {os.getloadavg()[0]:.1f})")
    took = time.monotonic() - started
    print(f"\n{took:.0f} s on {os.cpu_count()} cores.")
    # Any part may hold a command's or a tool's line, so only all of them together can tell.
    if set(chosen) >= set(wide.PARTS) and (untimed := wide.untimed()):
        wide.FAILURES.append(f"Not timed: {', '.join(untimed)}")
    if wide.FAILURES:
        sys.exit("\n".join(wide.FAILURES))


main()
