"""A correlation filter with spatial regularisation (Danelljan et al. 2015), learnt wholly in the frequency domain.

A *spectrum* is the real-input Fourier transform of LANES channels on a square grid of even side, as float32 of shape
(side, side / 2 + 1, 2, LANES): real parts, then imaginary parts. The filter minimises its squared error over all the
samples that it has seen, plus a penalty on its weights away from the origin. The samples matter only through their
*moments* (a LANES by LANES matrix for each frequency) and their *goal*, so learning needs no list of them.
"""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, single
from segtrack_core.lanes import LANES, load, splat, store, total

type Spectrum = NDArray[np.float32]
_ENTRY = 2 * LANES  # The numbers for one frequency.
_TINY = 1e-20


@kernel
def respond(weights: Spectrum, sample: Spectrum) -> NDArray[np.complex64]:
    """The transform of the filter's response to a sample."""
    response = np.empty(sample.shape[:2], np.complex64)
    for frequency in range(response.size):
        at = frequency * _ENTRY
        real, imaginary = load(sample, at), load(sample, at + LANES)
        response.flat[frequency] = complex(
            total(real * load(weights, at) - imaginary * load(weights, at + LANES)),
            total(real * load(weights, at + LANES) + imaginary * load(weights, at)),
        )
    return response


@kernel
def absorb(
    moments: NDArray[np.float32], goal: Spectrum, sample: Spectrum, wanted: NDArray[np.complex64], rate: float
) -> None:
    """Give a sample, with the transform of the response that is `wanted` for it, a share `rate` of the memory.

    `moments` has the shape (side, side / 2 + 1, LANES, 2, LANES), and holds each matrix column by column.
    """
    values, kept = sample.reshape(-1), 1 - rate
    for frequency in range(wanted.size):
        at = frequency * _ENTRY
        real, imaginary = rate * load(sample, at), rate * load(sample, at + LANES)
        target = wanted.flat[frequency]
        store(goal, at, kept * load(goal, at) + real * target.real + imaginary * target.imag)
        store(goal, at + LANES, kept * load(goal, at + LANES) + real * target.imag - imaginary * target.real)
        for channel in range(LANES):
            its_real, its_imaginary = values[at + channel], values[at + LANES + channel]
            to = (frequency * LANES + channel) * _ENTRY
            store(moments, to, kept * load(moments, to) + real * its_real + imaginary * its_imaginary)
            to += LANES
            store(moments, to, kept * load(moments, to) + real * its_imaginary - imaginary * its_real)


@kernel
def refine(
    weights: Spectrum, moments: NDArray[np.float32], goal: Spectrum, penalty: tuple[float, float, float], steps: int
) -> None:
    """Improve the filter in place, by `steps` of preconditioned conjugate gradients.

    With `penalty` (least, across, down), the weight at (x, y) is multiplied by
    least + across * sin(pi x / side)^2 + down * sin(pi y / side)^2, and the squares of that are added to the error.
    """
    least, across, down = penalty
    on_diagonal = (least + (across + down) / 2) ** 2 + (across**2 + down**2) / 8
    scales = np.empty_like(weights)
    for row in range(weights.shape[0]):
        for column in range(weights.shape[1]):
            for channel in range(LANES):
                scale = single(1) / (moments[row, column, channel, 0, channel] + single(on_diagonal))
                scales[row, column, 0, channel] = scales[row, column, 1, channel] = scale

    residual, direction, scaled = goal.copy(), np.zeros_like(goal), np.empty_like(goal)
    _mix(residual, 1.0, _applied(moments, penalty, weights), -1.0)
    before = 1.0
    for _ in range(steps):
        for at in range(0, scaled.size, LANES):
            store(scaled, at, load(scales, at) * load(residual, at))
        remaining = _inner(residual, scaled)
        if remaining < _TINY:
            break
        _mix(direction, remaining / before, scaled, 1.0)
        change = _applied(moments, penalty, direction)
        length = remaining / _inner(direction, change)
        _mix(weights, 1.0, direction, length)
        _mix(residual, 1.0, change, -length)
        before = remaining


@kernel
def _applied(moments: NDArray[np.float32], penalty: tuple[float, float, float], weights: Spectrum) -> Spectrum:
    """The left side of the normal equations."""
    result, values = _penalized(_penalized(weights, penalty), penalty), weights.reshape(-1)
    for at in range(0, weights.size, _ENTRY):
        real, imaginary = load(result, at), load(result, at + LANES)
        crossed_real = crossed_imaginary = splat(np.float32(0))  # Four sums, so that none waits for another.
        for channel in range(LANES):
            column = at * LANES + channel * _ENTRY
            real += load(moments, column) * values[at + channel]
            imaginary += load(moments, column + LANES) * values[at + channel]
            crossed_real += load(moments, column + LANES) * values[at + LANES + channel]
            crossed_imaginary += load(moments, column) * values[at + LANES + channel]
        store(result, at, real - crossed_real)
        store(result, at + LANES, imaginary + crossed_imaginary)
    return result


@kernel
def _penalized(weights: Spectrum, penalty: tuple[float, float, float]) -> Spectrum:
    """Multiply by the penalty in space, which among frequencies mixes each with its four neighbours."""
    least, across, down = penalty
    side, columns = weights.shape[:2]
    result = np.empty_like(weights)
    for row in range(side):
        here, mirrored = row * columns, (side - row) % side * columns
        above, below = (row + side - 1) % side * columns, (row + 1) % side * columns
        for column in range(columns):
            for part in range(2):
                at, sign = column * _ENTRY + part * LANES, 1 - 2 * part
                # The columns past each end are not stored: they are conjugates of the mirrored row's.
                left, left_sign = (here - 1, 1) if column > 0 else (mirrored + 1, sign)
                right, right_sign = (here + 1, 1) if column < columns - 1 else (mirrored - 1, sign)
                beside = left_sign * load(weights, left * _ENTRY + at) + right_sign * load(weights, right * _ENTRY + at)
                upright = load(weights, above * _ENTRY + at) + load(weights, below * _ENTRY + at)
                own = (least + (across + down) / 2) * load(weights, here * _ENTRY + at)
                store(result, here * _ENTRY + at, own - across / 4 * beside - down / 4 * upright)
    return result


@inlined
def _inner(first: Spectrum, second: Spectrum) -> float:
    """The inner product over all frequencies. Each inner column stands for its mirror image too."""
    side, columns = first.shape[:2]
    sums = splat(np.float32(0))
    for row in range(side):
        for column in range(columns):
            at = (row * columns + column) * _ENTRY
            product = load(first, at) * load(second, at) + load(first, at + LANES) * load(second, at + LANES)
            sums += product * (2 if 0 < column < columns - 1 else 1)
    return float(total(sums))


@inlined
def _mix(target: Spectrum, kept: float, other: Spectrum, added: float) -> None:
    for at in range(0, target.size, LANES):
        store(target, at, kept * load(target, at) + added * load(other, at))
