"""An object's colours, part by part, weighed against the colours around it."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.geometry import scaled
from segtrack_core.back_projection import POOL, back_project, part_votes, weigh_against
from segtrack_core.color_histograms import BINS, UNSEEN, bhattacharyya, blend, color_bins, zone_histograms
from segtrack_core.lanes import LANES
from segtrack_core.patches import sample_patch
from segtrack_core.window_shift import zone_centroids

DOWN, ACROSS = 3, 3
PARTS = DOWN * ACROSS
WHOLE, SURROUNDINGS = 14, 15
PART_VOTES = 4
VIEW = 2.0
VIEW_SAMPLES = 56
PART_SIGMA = 0.45
WINDOW_SIGMA = 0.6
CENTER = 0.5
OBJECT_RATE = 0.02
SURROUNDINGS_RATE = 0.1
RARE = 1e-4
UNSEEN_WEIGHT = 0.3
ANCHOR = 0.2
SELF = 0.0
GAP = 1.1


class View(NamedTuple):
    bins: NDArray[np.uint16]
    histograms: NDArray[np.float32]


class ColorModel:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        view = self.view(frame, box)
        self._first = view.histograms
        self._histograms = view.histograms.copy()
        self._weights = np.zeros((BINS, LANES), np.float32)
        self._weights[UNSEEN, :PARTS] = UNSEEN_WEIGHT
        self._rates = np.full(LANES, OBJECT_RATE, np.float32)
        self._rates[SURROUNDINGS] = SURROUNDINGS_RATE
        self._pull = np.full(LANES, OBJECT_RATE * ANCHOR, np.float32)
        self._pull[SURROUNDINGS] = 0
        weigh_against(self._histograms, SURROUNDINGS, RARE, self._weights)

    def view(self, frame: NDArray[np.uint8], box: Box) -> View:
        bins = color_bins(sample_patch(frame, scaled(box, VIEW, VIEW), (VIEW_SAMPLES, VIEW_SAMPLES)))
        return View(bins, zone_histograms(bins, _zones(PART_SIGMA, CENTER)))

    def similarity(self, view: View) -> float:
        return bhattacharyya(self._histograms, view.histograms, WHOLE)

    def centroids(self, view: View) -> NDArray[np.float32]:
        return zone_centroids(view.bins, self._weights, _zones(WINDOW_SIGMA, 100))

    def votes(self, frame: NDArray[np.uint8], area: Box, shape: tuple[int, int]) -> NDArray[np.float32]:
        return part_votes(color_bins(sample_patch(frame, area, shape)), self._weights, DOWN, ACROSS, PART_VOTES)

    def learn(self, view: View) -> None:
        blend(self._histograms, view.histograms, self._rates)
        blend(self._histograms, self._first, self._pull)
        weigh_against(self._histograms, SURROUNDINGS, RARE, self._weights)

    def back_projection(self, image: NDArray[np.uint8]) -> NDArray[np.float32]:
        return back_project(image, self._weights[:, WHOLE])


@functools.cache
def _zones(sigma: float, center: float) -> NDArray[np.float32]:
    x = ((np.arange(VIEW_SAMPLES) + 0.5) / VIEW_SAMPLES - 0.5) * VIEW
    y = x[:, None]
    zones = np.zeros((VIEW_SAMPLES, VIEW_SAMPLES, LANES), np.float32)
    reach = 2 * np.maximum(abs(x), abs(y))
    whole = np.exp(-(x**2 + y**2) / (2 * center**2)) * (reach < 1) if center < 100 else 1
    for part, (row, column) in enumerate(np.ndindex(DOWN, ACROSS)):
        distance = ((x + 0.5) * ACROSS - column - 0.5) ** 2 + ((y + 0.5) * DOWN - row - 0.5) ** 2
        zones[..., part] = np.exp(-distance / (2 * sigma**2)) * whole
    zones[..., WHOLE] = whole
    zones[..., SURROUNDINGS] = np.where(reach > GAP, 1, SELF)
    zones[zones < 1e-4] = 0
    return zones
