"""Timing that the benchmarks share."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def race(function: Callable[[Any], Any], inputs: Sequence[Any]) -> tuple[list[Any], float]:
    """The results for each input, and the median milliseconds, after one run that warms up."""
    time.sleep(0.3)  # Lets the spinning threads of the last contender go idle.
    function(inputs[0])
    results, times = [], []
    for item in inputs:
        start = time.perf_counter()
        results.append(function(item))
        times.append(time.perf_counter() - start)
    return results, 1000 * float(np.median(times))
