"""The fixed-size patch around a box on which masks are worked out."""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.tracking.geometry import scaled
from segtrack_core.color_histograms import UNSEEN, color_bins, histogram
from segtrack_core.patches import sample_patch

# A patch has this many samples a side, and shows this many box sizes. More samples are finer, and slower.
SAMPLES = 160
PATCH_SCALE = 1.5
# Colours with a smaller share of a histogram than this are too rare to say much.
RARE = 1e-5
# The radius over which an outline snaps to edges, in samples, and the variance of brightness that makes an edge.
SNAP_RADIUS = 3
EDGE_VARIANCE = 1e-3

Chances = NDArray[np.float32]
"""For each sample of a patch, the chance that it belongs to the object."""

X = ((np.arange(SAMPLES, dtype=np.float32) + 0.5) / SAMPLES - 0.5) * 2 * PATCH_SCALE
"""The place of each column of samples, from -1 at the box's left edge to 1 at its right."""
Y = X[:, None]
REACH = np.maximum(abs(X), abs(Y))
IN_BOX: Chances = (REACH < 1).astype(np.float32)


class MaskPatch:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self._frame_shape = frame.shape[0], frame.shape[1]
        self._area = scaled(box, PATCH_SCALE, PATCH_SCALE)
        self.pixels = sample_patch(frame, self._area, (SAMPLES, SAMPLES))
        self.bins = color_bins(self.pixels)
        self._gray = np.divide(cv2.cvtColor(self.pixels, cv2.COLOR_RGBA2GRAY), 255, dtype=np.float32)

    def sample(self, mask: PackedMask) -> Chances:
        picture = np.repeat(mask.crop().view(np.uint8)[..., None], 3, axis=2)
        area = self._area._replace(x=self._area.x - mask.box.x, y=self._area.y - mask.box.y)
        samples = sample_patch(picture, area, (SAMPLES, SAMPLES))
        return np.minimum(samples[..., 0], samples[..., 3]).astype(np.float32)

    def histograms(self, shape: Chances) -> NDArray[np.float32]:
        """Of the object and of the rest, as (2, BINS)."""
        return np.array([histogram(self.bins, shape), histogram(self.bins, 1 - shape)])

    def chances(self, histograms: NDArray[np.float32], expected: Chances) -> Chances:
        """Weigh an expected shape with the evidence of colours, and snap the result to edges."""
        inside, outside = histograms + RARE
        odds = expected * (inside / outside).take(self.bins)
        return np.clip(_snapped(odds / (odds + 1 - expected), self._gray), 0, 1)

    def pack(self, chances: Chances) -> PackedMask | None:
        """The pixels of the frame that are likelier than not to be the object, or failing any, those of the box."""
        return self._pixels_over_half(chances) or self._pixels_over_half(IN_BOX)

    def _pixels_over_half(self, chances: Chances) -> PackedMask | None:
        area = self._area
        visible = area.clipped(self._frame_shape)
        assert visible
        rows, columns = visible.slices
        zoom_x, zoom_y = SAMPLES / area.w, SAMPLES / area.h
        to_patch = [
            [zoom_x, 0, (columns.start + 0.5 - area.x) * zoom_x - 0.5],
            [0, zoom_y, (rows.start + 0.5 - area.y) * zoom_y - 0.5],
        ]
        size = columns.stop - columns.start, rows.stop - rows.start
        levels = cv2.convertScaleAbs(chances * (self.bins != UNSEEN), alpha=255)
        pixels = cv2.warpAffine(levels, np.array(to_patch), size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return PackedMask.pack(pixels > 127, self._frame_shape, (columns.start, rows.start))


def _snapped(values: Chances, guide: NDArray[np.float32]) -> Chances:
    """Smooth `values`, but not across the edges of `guide`: the guided filter of He, Sun and Tang (2010)."""

    def mean(image: NDArray[np.floating]) -> NDArray[np.float32]:
        return np.asarray(cv2.blur(image, (2 * SNAP_RADIUS + 1,) * 2), np.float32)

    guide_mean, values_mean = mean(guide), mean(values)
    slope = (mean(guide * values) - guide_mean * values_mean) / (mean(guide * guide) - guide_mean**2 + EDGE_VARIANCE)
    return mean(slope) * guide + mean(values_mean - slope * guide_mean)
