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
from segtrack.tracking.geometry import scaled
from segtrack.tracking.mask_cues import MOST_LOOKS, View, gather_cues, guess, view_of
from segtrack.tracking.mask_looks import Looks, describe, to_lab
from segtrack.tracking.mask_motion import Memory, Motion, follow_motion
from segtrack.tracking.mask_network import fitted_weights, mask_odds
from segtrack.tracking.mask_patches import Patch, Plane, plane
from segtrack_core.threads import map_items

# The samples in a patch. More are finer, and slower.
SAMPLES = 26_000
# The room around the last mask, in object sizes and in pixels. More catches faster limbs, at a coarser resolution.
MARGIN = 0.28
EXTRA_MARGIN = 16
# The remembered size of the object shrinks to this share a frame at most, so that a covered part can be regained.
SIZE_MEMORY = 0.97
# How much of a sample's tenure is kept in each frame. More remembers the keyframe's shape for longer.
TENURE_MEMORY = 0.92
# The samples along each side of the picture that is kept of the keyframe's shape, as a cue.
SHAPE_SAMPLES = 48

# A mask with less than this share of its usual area has lost the object, and starts again from the box.
WITHERED = 0.2
# With no box to back it, a mask needs this share, and its pixels need these log-odds by their looks, on average.
HEALTHY = 0.35
FAMILIAR = 0.5
# The usual area shrinks to this share a frame at most. Lower follows a receding object, and also what hides it.
AREA_MEMORY = 0.95
# A box with this confidence overrules a mask that has less than this share of its area inside it.
SURE_BOX = 0.9
STRAYED = 0.15
# One with this confidence, enlarged by this factor, drops loose parts outside it with under this share of the area of
# those inside. Dropping more keeps a neighbour's head out of the mask, and loses a foot that swings out.
FAIR_BOX = 0.75
BOX_ROOM = 1.2
LOOSE_SHARE = 0.2
# A mask is wholly clear while the doubt in its samples is under the first share of its area, and not at all above the
# second. Higher shares let more masks set the box, which then follows their faults.
CLEAR, HAZY = 0.05, 0.2


class _Outline(NamedTuple):
    view: View
    chances: Plane
    tenure: Plane
    mask: PackedMask | None


class Outliner:
    mask: PackedMask | None
    """The latest mask: at first the one that was given, or else the one found in the box."""
    clarity = 0.0
    """From 0 to 1, how clearly the latest mask stands out. One that had to start again from the box has none."""
    _memory: Memory

    def __init__(self, frame: NDArray[np.uint8], box: Box, mask: PackedMask | None = None) -> None:
        self.mask = mask = mask or first_outline(frame, box)
        rows, columns = box.slices
        self._keyframe_shape = mask.within(Box.between((columns.start, rows.start), (columns.stop, rows.stop)))
        self._shape_cue = plane(
            cv2.resize(plane(self._keyframe_shape), (SHAPE_SAMPLES,) * 2, interpolation=cv2.INTER_AREA)
        )
        self._frame_shape = mask.shape
        self._size = self._usual_area = 0.0
        self._velocity = 0.0, 0.0
        self._keep(frame, mask)
        self._looks = Looks(describe(to_lab(self._memory.pixels)), self._memory.chances)

    def update(self, frame: NDArray[np.uint8], box: Box | None, confidence: float) -> PackedMask | None:
        """The mask in the next frame. There always is one if the follower has a `box`, which must reach the frame."""
        outline = self._carry(frame, box, confidence) if self.mask else None
        self.clarity = 0.0
        if outline and outline.mask and self._holds(outline, box, confidence):
            self.clarity = _clarity(outline.chances)
            self._looks.remember(outline.view.features, outline.chances)
            self._keep(frame, outline.mask, outline)
        elif box:
            self._restart(frame, box)
        else:
            self.mask = None
        return self.mask

    def claim(self, area: Box) -> Plane:
        """The chance that each pixel of an area of the latest frame is the object."""
        return self._patch.resample(self._memory.chances, area, (int(area.w), int(area.h)))

    def cede(self, rest: PackedMask | None) -> None:
        """Keep only this part of the latest mask, since other objects have the remainder."""
        self.mask = rest
        if rest:
            chances = np.minimum(self._memory.chances, self._patch.sample_mask(rest))
            self._memory = self._memory._replace(chances=chances)

    def judge(self, patch: Patch, cues: NDArray[np.float32]) -> Plane:
        """The log-odds that each sample is the object. Fitting overrides this, to collect examples."""
        return mask_odds(fitted_weights(), cues)

    def _carry(self, frame: NDArray[np.uint8], box: Box | None, confidence: float) -> _Outline:
        patch = self._patch.moved(*self._velocity)
        pixels = patch.sample(frame)
        jobs: list[Callable[[], Any]] = [
            lambda: follow_motion(self._memory, pixels),
            lambda: view_of(patch, pixels, self._looks),
        ]
        motion: Motion
        motion, view = map_items(lambda job: job(), jobs)
        (across, down), (zoom_x, zoom_y) = motion.shift, patch.zoom
        self._velocity = patch.x - self._patch.x + across / zoom_x, patch.y - self._patch.y + down / zoom_y
        cues = gather_cues(view, motion, box, confidence, self._shape_cue)
        odds = self.judge(patch, cues)
        if box and confidence >= FAIR_BOX:
            odds = _without_strays(odds, patch.in_samples(scaled(box, BOX_ROOM, BOX_ROOM)))
        return _outline(view, odds, motion.tenure)

    def _holds(self, outline: _Outline, box: Box | None, confidence: float) -> bool:
        assert outline.mask
        share = outline.mask.area / self._usual_area
        if box and confidence >= SURE_BOX and _share_inside(outline.mask, box) < STRAYED:
            return False
        if box and box.intersection(outline.mask.box):
            return share >= WITHERED
        looks = np.clip(outline.view.looks[outline.chances > 0.5], -MOST_LOOKS, MOST_LOOKS)
        return share >= HEALTHY and bool(looks.sum() > FAMILIAR * len(looks))

    def _restart(self, frame: NDArray[np.uint8], box: Box) -> None:
        """Look for the object where the keyframe's shape would be in `box`, and failing that, take the shape itself."""
        expected = stretched(self._keyframe_shape, box, self._frame_shape)
        patch = self._patch_around(expected.box)
        shape = patch.sample_mask(expected)
        view = view_of(patch, patch.sample(frame), self._looks)
        outline = _outline(view, guess(view, shape, shape), plane(shape / 2))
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
        if outline:
            area, size = Box(*patch[:4]), (patch.columns, patch.rows)
            chances, tenure = (
                outline.view.patch.resample(each, area, size) for each in (outline.chances, outline.tenure)
            )
        else:
            chances = tenure = patch.sample_mask(mask)
        self._memory = Memory(patch.sample(frame), chances, tenure)

    def _patch_around(self, box: Box) -> Patch:
        size = math.sqrt(box.w * box.h)
        margin = MARGIN * max(size, self._size) + max(self._size - size, 0) / 2 + EXTRA_MARGIN
        return Patch.around(box, margin, self._frame_shape, SAMPLES)


def _outline(view: View, odds: Plane, tenure: Plane) -> _Outline:
    chances = plane(0.5 + 0.5 * np.tanh(odds / 2))
    if view.pixels.shape[2] == 4:
        chances[view.pixels[..., 3] == 0] = 0
    return _Outline(view, chances, chances + TENURE_MEMORY * (tenure - chances), view.patch.pack(chances))


def _clarity(chances: Plane) -> float:
    doubt = np.minimum(chances, 1 - chances).sum() / chances.sum()
    return float(np.interp(doubt, (CLEAR, HAZY), (1, 0)))


def _without_strays(odds: Plane, box: Box) -> Plane:
    """Turn against the small parts that do not touch a box."""
    count, labels, figures, _ = cv2.connectedComponentsWithStats((odds > 0).view(np.uint8))
    parts = np.asarray(labels, np.int32)
    areas, is_held = figures[:, cv2.CC_STAT_AREA], np.bincount(parts[box.slices].ravel(), minlength=count) > 0
    is_stray = ~is_held & (areas < LOOSE_SHARE * areas[1:][is_held[1:]].sum())
    is_stray[0] = False
    return np.where(is_stray[parts], -odds, odds) if is_stray.any() else odds


def _share_inside(mask: PackedMask, box: Box) -> float:
    part = box._replace(x=box.x - mask.box.x, y=box.y - mask.box.y)
    return np.count_nonzero(mask.crop()[part.slices]) / mask.area
