"""The shape of the object in a box, when nothing else is known about it."""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.segmentation import segment
from segtrack.tracking.mask_patches import Patch, plane

# The surroundings that the segmenter sees, in object sizes, and its most samples. More are finer, and slower.
MARGIN = 0.35
LEAST_MARGIN = 8
SAMPLES = 70_000
# A selection that fills less of the box than this is taken for a failure.
LEAST_FILL = 0.02


def first_outline(frame: NDArray[np.uint8], box: Box) -> PackedMask:
    """The segmenter's selection for the box, or the whole box if nothing in it stands out."""
    shape = frame.shape[0], frame.shape[1]
    patch = Patch.around(box, max(MARGIN * math.sqrt(box.w * box.h), LEAST_MARGIN), shape, SAMPLES)
    inner, mask = patch.in_samples(box), None
    if min(inner.w, inner.h) >= 2:
        mask = patch.pack(plane(segment(patch.sample(frame)).select(box=inner)))
    return (
        mask if mask and mask.area >= LEAST_FILL * box.w * box.h else stretched(np.ones((1, 1), np.bool_), box, shape)
    )


def stretched(pixels: NDArray[np.bool_], box: Box, shape: tuple[int, int]) -> PackedMask:
    """A picture of a shape, stretched over a box that has a pixel in the frame. Failing any pixel, the whole box."""
    visible = box.clipped(shape)
    assert visible
    rows, columns = visible.slices
    sources = [
        np.clip((np.arange(part.start, part.stop) + 0.5 - start) * count / length, 0, count - 1).astype(np.intp)
        for part, start, length, count in ((rows, box.y, box.h, len(pixels)), (columns, box.x, box.w, pixels.shape[1]))
    ]
    crop = pixels[sources[0]][:, sources[1]]
    mask = PackedMask.pack(crop if crop.any() else ~crop, shape, (columns.start, rows.start))
    assert mask
    return mask
