"""Settings of the garbage collector and of the C allocator."""

import atexit
import gc
import threading
from contextlib import suppress

_START_SECONDS = 1
# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def defer_garbage_collection() -> None:
    """Imports make many long-lived objects and little garbage.

    Scanning them, as they load and again at exit, would take a quarter of a short command's time.
    """
    usual = gc.get_threshold()

    def as_usual() -> None:
        # A long-lived process must collect, or every reply and closed screen stays in memory.
        gc.collect()
        gc.freeze()
        gc.set_threshold(*usual)

    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    timer = threading.Timer(_START_SECONDS, as_usual)
    timer.daemon = True
    timer.start()


def limit_malloc_heaps() -> None:
    """By default glibc keeps a heap for each thread, as large as the largest reply that it handled.

    This saves the UI about 9 MB in a session of 5,000 runs.
    """
    with suppress(ImportError, AttributeError):  # Python without ctypes, or another C library
        import ctypes

        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 128 * 1024)
        mallopt(_M_ARENA_MAX, 1)
