"""An object's colours, part by part, weighed against the colours around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.geometry import scaled
from segtrack_core.back_projection import POOL, back_project, part_votes, weigh_against
from segtrack_core.color_histograms import BINS, UNSEEN, bhattacharyya, blend, color_bins, histogram, zone_histograms
from segtrack_core.lanes import LANES
from segtrack_core.patches import sample_patch
from segtrack_core.window_shift import stretch

# The box is a grid of parts with a histogram each, so that a shirt above trousers is not just any mix of the two.
DOWN, ACROSS = 4, 3
PARTS = DOWN * ACROSS
# The zones after the parts: the box, the ring around it, and both together.
WHOLE, SURROUNDINGS, EVERYTHING = range(PARTS, PARTS + 3)

# A view shows VIEW_SCALE times the box's width and height. More samples steady the histograms, and cost time.
VIEW_SCALE = 2
VIEW_SAMPLES = 48
# The spread of a part, in its own widths. Wider parts allow more change of pose, and place the box less exactly.
PART_SPREAD = 0.33
# The spread of the weight on the box's middle, in its widths. The corners are mostly background.
CENTER_SPREAD = 0.33

# The share of each histogram that one lesson replaces. Faster learning follows the light, and drifts sooner.
OBJECT_RATE = 0.08
SURROUNDINGS_RATE = 0.25
# The share of the object's histograms that each lesson gives back to the keyframe's, which undoes drift.
KEYFRAME_RATE = 0.02
# Colours with a smaller share of a zone than this are too rare to say much.
RARE = 1e-4
# The vote of a sample outside the frame: above the background's, so that a box can follow its object over the edge.
UNSEEN_VOTE = 0.3
# An object that stands out less than this from its surroundings cannot be called absent.
FAINT = 0.02

type View = NDArray[np.uint16]
"""The colour bins of a fixed-size patch around a box."""


class Match(NamedTuple):
    similarity: float
    """The Bhattacharyya coefficient of the box's histogram and the object's."""
    presence: float
    """How much the box holds of the colours that set the object apart: 0 for none, about 1 for the usual amount."""


def view_of(frame: NDArray[np.uint8], box: Box) -> View:
    return color_bins(sample_patch(frame, scaled(box, VIEW_SCALE, VIEW_SCALE), (VIEW_SAMPLES, VIEW_SAMPLES)))


class ColorModel:
    def __init__(self, view: View) -> None:
        self._keyframe = zone_histograms(view, _ZONES)
        self._histograms = self._keyframe.copy()
        self._weights = np.zeros((BINS, LANES), np.float32)
        self._weights[UNSEEN] = UNSEEN_VOTE
        self._weigh()

    def votes(
        self, frame: NDArray[np.uint8], area: Box, cells: tuple[int, int], part_cells: int
    ) -> NDArray[np.float32]:
        """Divide `area` into (rows, columns) `cells`, and say from 0 to 1 how well the object fits at each corner.

        The object is taken to be `part_cells` * ACROSS cells wide and `part_cells` * DOWN high.
        """
        bins = color_bins(sample_patch(frame, area, (cells[0] * POOL, cells[1] * POOL)))
        return part_votes(bins, self._weights, DOWN, ACROSS, part_cells)

    def match(self, view: View) -> Match:
        seen = histogram(view, _BOX_ZONE)
        presence = (float(seen @ self._distinction) + FAINT) / (self.distinctness + FAINT)
        return Match(bhattacharyya(seen, self._whole), presence)

    def stretch(self, before: View, after: View) -> tuple[float, float]:
        """How far the object has spread along x and y from one view to another, relative to their boxes."""
        return stretch(before, after, self._weights, _PART_WINDOWS)

    def learn(self, view: View) -> None:
        rates: NDArray[np.floating] = _RATES
        if view.max() == UNSEEN:  # A zone learns only as far as it is inside the frame.
            rates = rates * (np.tensordot(view != UNSEEN, _ZONES) / _ZONE_AREAS)
        blend(self._histograms, zone_histograms(view, _ZONES), rates)
        blend(self._histograms, self._keyframe, _KEYFRAME_RATES)
        self._weigh()

    def back_projection(self, image: NDArray[np.uint8]) -> NDArray[np.float32]:
        """For each pixel, the chance that its colour comes from the object and not from its surroundings."""
        return back_project(image, np.divide(self._whole, self._whole + self._around, dtype=np.float32))

    def _weigh(self) -> None:
        # Weighing a part against the object too favours the colours that tell it from the other parts.
        weigh_against(self._histograms, EVERYTHING, RARE, self._weights)
        self._whole = self._histograms[:, WHOLE].copy()
        self._whole[UNSEEN] = 0
        self._around = self._histograms[:, SURROUNDINGS] + RARE
        self._distinction = np.maximum(self._whole - self._around, 0) / (self._whole + self._around)
        # From 0 to 1, how far the object's colours set it apart from its surroundings.
        self.distinctness = float(self._whole @ self._distinction)


def _lay_out_zones() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The zones of a view, and windows on the parts that reach past the box, to see them move out of it."""
    x = ((np.arange(VIEW_SAMPLES) + 0.5) / VIEW_SAMPLES - 0.5) * VIEW_SCALE  # In box widths from the middle.
    y = x[:, None]
    windows = np.zeros((VIEW_SAMPLES, VIEW_SAMPLES, LANES), np.float32)
    for part, (row, column) in enumerate(np.ndindex(DOWN, ACROSS)):
        distance = np.hypot((x + 0.5) * ACROSS - column - 0.5, (y + 0.5) * DOWN - row - 0.5) / PART_SPREAD
        windows[..., part] = np.exp(-(distance**2) / 2) * (distance < 4)
    inside = np.maximum(abs(x), abs(y)) < 0.5
    whole = inside * np.exp(-((np.hypot(x, y) / CENTER_SPREAD) ** 2) / 2)
    zones = (windows * whole[..., None]).astype(np.float32)
    zones[..., WHOLE], zones[..., SURROUNDINGS], zones[..., EVERYTHING:] = whole, ~inside, 1
    return zones, windows


_ZONES, _PART_WINDOWS = _lay_out_zones()
_ZONE_AREAS = _ZONES.sum(axis=(0, 1))
_BOX_ZONE = _ZONES[..., WHOLE].copy()
_RATES = np.where(np.arange(LANES) <= WHOLE, OBJECT_RATE, SURROUNDINGS_RATE).astype(np.float32)
_KEYFRAME_RATES = np.where(np.arange(LANES) <= WHOLE, KEYFRAME_RATE, 0).astype(np.float32)
