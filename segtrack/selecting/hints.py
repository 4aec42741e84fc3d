"""What a user has said about an object."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box, Point, box_in_frame
from segtrack.errors import InputError

_STRAY_REACH = 0.15  # Of the box's size: how far past a click outside it the object may go.


@dataclass(frozen=True, eq=False)
class Hints:
    inside: NDArray[np.int64]
    outside: NDArray[np.int64]
    """(n, 2) pixels, as x and y."""
    box: Box | None = None

    @classmethod
    def checked(
        cls, shape: tuple[int, ...], inside: Iterable[Point], outside: Iterable[Point], box: Iterable[float] | None
    ) -> Hints:
        """A box grows to hold any inside points."""
        within, frame = _pixels(inside, shape), None if box is None else box_in_frame(box, shape)
        if frame and len(within):
            far = np.add(frame[:2], frame[2:])
            strays = within[((within < frame[:2]) | (within + 1 > far)).any(1)]
            reach = 1 + _STRAY_REACH * (frame.w * frame.h) ** 0.5
            corners = np.vstack([frame[:2], far, strays - reach, strays + reach])
            frame = Box.between(tuple(corners.min(0)), tuple(corners.max(0))).clipped(shape)
        return cls(within, _pixels(outside, shape), frame)

    def within(self, area: Box, shape: tuple[int, ...]) -> Hints:
        """The hints in `area`, for a picture of it that has this shape."""
        scale = np.array([shape[1] / area.w, shape[0] / area.h])

        def moved(points: NDArray[np.int64]) -> NDArray[np.int64]:
            pixels = np.floor((points + 0.5 - area[:2]) * scale).astype(np.int64)
            return pixels[((pixels >= 0) & (pixels < shape[1::-1])).all(1)]

        box = self.box and Box(*(np.array(self.box[:2]) - area[:2]) * scale, *self.box[2:] * scale)
        return Hints(moved(self.inside), moved(self.outside), box)

    def impose(self, mask: NDArray[np.bool_]) -> None:
        mask[self.outside[:, 1], self.outside[:, 0]] = False
        mask[self.inside[:, 1], self.inside[:, 0]] = True


def _pixels(points: Iterable[Point], shape: tuple[int, ...]) -> NDArray[np.int64]:
    try:
        pairs = np.array([(x, y) for x, y in points], float).reshape(-1, 2)
    except TypeError, ValueError:
        raise InputError("Points must be a list of (x, y) pairs.") from None
    for x, y in pairs[~((pairs >= 0) & (pairs < shape[1::-1])).all(1)]:
        raise InputError(f"The point {x:g},{y:g} is outside the {shape[1]}x{shape[0]} image.")
    return pairs.astype(np.int64)
