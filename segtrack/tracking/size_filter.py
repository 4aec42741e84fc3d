"""Following a box's size and shape, with a one-dimensional correlation filter for each (Danelljan et al. 2014).

A *ladder* is the features of the box at several sizes, and at several shapes of equal area. When the object grows,
its features move up the ladder, and the filter measures by how much.
"""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.geometry import scaled
from segtrack_core.gradient_cells import CELL, MARGIN, cell_features
from segtrack_core.smooth_patches import smooth_patches

# The rungs of a ladder, and the logarithm of the ratio between neighbours. A short ladder lags, a long one costs time.
RUNGS = 7
STEP = 0.09
# The cells along each side of a rung, and how much they cover, in box sizes. The margin shows the object's outline.
CELLS = 8
CONTEXT = 1.1
# The spread of the peak that the filters are taught to give, in rungs.
PEAK_SPREAD = 0.7
# Keeps the filters small where the ladder has little to say.
RIDGE = 0.3
# The share of the memory that each measurement replaces. Faster learning follows new poses, and drifts sooner.
RATE = 0.025
# How much of a measured change of size, and of shape, is applied. More is quicker, and noisier.
GAINS = np.array([1.0, 0.5])


class SizeFilter:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self._mean = _ladder(frame, box)
        self._power = np.vecdot(self._mean, self._mean).real

    def resized(self, frame: NDArray[np.uint8], box: Box, learn: bool) -> Box:
        """Fit the size of a box that is centred on the object."""
        ladder = _ladder(frame, box)
        responses = (np.vecdot(self._mean, ladder) * _PEAK / (self._power + RIDGE) @ _TO_OFFSETS).real
        rungs = GAINS * _OFFSETS[responses.argmax(axis=1)]
        if learn:
            centering = np.exp(2j * np.pi * np.outer(rungs, _FREQUENCIES)).astype(np.complex64)
            self._mean += RATE * (ladder * centering[..., None] - self._mean)
            self._power += RATE * (np.vecdot(ladder, ladder).real - self._power)
        size, shape = STEP * rungs
        return scaled(box, math.exp(size + shape), math.exp(size - shape))


def _ladder(frame: NDArray[np.uint8], box: Box) -> NDArray[np.complex64]:
    """The (size or shape, frequency, feature) transform of the ladder around a box."""
    sizes = _RUNG_SIZES * (box.w, box.h)
    rungs = smooth_patches(frame, np.hstack([box.center - sizes / 2, sizes]), _RUNG_SHAPE).reshape(-1, _RUNG_SHAPE[1])
    # The rungs are described as one tall patch. Each has a spare row of cells above and below, where they meet.
    cells = cell_features(np.concatenate([rungs[:MARGIN], rungs, rungs[-MARGIN:]]))
    features = cells.reshape(2, RUNGS, CELLS + 2, -1)[:, :, 1:-1].reshape(2, RUNGS, -1)
    return np.asarray(features.transpose(0, 2, 1) @ _TO_FREQUENCIES).view(np.complex64).transpose(0, 2, 1).copy()


_RUNG_SHAPE = (CELLS + 2) * CELL, CELLS * CELL + 2 * MARGIN
_PLACES = np.arange(RUNGS) - RUNGS // 2
_RUNG_SIZES = np.exp(STEP * np.concatenate([np.outer(_PLACES, signs) for signs in [(1, 1), (1, -1)]]))
_RUNG_SIZES *= np.array(_RUNG_SHAPE[::-1]) * CONTEXT / (CELLS * CELL)
_FREQUENCIES = np.fft.rfftfreq(RUNGS)
_PEAK = np.exp(-2 * (np.pi * PEAK_SPREAD * _FREQUENCIES) ** 2)
# So short a transform is quickest as a product of real matrices.
_TAPERED_WAVES = np.exp(-2j * np.pi * np.outer(_PLACES, _FREQUENCIES)) * np.hanning(RUNGS + 2)[1:-1, None]
_TO_FREQUENCIES = _TAPERED_WAVES.astype(np.complex64).view(np.float32)
_OFFSETS = np.array(sorted(np.linspace(-2, 2, 129), key=abs))  # The smallest first, so that a tie changes nothing.
_TO_OFFSETS = np.exp(2j * np.pi * np.outer(_FREQUENCIES, _OFFSETS))
