"""When garbage is collected, and when freed memory goes back to the system."""

import atexit
import gc
import threading
from contextlib import suppress

_START_SECONDS = 1
# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def collect_little_at_start() -> None:
    """Imports make many lasting objects and little garbage.

    Looking through them, as they load and again at exit, would take a quarter of a short command's time.
    """
    usual = gc.get_threshold()

    def as_usual() -> None:
        # What lasts longer must collect, or each reply and each closed screen stays in memory.
        gc.collect()
        gc.freeze()
        gc.set_threshold(*usual)

    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    timer = threading.Timer(_START_SECONDS, as_usual)
    timer.daemon = True
    timer.start()


def give_back_freed_memory() -> None:
    """Left alone, glibc keeps a heap for each thread, as large as the largest reply that passed through."""
    with suppress(ImportError, AttributeError):  # Python without ctypes, or another C library
        import ctypes

        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 128 * 1024)
        mallopt(_M_ARENA_MAX, 1)
