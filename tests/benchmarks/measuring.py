"""Taking turns, and printing what came of it."""

import time
from statistics import median


def seconds(work, *args, **options):
    started = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - started


def in_turns(contenders, repeats):
    """Each contender returns its figure. They take turns, so that a busy spell costs them all alike.

    A first round warms the caches and is not counted.
    """
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(repeats + 1)]
    return {name: median(figures[name] for figures in rounds[1:]) for name in contenders}


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{int(value < 0.1)}f} ms"


def heading(title, *columns):
    print()
    line(title, *columns)


def line(title, *cells):
    print(f"{title:<58}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def peers_heading(title):
    heading(title, "product", "peer", "ratio", "target")


def compare(title, product, peer, most, show=duration):
    """`most` is the highest share of the peer's figure that meets the target, if there is one."""
    ratio = product / peer
    target = (f"≤ {most:.3f}", verdict(ratio <= most)) if most else ()
    line(title, show(product), show(peer), f"{ratio:.3f}", *target)


def verdict(met):
    return "met" if met else "MISSED"
