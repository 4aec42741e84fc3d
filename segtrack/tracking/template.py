"""An object's pattern of gradients and colours, as a correlation filter that tells it from its surroundings."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from segtrack.boxes import Box
from segtrack.tracking.geometry import centered, scaled
from segtrack_core.correlation_filters import Spectrum, absorb, refine, respond
from segtrack_core.gradient_cells import CELL, IS_COLOR, MARGIN, cell_features
from segtrack_core.lanes import LANES
from segtrack_core.smooth_patches import smooth_patches

# The side of a window, in cells. A larger one reaches further and learns more background, and costs time.
WINDOW = 32
# The object's size in cells. More see finer detail, bend less, and leave less of the window to search in.
OBJECT_CELLS = 9.5
# A small object has cells of this many pixels instead, down to this many, since it has no finer detail to give.
SMALLEST_CELL = 2.0
FEWEST_CELLS = 6.0
# In pixels. Thinner boxes are widened to this, since tiny objects often move by several times their size.
THINNEST = 6.0
# Longer boxes are squeezed to this shape, so that they fit in the window.
LONGEST = 3.0
# The spread of the peak that the filter is taught to give, in object sizes. Wider allows more change, less exactly.
PEAK_SPREAD = 0.08
# The penalty on weights at the object's centre, and at the edge of its box. More at the edge learns less background.
CENTER_PENALTY = 1.0
EDGE_PENALTY = 4.0
# The share of the memory that one lesson replaces. Faster learning follows new poses, and drifts sooner.
RATE = 0.025
# Until then, all lessons count equally, and the keyframe as this many.
KEYFRAME_LESSONS = 4
# The say that the keyframe's own filter keeps for ever. More undoes drift, and resists new poses.
KEYFRAME_SHARE = 0.2
# Steps of the solver for the keyframe, and for each lesson. More fit the newest frames closer, and cost time.
FIRST_STEPS = 40
STEPS = 3
# What a cell's colour counts for beside its gradients. More follows bending shapes, and minds the light more.
WEIGHTS = np.where(IS_COLOR, 2, 1).astype(np.float32)
FINENESS = 2
"""A response has this many entries along each cell."""


class Window(NamedTuple):
    area: Box
    spectrum: Spectrum


class Template:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        size = min(max(math.sqrt(box.w * box.h) / SMALLEST_CELL, FEWEST_CELLS), OBJECT_CELLS)
        stretch = math.sqrt(min(max(box.w / box.h, 1 / LONGEST), LONGEST))
        self._columns, self._rows = size * stretch, size / stretch
        across, down = (
            EDGE_PENALTY / math.sin(math.pi * side / 2 / WINDOW) ** 2 for side in (self._columns, self._rows)
        )
        self._penalty = CENTER_PENALTY, across, down
        self._spread = PEAK_SPREAD * size
        shape = WINDOW, WINDOW // 2 + 1
        self._moments = np.zeros((*shape, LANES, 2, LANES), np.float32)
        self._goal, self._weights = np.zeros((2, *shape, 2, LANES), np.float32)
        self._lessons = 0
        self.learn(self.window(frame, box), box)

    def area(self, box: Box) -> Box:
        """What the window around a box covers."""
        width, height = max(box.w, THINNEST), max(box.h, THINNEST)
        return centered(box.center, width * WINDOW / self._columns, height * WINDOW / self._rows)

    def window(self, frame: NDArray[np.uint8], box: Box) -> Window:
        area, side = self.area(box), WINDOW * CELL + 2 * MARGIN
        spare = side / (WINDOW * CELL)
        patch = smooth_patches(frame, np.array([scaled(area, spare, spare)]), (side, side))
        features = cell_features(patch[0])
        features *= _TAPER
        transform = fft.rfft2(features, axes=(0, 1))
        return Window(area, np.stack([transform.real, transform.imag], axis=2))

    def response(self, window: Window) -> NDArray[np.float32]:
        """How well the object fits when centred on each point of a grid that starts at the window's corner."""
        coarse, half = respond(self._blend, window.spectrum), WINDOW // 2
        fine = np.zeros((FINENESS * WINDOW, half), np.complex64)
        fine[:half], fine[1 - half :] = coarse[:half, :half], coarse[1 - half :, :half]
        return fft.irfft2(fine * FINENESS**2, (FINENESS * WINDOW,) * 2)

    def learn(self, window: Window, box: Box) -> None:
        """Learn from a window in which the object has this box."""
        (x, y), area = box.center, window.area
        across = self._peak(fft.rfftfreq(WINDOW), (x - area.x) / area.w * WINDOW)
        down = self._peak(fft.fftfreq(WINDOW), (y - area.y) / area.h * WINDOW)
        self._lessons += 1
        first = self._lessons == 1
        rate = 1.0 if first else max(RATE, 1 / (KEYFRAME_LESSONS + self._lessons - 1))
        absorb(self._moments, self._goal, window.spectrum, np.outer(down, across), rate)
        refine(self._weights, self._moments, self._goal, self._penalty, FIRST_STEPS if first else STEPS)
        if first:
            self._keyframe = self._weights.copy()
        self._blend = self._weights + KEYFRAME_SHARE * (self._keyframe - self._weights)

    def _peak(self, frequencies: NDArray[np.float64], place: float) -> NDArray[np.complex64]:
        """The transform of a Gaussian of height 1."""
        exponent = -2 * (np.pi * self._spread * frequencies) ** 2 - 2j * np.pi * place * frequencies
        return (math.sqrt(2 * np.pi) * self._spread * np.exp(exponent)).astype(np.complex64)


_SINE = np.sin(np.pi * (np.arange(WINDOW, dtype=np.float32) + 0.5) / WINDOW, dtype=np.float32)
_TAPER = np.sqrt(np.outer(_SINE, _SINE))[..., None] * WEIGHTS
