"""From pixels that differ from the background to objects, without shadows and ghosts."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from segtrack.motion.background import Bits, Departure
from segtrack.motion.hard_shadows import hard_shadows
from segtrack_core.backgrounds import Floats

type Window = tuple[slice, slice]

_SURE = 2.0  # Times the threshold. Faint change counts only where it joins change as strong as this.
_SURE_SHARE = 0.15
_DARKEST_SHADOW = 0.45  # Darker ones need the proof of `hard_shadows`. Lower, and dark objects lose parts.
_SHADOW_TINT = 0.07  # Of the background's brightness. Skylight makes shadows a little blue.
_SHADOW_ROUGHNESS = 0.02  # A shadow dims the ground evenly, and an object hides its pattern.
_HIDDEN_PATTERN = 0.3  # The most that is left of the ground's edges under a plain object.
_FLAT_GROUND = 6.0  # Ground with weaker edges than this has no pattern that could show through a shadow.
_SHARP_RIM = 0.7  # The rim of an object in focus is at least this steep for its contrast, and a soft shadow's is not.
_GHOST_RATIO = 1.5  # How much clearer an outline must be in the background for it to be something that has left.
_GHOST_STIR = 0.2  # Its change since the last frame, over its change from the background.
_STIR_DISTANCE, _STIR_SHARE = 60, 0.02
_RESTLESS = 0.1  # The share of the time for which swaying scenery covers a pixel.
_THICKEST_SLIVER = 0.02  # Half its width, over the frame's size.
_SLENDER = 1.6  # Its length over its width, at least. Distant traffic is small and frequent too, but stout.
_SWAY = 20  # How far, in pixels, a sliver may be from the rest of its plant.
_FAMILIAR_PIXELS, _FAMILIAR_SHARE = 3, 0.6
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
    activity: Floats
    departure: Departure

    def changes(self, threshold: float, least_area: float) -> Iterator[Blob]:
        """The connected patches that clearly differ from the background."""
        scores = self.departure.scores
        changed = cv2.medianBlur((scores > threshold).view(np.uint8), 3)
        closed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, _NEAR)
        for filled in _filled_components(closed, least_area):
            blob = Blob(filled.window, filled.pixels & (closed[filled.window] > 0))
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

    def stirs(self, blob: Blob) -> bool:
        """Whether some of it has moved since the last frame, as even a person who stands still does."""
        change = cv2.absdiff(self.frame[blob.window], self.previous[blob.window]) @ np.ones(3, np.float32)
        return bool(np.mean(change[blob.pixels] > _STIR_DISTANCE) > _STIR_SHARE)

    def without_shadows(self, blobs: list[Blob]) -> list[Blob]:
        solids = [self._without_light_shadow(blob) for blob in blobs]
        casters = list(map(self._without_hard_shadow, blobs, solids, strict=True))
        is_sunny = any(caster and caster is not solid for caster, solid in zip(casters, solids, strict=True))
        # What is all shadow, in a frame where nothing casts one, is a dark object after all.
        return list(filter(None, casters)) if is_sunny else solids

    def _without_hard_shadow(self, blob: Blob, solid: Blob) -> Blob | None:
        window = blob.window
        hard = hard_shadows(self.frame[window], self.background[window], self.departure.shades[window], blob.pixels)
        if not hard.any():
            return solid
        caster = cv2.medianBlur((solid.pixels & ~hard).view(np.uint8), 3).view(np.bool_) & solid.pixels
        return Blob(window, caster) if caster.sum() > _SURE_SHARE * solid.pixels.sum() else None

    def _without_light_shadow(self, blob: Blob) -> Blob:
        window, shades = blob.window, self.departure.shades[blob.window]
        brightness = np.sqrt(np.square(self.background[window]) @ np.ones(3, np.float32))
        dimmed = (shades > _DARKEST_SHADOW) & (shades < 1) & (self.departure.tints[window] < _SHADOW_TINT * brightness)
        # A median keeps the step at a shadow's edge, which therefore does not count as roughness.
        roughness = cv2.medianBlur(np.abs(shades - cv2.medianBlur(shades, 5)), 5)
        pattern = shades * _edges(self.background[window])
        hides_pattern = (pattern > 2 * _FLAT_GROUND) & (_edges(self.frame[window]) < _HIDDEN_PATTERN * pattern)
        unshaded = blob.pixels & ~(dimmed & (roughness < _SHADOW_ROUGHNESS) & ~hides_pattern)
        solid = cv2.medianBlur(unshaded.view(np.uint8), 3).view(np.bool_) & blob.pixels
        if solid.sum() < _SURE_SHARE * blob.pixels.sum():
            return blob if self._is_plain_object(blob) else Blob(window, np.zeros_like(solid))
        return Blob(window, solid)

    def is_swaying(self, blob: Blob) -> bool:
        """Whether this is a sliver of the scenery, such as a leaf: often here, thin, and in nearby colours."""
        if self.activity[blob.window][blob.pixels].mean() < _RESTLESS:
            return False
        depth = cv2.distanceTransform(np.pad(blob.pixels, 1).view(np.uint8), cv2.DIST_L2, 3).max()
        if depth > _THICKEST_SLIVER * np.sqrt(self.activity.size) or blob.pixels.sum() < _SLENDER * (2 * depth) ** 2:
            return False
        around = tuple(slice(max(span.start - _SWAY, 0), span.stop + _SWAY) for span in blob.window)
        counts = cv2.calcHist([np.ascontiguousarray(self.background[around])], [0, 1, 2], None, [16] * 3, [0, 256] * 3)
        for axis in range(3):  # A colour is as good as its neighbours.
            padded = np.moveaxis(np.pad(counts, [(int(each == axis),) * 2 for each in range(3)]), axis, 0)
            counts = np.moveaxis(padded[:-2] + padded[1:-1] + padded[2:], 0, axis)
        bins = (self.frame[blob.window][blob.pixels] / 16).astype(np.intp)
        return bool(np.mean(counts[*bins.T] >= _FAMILIAR_PIXELS) > _FAMILIAR_SHARE)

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
    return list(_filled_components(closed, least_area))


def grown(pixels: Bits) -> Bits:
    return cv2.dilate(pixels.view(np.uint8), _NEAR, iterations=2).view(np.bool_)


def _filled_components(pixels: cv2.typing.MatLike, least_area: float) -> Iterator[Blob]:
    """Tracing outlines is several times faster than labelling, since most of a frame is empty."""
    for outline in cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if width * height >= least_area:
            left, top = max(x - _MARGIN, 0), max(y - _MARGIN, 0)
            window = np.s_[top : y + height + _MARGIN, left : x + width + _MARGIN]
            filled = np.zeros(pixels[window].shape, np.uint8)
            cv2.drawContours(filled, [outline], 0, 1, cv2.FILLED, offset=(-left, -top))
            if cv2.countNonZero(filled) >= least_area:
                yield Blob(window, filled.view(np.bool_))


def _rim(pixels: Bits) -> Bits:
    return cv2.morphologyEx(pixels.view(np.uint8), cv2.MORPH_GRADIENT, _NEAR).view(np.bool_) | pixels.all()


def _edges(picture: cv2.typing.MatLike) -> Floats:
    """The range of each pixel's neighbourhood, in the channel where it is widest."""
    red, green, blue = cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEAR))
    return np.maximum(np.maximum(red, green), blue)
