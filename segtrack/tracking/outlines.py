"""The mask of a tracked object, from its colours and from the shape that it had in the frame before."""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.tracking.geometry import scaled
from segtrack_core.color_histograms import UNSEEN, color_bins, histogram
from segtrack_core.patches import sample_patch

# Masks are found on a patch of this many samples a side, which shows this many box sizes. More is finer, and slower.
SAMPLES = 160
PATCH_SCALE = 1.5
# How far the outline is expected to move against the box in one frame, in samples.
SLACK = 5.0
# The last shape is never surer than this, so that clear colours can overrule it.
SUREST_SHAPE = 0.97
# The keyframe's share of the expected shape. It keeps a mask from wearing away or spreading, but resists new poses.
KEYFRAME_SHARE = 0.2
# The share of the histograms that each frame replaces.
LEARNING_RATE = 0.05
RARE = 1e-5
# The radius over which the outline snaps to edges, in samples, and the variance of brightness that makes an edge.
SNAP_RADIUS = 3
EDGE_VARIANCE = 1e-3
# Rounds of learning the colours and outlining again, for a first mask from a box.
FIRST_ROUNDS = 4
FIRST_PRIOR = 0.75
LIMIT = 1.25

Chances = NDArray[np.float32]
"""For each sample of a patch, the chance that it belongs to the object."""


class Outliner:
    first_mask: PackedMask | None

    def __init__(self, frame: NDArray[np.uint8], box: Box, mask: PackedMask | None = None) -> None:
        patch = _Patch(frame, box)
        if mask:
            shape = patch.sample(mask)
        else:
            shape = _OVAL
            for _ in range(FIRST_ROUNDS):
                shape = np.rint(patch.chances(patch.histograms(shape), _OVAL)) * _IN_BOX
            shape = shape if shape.mean() > 0.02 else _IN_BOX
        self._shape = self._keyframe_shape = shape
        self._histograms = patch.histograms(shape)
        self.first_mask = mask or patch.pack(shape)

    def update(self, frame: NDArray[np.uint8], box: Box) -> PackedMask | None:
        """The mask in the next frame, given the box there. It is never empty if the box has a pixel in the frame."""
        patch = _Patch(frame, box)
        expected = self._shape + KEYFRAME_SHARE * (self._keyframe_shape - self._shape)
        expected = np.clip(cv2.GaussianBlur(expected, (0, 0), SLACK), 1 - SUREST_SHAPE, SUREST_SHAPE)
        chances = patch.chances(self._histograms, expected * _NEAR_BOX)
        self._shape = np.rint(chances)
        self._histograms += LEARNING_RATE * (patch.histograms(self._shape) - self._histograms)
        return patch.pack(chances)


class _Patch:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self._frame_shape = frame.shape[0], frame.shape[1]
        self._box, self._area = box, scaled(box, PATCH_SCALE, PATCH_SCALE)
        pixels = sample_patch(frame, self._area, (SAMPLES, SAMPLES))
        self._bins = color_bins(pixels)
        self._gray = cv2.cvtColor(pixels, cv2.COLOR_RGBA2GRAY) * np.float32(1 / 255)

    def sample(self, mask: PackedMask) -> Chances:
        picture = cv2.cvtColor(mask.crop().view(np.uint8), cv2.COLOR_GRAY2RGB)
        area = self._area._replace(x=self._area.x - mask.box.x, y=self._area.y - mask.box.y)
        samples = sample_patch(picture, area, (SAMPLES, SAMPLES))
        return np.minimum(samples[..., 0], samples[..., 3]).astype(np.float32)

    def histograms(self, shape: Chances) -> NDArray[np.float32]:
        """Of the object and of the rest."""
        return np.array([histogram(self._bins, shape), histogram(self._bins, 1 - shape)])

    def chances(self, histograms: NDArray[np.float32], expected: Chances) -> Chances:
        inside, outside = histograms + RARE
        odds = expected * (inside / outside).take(self._bins)
        return np.clip(_snapped(odds / (odds + 1 - expected), self._gray), 0, 1)

    def pack(self, chances: Chances) -> PackedMask | None:
        """The pixels of the frame that are likelier than not to be the object, or failing any, those of the box."""
        return self._pixels_over_half(chances) or self._pixels_over_half(_IN_BOX)

    def _pixels_over_half(self, chances: Chances) -> PackedMask | None:
        area = self._area
        rows, columns = (area.clipped(self._frame_shape) or self._box).slices
        step_x, step_y = SAMPLES / area.w, SAMPLES / area.h
        to_patch = [
            [step_x, 0, (columns.start + 0.5 - area.x) * step_x - 0.5],
            [0, step_y, (rows.start + 0.5 - area.y) * step_y - 0.5],
        ]
        size = columns.stop - columns.start, rows.stop - rows.start
        levels = cv2.convertScaleAbs(chances * (self._bins != UNSEEN), alpha=255)
        pixels = cv2.warpAffine(levels, np.array(to_patch), size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return PackedMask.pack(pixels > 127, self._frame_shape, (columns.start, rows.start))


def _snapped(values: Chances, guide: NDArray[np.float32]) -> Chances:
    """Smooth `values`, but not across the edges of `guide`: the guided filter of He, Sun and Tang (2010)."""

    def mean(image: NDArray[np.float32]) -> NDArray[np.float32]:
        return cv2.blur(image, (2 * SNAP_RADIUS + 1,) * 2)

    guide_mean, values_mean = mean(guide), mean(values)
    slope = (mean(guide * values) - guide_mean * values_mean) / (mean(guide * guide) - guide_mean**2 + EDGE_VARIANCE)
    return mean(slope) * guide + mean(values_mean - slope * guide_mean)


_X = ((np.arange(SAMPLES, dtype=np.float32) + 0.5) / SAMPLES - 0.5) * 2 * PATCH_SCALE
_REACH = np.maximum(abs(_X), abs(_X[:, None]))
_IN_BOX = (_REACH < 1).astype(np.float32)
_NEAR_BOX = (_REACH < LIMIT).astype(np.float32)
_OVAL = _IN_BOX * FIRST_PRIOR * np.exp(-0.6 * (_X**2 + _X[:, None] ** 2))
