"""Teaching a small network to tell two classes apart, quickly enough to go on in every frame of a video."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.lanes import LANES, load, maximum, splat, sqrt, store, total, where
from segtrack_core.network import Network

WIDTH = 2 * LANES
BATCH = 64
# How much of the running means of the gradient and of its square each batch keeps, in Adam (Kingma and Ba, 2015).
_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99
# Keeps the sums above the range in which floats are slow, where a unit has stopped firing.
_TINY = 1e-12


class Learner(NamedTuple):
    """A network's weights in one array of rows, and the optimiser's memory of their gradients."""

    weights: NDArray[np.float32]
    means: NDArray[np.float32]
    squares: NDArray[np.float32]

    @property
    def network(self) -> Network:
        """A view of the weights. Its output is the log-odds of the class labelled 1."""
        first, second, output = np.split(self.weights, [-WIDTH - 3, -2])
        return Network(first, second, output.reshape(-1)[: WIDTH + 1])


def new_learner(inputs: int, generator: np.random.Generator) -> Learner:
    layers = [generator.normal(0, count**-0.5, (count + 1, WIDTH)) for count in (inputs, WIDTH)]
    weights = np.vstack([*layers, np.zeros((2, WIDTH))], dtype=np.float32)
    return Learner(weights, np.zeros_like(weights), np.full_like(weights, 1e-3))


@kernel
def train(learner: Learner, examples: NDArray[np.float32], order: NDArray[np.int64], rate: float) -> None:
    """Take a step for each whole BATCH of the rows in `order`. A row holds the inputs, and then a label from 0 to 1."""
    weights, columns = learner.weights, examples.shape[1]
    first, second, output = weights[:columns], weights[columns:-2], weights[-2:]
    gradient = np.zeros_like(weights)
    # A last column of ones meets the row of biases.
    inputs, hidden = np.ones((BATCH, columns), np.float32), np.ones((BATCH, WIDTH + 1), np.float32)
    blame, back = np.empty((BATCH, WIDTH), np.float32), np.empty((BATCH, WIDTH), np.float32)
    turned = np.empty((WIDTH, WIDTH), np.float32)
    for start in range(0, len(order) - BATCH + 1, BATCH):
        for row in range(BATCH):
            for column in range(columns - 1):
                inputs[row, column] = examples[unsigned(order[start + row]), column]
        _product(inputs, columns, 1, first, hidden, 0.0)
        _product(hidden, WIDTH + 1, 1, second, blame, 0.0)
        low = high = splat(np.float32(0))
        bias = 0.0
        for row in range(BATCH):
            a, b = load(blame, row * WIDTH), load(blame, row * WIDTH + LANES)
            odds = total(a * load(output, 0) + b * load(output, LANES)) + output[1, 0]
            error = (1 / (1 + np.exp(-min(max(odds, -15), 15))) - examples[order[start + row], -1]) / BATCH
            low, high, bias = low + a * error, high + b * error, bias + error
            store(blame, row * WIDTH, where(a > 0, load(output, 0) * error, 0))
            store(blame, row * WIDTH + LANES, where(b > 0, load(output, LANES) * error, 0))
        store(gradient, gradient.size - 2 * WIDTH, low)
        store(gradient, gradient.size - WIDTH - LANES, high)
        gradient[-1, 0] = bias
        _product(hidden, 1, WIDTH + 1, blame, gradient[columns:-2], -np.inf)
        for row in range(WIDTH):
            for column in range(WIDTH):
                turned[column, row] = second[row, column]
        _product(blame, WIDTH, 1, turned, back, -np.inf)
        for row in range(BATCH):
            for unit in range(0, WIDTH, LANES):
                fired = load(hidden, row * (WIDTH + 1) + unit) > 0
                store(back, row * WIDTH + unit, where(fired, load(back, row * WIDTH + unit), 0))
        _product(inputs, 1, columns, back, gradient[:columns], -np.inf)
        _step(learner, gradient, rate)


@inlined
def _product(
    left: NDArray[np.float32],
    row_stride: int,
    stride: int,
    right: NDArray[np.float32],
    result: NDArray[np.float32],
    floor: float,
) -> None:
    """A matrix product, no lower than `floor`, into the first WIDTH columns. The strides can transpose `left`."""
    values = left.reshape(-1)
    for row in range(0, len(result), 2):
        other = min(row + 1, len(result) - 1)
        a = b = c = d = splat(np.float32(0))
        for term in range(len(right)):
            low, high = load(right, term * WIDTH), load(right, term * WIDTH + LANES)
            mine = values[unsigned(row * row_stride + term * stride)]
            theirs = values[unsigned(other * row_stride + term * stride)]
            a, b, c, d = a + low * mine, b + high * mine, c + low * theirs, d + high * theirs
        store(result, row * result.shape[1], maximum(a, floor))
        store(result, row * result.shape[1] + LANES, maximum(b, floor))
        store(result, other * result.shape[1], maximum(c, floor))
        store(result, other * result.shape[1] + LANES, maximum(d, floor))


@inlined
def _step(learner: Learner, gradient: NDArray[np.float32], rate: float) -> None:
    for at in range(0, gradient.size, LANES):
        slope = load(gradient, at) + _TINY
        mean = load(learner.means, at) * _MOMENTUM + slope * (1 - _MOMENTUM)
        square = load(learner.squares, at) * _SQUARE_MOMENTUM + slope * slope * (1 - _SQUARE_MOMENTUM)
        store(learner.means, at, mean)
        store(learner.squares, at, square)
        store(learner.weights, at, load(learner.weights, at) - mean * rate / (sqrt(square) + 1e-5))
