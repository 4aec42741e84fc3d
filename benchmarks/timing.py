"""Timing that the benchmarks share."""

import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the seconds that it took."""
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def race(function: Callable[[Any], Any], inputs: Sequence[Any], warm_up: Any = None) -> tuple[list[Any], float]:
    """The result for each input, and the median seconds. An untimed call comes first, on `warm_up` or else an input."""
    time.sleep(0.15)  # Lets the spinning threads of the last contender go idle.
    function(inputs[0] if warm_up is None else warm_up)
    results, times = zip(*(timed(partial(function, item)) for item in inputs), strict=True)
    return list(results), statistics.median(times)
