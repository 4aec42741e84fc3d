"""Boxes, and how they meet the edges of a frame."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from segtrack.errors import InputError

type Point = tuple[float, float]
"""X and y."""


class Box(NamedTuple):
    """Left, top, width and height, in pixels from 0. Pixel (x, y) covers x to x + 1 and y to y + 1."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def between(cls, corner: Point, opposite: Point) -> Box:
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
        return cls(left, top, right - left, bottom - top)

    @property
    def center(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and columns of the pixels whose centres lie in the box."""
        top, bottom, left, right = (
            max(math.ceil(edge - 0.5), 0) for edge in (self.y, self.y + self.h, self.x, self.x + self.w)
        )
        return slice(top, bottom), slice(left, right)

    def intersection(self, other: Box) -> Box | None:
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.x + self.w, other.x + other.w), min(self.y + self.h, other.y + other.h)
        return Box(left, top, right - left, bottom - top) if right > left and bottom > top else None

    def union(self, other: Box) -> Box:
        """The smallest box around both."""
        far = max(self.x + self.w, other.x + other.w), max(self.y + self.h, other.y + other.h)
        return Box.between((min(self.x, other.x), min(self.y, other.y)), far)

    def iou(self, other: Box) -> float:
        """The area that both cover, as a share of the area that either does."""
        shared = common.w * common.h if (common := self.intersection(other)) else 0
        return shared and shared / (self.w * self.h + other.w * other.h - shared)

    def clipped(self, shape: tuple[int, ...]) -> Box | None:
        """The part inside a frame of this (height, width), or None if that is less than a pixel wide or high."""
        left, top = max(self.x, 0), max(self.y, 0)
        right, bottom = min(self.x + self.w, shape[1]), min(self.y + self.h, shape[0])
        return Box(left, top, right - left, bottom - top) if min(right - left, bottom - top) >= 1 else None


def box_in_frame(values: Iterable[float], shape: tuple[int, ...]) -> Box:
    """Check a box that a user gave, and clip it to the frame."""
    try:
        box = Box(*map(float, values))
    except TypeError, ValueError:
        raise InputError(f"A box is four numbers (x, y, width, height), not {values!r}.") from None
    text = ",".join(f"{value:g}" for value in box)
    if not all(map(math.isfinite, box)) or min(box.w, box.h) < 1:
        raise InputError(f"The box {text} needs finite numbers, and a width and a height of at least one pixel.")
    clipped = box.clipped(shape)
    if clipped is None:
        raise InputError(f"The box {text} is outside the {shape[1]}x{shape[0]} frame.")
    return clipped
