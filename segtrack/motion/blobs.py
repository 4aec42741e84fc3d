"""From pixels that differ from the background to objects, without shadows and ghosts."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.motion.background import Departure
from segtrack_core.backgrounds import Floats

Bits = NDArray[np.bool_]
Window = tuple[slice, slice]

_SURE = 2.0  # Times the threshold. Faint change counts only where it joins change as strong as this.
_SURE_SHARE = 0.15
_DARKEST_SHADOW = 0.45  # Lower, and more of a dark object on a grey floor is taken for shadow.
_SHADOW_TINT = 0.07  # Of the background's brightness. Skylight makes shadows a little blue.
_SHADOW_ROUGHNESS = 0.02  # A shadow dims the ground evenly, and an object hides its pattern.
_FLAT_GROUND = 6.0  # Ground with weaker edges than this has no pattern that could show through a shadow.
_SHARP_RIM = 0.7  # The rim of an object in focus is at least this steep for its contrast, and a soft shadow's is not.
_GHOST_RATIO = 1.5  # How much clearer an outline must be in the background for it to be something that has left.
_GHOST_STIR = 0.2  # Its change since the last frame, over its change from the background.
_MARGIN = 4
_NEAR, _GAP = np.ones((3, 3), np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


@dataclass(frozen=True)
class Blob:
    window: Window
    pixels: Bits
    """Inside the window."""


@dataclass(frozen=True)
class Scene:
    """One frame beside the background."""

    frame: Floats
    previous: Floats
    background: Floats
    departure: Departure

    def changes(self, threshold: float, least_area: float) -> Iterator[Blob]:
        """The connected patches that clearly differ from the background."""
        scores = self.departure.scores
        changed = cv2.medianBlur((scores > threshold).view(np.uint8), 3)
        for blob in _components(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, _NEAR), least_area):
            if np.mean(scores[blob.window][blob.pixels] > _SURE * threshold) > _SURE_SHARE:
                yield blob

    def is_ghost(self, blob: Blob) -> bool:
        """Whether this is the place that something has left: it is still, and outlined in the background instead."""
        frame, previous, ground = (picture[blob.window] for picture in (self.frame, self.previous, self.background))
        stir, change = (
            sum(cv2.mean(cv2.absdiff(frame, other), blob.pixels.view(np.uint8))) for other in (previous, ground)
        )
        if stir > _GHOST_STIR * change:
            return False
        rim = _rim(blob.pixels)
        then, now = (_edges(cv2.blur(picture, (3, 3)))[rim].sum() for picture in (ground, frame))
        return bool(then > _GHOST_RATIO * now)

    def without_shadow(self, blob: Blob) -> Blob:
        window, shades = blob.window, self.departure.shades[blob.window]
        brightness = np.linalg.norm(self.background[window], axis=2)
        dimmed = (shades > _DARKEST_SHADOW) & (shades < 1) & (self.departure.tints[window] < _SHADOW_TINT * brightness)
        # A median keeps the step at a shadow's edge, which therefore does not count as roughness.
        roughness = cv2.medianBlur(np.abs(shades - cv2.medianBlur(shades, 5)), 5)
        solid = (blob.pixels & ~(dimmed & (roughness < _SHADOW_ROUGHNESS))).view(np.uint8)
        solid = cv2.medianBlur(solid, 3).view(np.bool_) & blob.pixels
        if solid.sum() < _SURE_SHARE * blob.pixels.sum():
            return blob if self._is_plain_object(blob) else Blob(window, np.zeros_like(solid))
        return Blob(window, solid)

    def _is_plain_object(self, blob: Blob) -> bool:
        """A grey thing on a plain floor has a shadow's colour, but it has a sharp outline and nothing casts it."""
        ground = self.background[blob.window]
        change = self.frame[blob.window] - ground
        contrast = np.median(np.abs(change).max(axis=2)[blob.pixels])
        steepness = np.median(cv2.dilate(_edges(change), _NEAR)[_rim(blob.pixels)])
        return bool(np.median(_edges(ground)[blob.pixels]) < _FLAT_GROUND and steepness > _SHARP_RIM * contrast)


def whole_objects(parts: Bits, least_area: float) -> list[Blob]:
    """Join parts that nearly touch and fill their holes, since bits of an object often match what is behind it."""
    # Without the margin, closing would tie an object to the frame's edge.
    padded = np.pad(parts.view(np.uint8), _MARGIN)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _GAP)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN].copy()
    outlines, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return list(_components(cv2.drawContours(closed, outlines, -1, 1, cv2.FILLED), least_area))


def grown(pixels: Bits) -> Bits:
    return cv2.dilate(pixels.view(np.uint8), _NEAR, iterations=2).view(np.bool_)


def _components(pixels: cv2.typing.MatLike, least_area: float) -> Iterator[Blob]:
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(pixels)
    for label, (x, y, width, height, area) in enumerate(statistics.tolist()):
        if label and area >= least_area:
            window = np.s_[max(y - _MARGIN, 0) : y + height + _MARGIN, max(x - _MARGIN, 0) : x + width + _MARGIN]
            yield Blob(window, labels[window] == label)


def _rim(pixels: Bits) -> Bits:
    return cv2.morphologyEx(pixels.view(np.uint8), cv2.MORPH_GRADIENT, _NEAR).view(np.bool_) | pixels.all()


def _edges(picture: cv2.typing.MatLike) -> Floats:
    """The range of each pixel's neighbourhood, in the channel where it is widest."""
    red, green, blue = cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEAR))
    return np.maximum(np.maximum(red, green), blue)
