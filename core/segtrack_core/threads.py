"""One thread pool, fed with fixed chunks so that results never depend on the number of threads."""

import functools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait

lazy from numba import config

type Progress = Callable[[float], object]
"""Receives the share of the work that is done. An exception that it raises stops the work."""

_this_thread = threading.local()


def map_items[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], progress: Progress | None = None
) -> list[Result]:
    """Call `function` on each item, on all cores. Results keep the items' order."""
    pending = list(items)
    # A pool thread that waited for the pool could deadlock it.
    in_place = len(pending) == 1 or getattr(_this_thread, "in_pool", False)
    futures = [] if in_place else [_pool().submit(function, item) for item in pending]
    results = []
    try:
        for result in map(function, pending) if in_place else (future.result() for future in futures):
            results.append(result)
            if progress:
                progress(len(results) / len(pending))
    except BaseException:
        wait([future for future in futures if not future.cancel()])
        raise
    return results


def map_ranges[Result](
    function: Callable[[int, int], Result], count: int, most: int, progress: Progress | None = None
) -> list[Result]:
    """Call `function(start, stop)` on even pieces of `range(count)`, none longer than `most`, on all cores."""
    return map_items(lambda piece: function(*piece), even_ranges(count, most), progress)


def even_ranges(count: int, most: int) -> list[tuple[int, int]]:
    pieces = -(-count // max(most, 1))
    if pieces > 2:
        pieces = min(pieces + -pieces % 4, count)  # Shares out evenly over the usual numbers of cores.
    return [(count * piece // pieces, count * (piece + 1) // pieces) for piece in range(pieces)]


def stage(progress: Progress | None, start: float, stop: float) -> Progress | None:
    """Progress for the step that takes a longer job from `start` to `stop`."""
    return progress and (lambda share: progress(start + share * (stop - start)))


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(config.NUMBA_NUM_THREADS, "segtrack", lambda: setattr(_this_thread, "in_pool", True))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # A forked child inherits the pool, but not its threads.
