"""Comparing and dividing moving patches."""

import numpy as np

from segtrack.boxes import Box
from segtrack.masks import PackedMask


def share_inside(box: Box, other: Box) -> float:
    width, height = _overlaps(box, other)
    return max(width, 0) * max(height, 0) / (box.w * box.h)


def gap(box: Box, other: Box) -> float:
    """Negative if the boxes overlap."""
    return -min(_overlaps(box, other))


def divided(patch: PackedMask, boxes: list[Box]) -> list[PackedMask | None]:
    """Give each pixel to the box that it is deepest in, or nearest to."""
    rows, columns = np.ogrid[patch.box.slices]
    distances = [
        np.hypot((columns + 0.5 - box.center[0]) / box.w, (rows + 0.5 - box.center[1]) / box.h) for box in boxes
    ]
    nearest, pixels, corner = np.argmin(distances, axis=0), patch.crop(), (int(patch.box.x), int(patch.box.y))
    return [PackedMask.pack(pixels & (nearest == index), patch.shape, corner) for index in range(len(boxes))]


def _overlaps(box: Box, other: Box) -> tuple[float, float]:
    return (
        min(box.x + box.w, other.x + other.w) - max(box.x, other.x),
        min(box.y + box.h, other.y + other.h) - max(box.y, other.y),
    )
