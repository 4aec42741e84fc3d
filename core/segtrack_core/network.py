"""Evaluating a small fitted network: two rectified layers and one linear output."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.lanes import LANES, load, maximum, splat, store, total
from segtrack_core.threads import map_ranges

_ROWS_PER_TASK = 1024


class Network(NamedTuple):
    """Each layer has a row for each input and a last row of biases. Widths are multiples of twice the lanes."""

    first: NDArray[np.float32]
    second: NDArray[np.float32]
    output: NDArray[np.float32]


def evaluate(network: Network, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """One output for each row of `inputs`."""
    assert inputs.shape[1] + 1 == len(network.first), "The network was fitted on other features."
    outputs = np.empty(len(inputs), np.float32)
    map_ranges(partial(_evaluate, network, inputs, outputs), len(inputs), _ROWS_PER_TASK)
    return outputs


@kernel
def _evaluate(
    network: Network, inputs: NDArray[np.float32], outputs: NDArray[np.float32], start: int, stop: int
) -> None:
    first, second = (
        np.empty((2, network.first.shape[1]), np.float32),
        np.empty((2, network.second.shape[1]), np.float32),
    )
    for row in range(start, stop, 2):
        other = min(row + 1, stop - 1)
        _layer(network.first, inputs, row, other, first)
        _layer(network.second, first, 0, 1, second)
        for side in range(2):
            result = splat(np.float32(0))
            for unit in range(0, second.shape[1], LANES):
                result += load(second, side * second.shape[1] + unit) * load(network.output, unit)
            outputs[other if side else row] = total(result) + network.output[-1]


@inlined
def _layer(
    weights: NDArray[np.float32], inputs: NDArray[np.float32], row: int, other: int, outputs: NDArray[np.float32]
) -> None:
    """Two rows by two lanes of units at a time, which gives the multipliers enough independent sums."""
    width, count = weights.shape[1], inputs.shape[1]
    for unit in range(0, width, 2 * LANES):
        a = c = load(weights, count * width + unit)
        b = d = load(weights, count * width + unit + LANES)
        for source in range(count):
            left, right = load(weights, source * width + unit), load(weights, source * width + unit + LANES)
            mine, theirs = inputs[unsigned(row), unsigned(source)], inputs[unsigned(other), unsigned(source)]
            a, b, c, d = a + left * mine, b + right * mine, c + left * theirs, d + right * theirs
        store(outputs, unit, maximum(a, 0))
        store(outputs, unit + LANES, maximum(b, 0))
        store(outputs, width + unit, maximum(c, 0))
        store(outputs, width + unit + LANES, maximum(d, 0))
