"""Comparing, joining and dividing moving patches."""

from collections.abc import Iterable

import numpy as np

from segtrack.boxes import Box
from segtrack.masks import PackedMask


def share_inside(box: Box, other: Box) -> float:
    width, height = _overlaps(box, other)
    return max(width, 0) * max(height, 0) / (box.w * box.h)


def gap(box: Box, other: Box) -> float:
    """Negative if the boxes overlap."""
    return -min(_overlaps(box, other))


def joined(first: PackedMask, second: PackedMask) -> PackedMask:
    area = first.box.union(second.box)
    return PackedMask.pack(first.within(area) | second.within(area), first.shape, _corner(area)) or first


def without(patch: PackedMask, masks: Iterable[PackedMask]) -> PackedMask | None:
    near = [mask.within(patch.box) for mask in masks if mask.box.intersection(patch.box)]
    return PackedMask.pack(patch.crop() & ~np.any(near, axis=0), patch.shape, _corner(patch.box)) if near else patch


def divided(patch: PackedMask, boxes: list[Box]) -> list[PackedMask | None]:
    """Give each pixel to the box that it is deepest in, or nearest to."""
    rows, columns = np.ogrid[patch.box.slices]
    distances = [
        np.hypot((columns + 0.5 - box.center[0]) / box.w, (rows + 0.5 - box.center[1]) / box.h) for box in boxes
    ]
    nearest, pixels, corner = np.argmin(distances, axis=0), patch.crop(), _corner(patch.box)
    return [PackedMask.pack(pixels & (nearest == index), patch.shape, corner) for index in range(len(boxes))]


def _corner(box: Box) -> tuple[int, int]:
    return int(box.x), int(box.y)


def _overlaps(box: Box, other: Box) -> tuple[float, float]:
    return (
        min(box.x + box.w, other.x + other.w) - max(box.x, other.x),
        min(box.y + box.h, other.y + other.h) - max(box.y, other.y),
    )
