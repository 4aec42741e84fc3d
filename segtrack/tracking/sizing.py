"""Following an object's width and height, by how its parts spread apart or draw together."""

import math
from collections import deque

from segtrack.boxes import Box
from segtrack.tracking.color_model import ColorModel, View
from segtrack.tracking.geometry import scaled

# Each view is compared with the one this many frames before. Longer drifts less, but the pose has changed more.
LAG = 20
# That view's box lagged behind the object too. Adding this share of its lag keeps up with growth, and with noise.
CARRY = 0.8
# The keyframe's say in the comparison. It takes back drift, but may no longer look like the object.
KEYFRAME_SHARE = 0.05
# How much of a measured change of size, and of shape, is applied in one frame. More is quicker, and noisier.
SIZE_GAIN = 0.7
SHAPE_GAIN = 0.3
# The share of its change of shape that the box gives up in each frame, since shape is measured less surely.
SHAPE_RETURN = 0.03
# How sharply a poor match slows changes of size. More resists occlusion, and lags when the object's look changes.
DOUBT = 3
# The most that the logarithm of a side changes in one frame, so that one bad frame does little harm.
LARGEST_STEP = 0.1


class Sizer:
    def __init__(self, model: ColorModel, view: View, box: Box) -> None:
        self._model = model
        self._keyframe = view
        self._recent = deque([(view, 0.0)], LAG)
        self._aspect = box.w / box.h

    def resized(self, box: Box, view: View, similarity: float) -> Box:
        """Fit the size of a box that is centred on the object, given its view. Call this once a frame."""
        # Both views are weighed by today's model, so that what it has learnt in between does not pass for growth.
        earlier, its_lag = self._recent[0]
        recent, first = (self._model.stretch(before, view) for before in (earlier, self._keyframe))
        across, down = (near + KEYFRAME_SHARE * (far - near) for near, far in zip(recent, first, strict=True))
        trust = similarity**DOUBT
        lag = (across + down) / 2 + trust * CARRY * its_lag
        self._recent.append((view, lag))
        size = trust * SIZE_GAIN * lag
        shape = (SHAPE_GAIN * (across - down) - SHAPE_RETURN * math.log(box.w / box.h / self._aspect)) / 2
        return scaled(box, _factor(size + shape), _factor(size - shape))


def _factor(step: float) -> float:
    return math.exp(min(max(step, -LARGEST_STEP), LARGEST_STEP))
