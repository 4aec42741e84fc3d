"""The mask of a tracked object, from its looks, its motion and the shape that it had in the frame before."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.tracking.first_outline import first_outline, stretched
from segtrack.tracking.mask_looks import Looks, describe
from segtrack.tracking.mask_motion import Motion, follow_motion
from segtrack.tracking.mask_patches import Patch, Plane, plane
from segtrack_core.edge_smoothing import edge_links, smooth
from segtrack_core.threads import map_items

# The samples in a patch. More are finer, and slower.
SAMPLES = 26_000
# The room around the last mask, in object sizes and in pixels. More catches faster limbs, at a coarser resolution.
MARGIN = 0.28
EXTRA_MARGIN = 16
# The remembered size of the object shrinks to this share a frame at most, so that a covered part can be regained.
SIZE_MEMORY = 0.97

# The log-odds that looks may give, and what is added to them: a part that is dropped is slow to come back.
MOST_LOOKS = 4.0
LOOKS_BIAS = 0.5
# The log-odds that the last shape gives. More is steadier, and keeps mistakes longer.
SHAPE_ODDS = 2.5
# The log-odds fall by one over this distance from that shape, in object sizes. Further lets look-alikes join.
REACH = 0.3
# Evidence is shared over this many samples, and across this change in 8-bit Lab. More fills holes, and rounds corners.
SMOOTHING = 6.0
EDGE_CONTRAST = 15.0

# A mask with less than this share of its usual area has lost the object, and starts again from the box.
WITHERED = 0.2
# With no box to back it, a mask needs this share, and its pixels need these log-odds by their looks, on average.
HEALTHY = 0.35
FAMILIAR = 0.5
# The usual area shrinks to this share a frame at most. Lower follows a receding object, and also what hides it.
AREA_MEMORY = 0.95
# A box with this confidence overrules a mask that lies outside it.
SURE_BOX = 0.9


class _View(NamedTuple):
    patch: Patch
    pixels: NDArray[np.uint8]
    features: NDArray[np.float32]
    links: NDArray[np.float32]
    looks: Plane


class _Outline(NamedTuple):
    view: _View
    chances: Plane
    mask: PackedMask | None


class Outliner:
    mask: PackedMask | None
    """The latest mask: at first the one that was given, or else the one found in the box."""
    _chances: Plane

    def __init__(self, frame: NDArray[np.uint8], box: Box, mask: PackedMask | None = None) -> None:
        self.mask = mask = mask or first_outline(frame, box)
        rows, columns = box.slices
        self._keyframe_shape = mask.within(Box.between((columns.start, rows.start), (columns.stop, rows.stop)))
        self._frame_shape = mask.shape
        self._size = self._usual_area = 0.0
        self._velocity = 0.0, 0.0
        self._keep(frame, mask)
        self._looks = Looks(describe(_lab(self._patch.sample(frame))), self._chances)

    def update(self, frame: NDArray[np.uint8], box: Box | None, confidence: float) -> PackedMask | None:
        """The mask in the next frame. There always is one if the follower has a `box`, which must reach the frame."""
        outline = self._carry(frame) if self.mask else None
        if outline and outline.mask and self._holds(outline, box, confidence):
            self._looks.remember(outline.view.features, outline.chances)
            self._keep(frame, outline.mask, outline)
        elif box:
            self._restart(frame, box)
        else:
            self.mask = None
        return self.mask

    def claim(self, area: Box) -> Plane:
        """The chance that each pixel of an area of the latest frame is the object."""
        return self._patch.resample(self._chances, area, (int(area.w), int(area.h)))

    def cede(self, rest: PackedMask | None) -> None:
        """Keep only this part of the latest mask, since other objects have the remainder."""
        self.mask = rest
        if rest:
            self._chances = np.minimum(self._chances, self._patch.sample_mask(rest))

    def _carry(self, frame: NDArray[np.uint8]) -> _Outline:
        patch = self._patch.moved(*self._velocity)
        pixels = patch.sample(frame)
        jobs: list[Callable[[], Any]] = [
            lambda: follow_motion(self._gray, _gray(pixels), self._chances),
            lambda: self._view(patch, pixels),
        ]
        motion: Motion
        motion, view = map_items(lambda job: job(), jobs)
        (across, down), (zoom_x, zoom_y) = motion.shift, patch.zoom
        self._velocity = patch.x - self._patch.x + across / zoom_x, patch.y - self._patch.y + down / zoom_y
        return _decide(view, motion.carried, SHAPE_ODDS * motion.trust * (2 * motion.carried - 1) + motion.odds)

    def _holds(self, outline: _Outline, box: Box | None, confidence: float) -> bool:
        assert outline.mask
        share = outline.mask.area / self._usual_area
        if box and box.intersection(outline.mask.box):
            return share >= WITHERED
        if box and confidence >= SURE_BOX:
            return False
        looks = np.clip(outline.view.looks[outline.chances > 0.5], -MOST_LOOKS, MOST_LOOKS)
        return share >= HEALTHY and bool(looks.sum() > FAMILIAR * len(looks))

    def _restart(self, frame: NDArray[np.uint8], box: Box) -> None:
        """Look for the object where the keyframe's shape would be in `box`, and failing that, take the shape itself."""
        expected = stretched(self._keyframe_shape, box, self._frame_shape)
        patch = self._patch_around(expected.box)
        shape = patch.sample_mask(expected)
        outline = _decide(self._view(patch, patch.sample(frame)), shape, shape)
        self._velocity, self._usual_area = (0.0, 0.0), 0.0
        if outline.mask and outline.mask.area >= WITHERED * expected.area:
            self._keep(frame, outline.mask, outline)
        else:
            self._keep(frame, expected)

    def _keep(self, frame: NDArray[np.uint8], mask: PackedMask, outline: _Outline | None = None) -> None:
        """Note what the next frame is compared with."""
        self.mask = mask
        self._usual_area = max(mask.area, AREA_MEMORY * self._usual_area)
        self._size = max(math.sqrt(mask.box.w * mask.box.h), SIZE_MEMORY * self._size)
        self._patch = patch = self._patch_around(mask.box)
        self._gray = _gray(patch.sample(frame))
        if outline:
            self._chances = outline.view.patch.resample(outline.chances, Box(*patch[:4]), (patch.columns, patch.rows))
        else:
            self._chances = patch.sample_mask(mask)

    def _patch_around(self, box: Box) -> Patch:
        size = math.sqrt(box.w * box.h)
        margin = MARGIN * max(size, self._size) + max(self._size - size, 0) / 2 + EXTRA_MARGIN
        return Patch.around(box, margin, self._frame_shape, SAMPLES)

    def _view(self, patch: Patch, pixels: NDArray[np.uint8]) -> _View:
        lab = _lab(pixels)
        features = describe(lab)
        return _View(patch, pixels, features, edge_links(lab, SMOOTHING, EDGE_CONTRAST), self._looks.odds(features))


def _decide(view: _View, expected: Plane, odds: Plane) -> _Outline:
    """Add looks and nearness to the `expected` shape to other log-odds, and share them out between edges."""
    outside = (expected <= 0.5).view(np.uint8)
    size = math.sqrt(outside.size - np.count_nonzero(outside) + 1)
    distance = np.minimum(plane(cv2.distanceTransform(outside, cv2.DIST_L2, 3)), outside.size) / (REACH * size)
    odds = odds + np.clip(view.looks + LOOKS_BIAS, -MOST_LOOKS, MOST_LOOKS) - np.minimum(distance, 2 * MOST_LOOKS)
    chances = plane(1 / (1 + np.exp(-smooth(plane(odds), view.links, 2))))
    if view.pixels.shape[2] == 4:
        chances[view.pixels[..., 3] == 0] = 0
    return _Outline(view, chances, view.patch.pack(chances))


def _gray(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def _lab(pixels: NDArray[np.uint8]) -> Plane:
    return plane(cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab))
