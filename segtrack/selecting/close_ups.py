"""Choosing the part of a picture that is looked at again, at a scale that suits the object."""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.regions.analysis import resize_image

_CONTEXT = 0.3  # Of a box's size, on each side: the surroundings that its object is told from.
_PIXELS, _MOST_MAGNIFICATION = 110_000, 2
# A clicked object is selected again close up if it and its surroundings cover less than a share of the picture. That
# takes time, so the larger share applies only once there are enough clicks to show that the first result fell short.
_TINY_SHARE, _SMALL_SHARE, _REFINING = 0.06, 0.6, 3
_LEAST_CONTEXT = 1 / 14  # Of the picture's size, in case the first result is only a part of the object.
_STEPS = 12  # Close-ups snap to this many steps across the picture, so that the next click mostly reuses one.


def close_up(image: NDArray[np.uint8], area: Box) -> NDArray[np.uint8]:
    return resize_image(image[area.slices], min((_PIXELS / (area.w * area.h)) ** 0.5, _MOST_MAGNIFICATION))


def close_up_area(rough: NDArray[np.bool_], clicks: int, shape: tuple[int, ...]) -> Box | None:
    """Where to look again, in a picture of `shape`, at what was found in its overview. None if that is not worth it."""
    size, pixels = np.array(shape[1::-1] * 2), shape[0] * shape[1]
    found = Box(*size * bounds(rough) / (rough.shape[::-1] * 2))
    wanted, held = _corners(found, _CONTEXT, _LEAST_CONTEXT * pixels**0.5), _corners(found, 0, 0)
    steps, held = np.round(wanted / size * _STEPS), held / size * _STEPS
    steps = np.r_[np.minimum(steps, np.floor(held))[:2], np.maximum(steps, np.ceil(held))[2:]]
    area = _whole_pixels(steps * size / _STEPS, shape)
    return area if area.w * area.h / pixels < (_SMALL_SHARE if clicks >= _REFINING else _TINY_SHARE) else None


def surroundings(box: Box, shape: tuple[int, ...], share: float = _CONTEXT, least: float = 12) -> Box:
    """A box with a margin of a `share` of its size, and of at `least` so many pixels."""
    return _whole_pixels(_corners(box, share, least), shape)


def bounds(mask: NDArray[np.bool_]) -> Box:
    return Box(*cv2.boundingRect(mask.view(np.uint8)))


def _corners(box: Box, share: float, least: float) -> NDArray[np.float64]:
    margin = max(share * (box.w * box.h) ** 0.5, least)
    return np.array([box.x - margin, box.y - margin, box.x + box.w + margin, box.y + box.h + margin], float)


def _whole_pixels(corners: NDArray[np.float64], shape: tuple[int, ...]) -> Box:
    rounded = np.r_[np.floor(corners[:2]), np.ceil(corners[2:])]
    left, top, right, bottom = rounded.clip(0, shape[1::-1] * 2).astype(int).tolist()
    return Box(left, top, right - left, bottom - top)
