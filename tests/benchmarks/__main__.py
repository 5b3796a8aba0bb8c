import argparse
import os
import time

from tests.benchmarks import peers_shop, peers_sites, peers_terminal, wide
from tests.benchmarks.stage import stage

SUITES = {
    "peers": {**peers_sites.PARTS, **peers_terminal.PARTS},
    "wide": wide.PARTS,
}


def main():
    parts = SUITES["peers"] | SUITES["wide"] | peers_shop.PARTS
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description="Times the product.")
    parser.add_argument("name", nargs="?", default="peers", choices=[*SUITES, *parts])
    parser.add_argument("--repeats", type=int, help="of each measurement, in place of the usual number")
    parser.add_argument("--only", default="", help="in `wide`, the lines whose name matches this pattern")
    parser.add_argument("--cli-opcache", action="store_true", help="WP-CLI keeps compiled PHP on disk")
    options = parser.parse_args()

    started = time.monotonic()
    with stage(options.repeats, options.only, options.cli_opcache) as servers:
        for part in (SUITES.get(options.name) or {options.name: parts[options.name]}).values():
            part(servers)
            print(f"(load average {os.getloadavg()[0]:.1f})")
    took = time.monotonic() - started
    print(f"\n{took:.0f} s on {os.cpu_count()} cores.")


main()
