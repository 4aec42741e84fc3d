"""The scene around an object when it was last seen. What stood elsewhere in it then is not the object now."""

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.appearance import Appearance
from segtrack.tracking.geometry import centered
from segtrack_core.lanes import LANES
from segtrack_core.smooth_patches import smooth_patches

# The most samples along a side, and along the object's. A wider scene covers more distant places, and costs time.
SIDE_SAMPLES = 384
OBJECT_SAMPLES = 32
# A place needs this share of the evidence that it had then, on top of the usual. More turns down more clutter.
DOUBT_SHARE = 0.65
# The most, so that a clear match still wins where a look-alike stood; and what a place outside the scene gets.
MOST_DOUBT = 0.3
BLIND_DOUBT = 0.15


class Backdrop:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        step_x, step_y = max(box.w / OBJECT_SAMPLES, 1), max(box.h / OBJECT_SAMPLES, 1)
        reach = centered(box.center, SIDE_SAMPLES * step_x, SIDE_SAMPLES * step_y)
        self._area = area = reach.clipped(frame.shape) or reach
        rows, columns = max(round(area.h / step_y), LANES), max(round(area.w / step_x), LANES)
        opaque = smooth_patches(frame, np.array([area], float), (rows, columns)).view(np.uint32) | 0xFF << 24
        self._picture = opaque.view(np.uint8).reshape(rows, columns, 4)
        self._object = self._sampled(box)

    def doubt(self, appearance: Appearance, box: Box) -> float:
        """How much more evidence a sighting in this box needs, for what was there while the object was not."""
        place = self._sampled(box)
        if not centered(place.center, 1, 1).clipped(self._picture.shape):
            return BLIND_DOUBT
        return min(DOUBT_SHARE * appearance.look(self._picture, place, [self._object]).evidence, MOST_DOUBT)

    def _sampled(self, box: Box) -> Box:
        area, (rows, columns) = self._area, self._picture.shape[:2]
        across, down = columns / area.w, rows / area.h
        return Box((box.x - area.x) * across, (box.y - area.y) * down, box.w * across, box.h * down)
