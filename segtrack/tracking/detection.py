"""Tracking everything that moves in front of a fixed camera, by linking each frame's moving patches to the last's."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError
from segtrack.mask_edits import difference, union
from segtrack.masks import PackedMask
from segtrack.motion import Motion, MotionDetector
from segtrack.motion.patches import divided, gap, share_inside
from segtrack.project import Project, ProjectObject
from segtrack.settings import MotionSettings, Progress, TrackSettings
from segtrack.states import State
from segtrack.tracking.tracker import Tracker
from segtrack_core.threads import map_items, stage

# A patch becomes an object once it has lasted this many frames and moved by this share of its size. Higher values
# drop more flicker and swaying plants, and more brief visitors. Its earlier frames are not lost by the wait.
_TRIAL_FRAMES, _TRIAL_TRAVEL = 5, 0.75
_SURE_TRAVEL = 3.0  # In its lengths. What looks like swaying scenery must go this far.
# Frames for which a hidden object is waited for. The short wait is for a patch on trial, and at the frame's edge.
_SHORT_WAIT, _LONG_WAIT = 2, 50
_REACH = 1.5  # How far from its predicted place an object is looked for, in its own sizes.
_MOST_GROWTH = 3.0  # Of the area from one frame to the next.
_PART_GAP = 0.25  # In sizes. Parts further apart than this are objects that came in together and are now parting.
_PART_FRAMES = 15  # So are parts that stay apart for longer.
_INSIDE = 0.5  # The share of a box that must lie in another for it to belong there.
_SIZE_MEMORY = 0.98
_STEADINESS = 0.7  # The weight of the old velocity.


@dataclass(eq=False)
class _Trail:
    """One moving thing, and how it has moved."""

    mask: PackedMask
    frame: int
    """Where it was last seen."""
    alone: tuple[NDArray[np.uint8], PackedMask] | None = None
    """Its picture and outline in the last frame, if it touched nothing there."""
    velocity: NDArray[np.float64] = field(default_factory=lambda: np.zeros(2))
    trial: dict[int, PackedMask] = field(default_factory=dict)
    solid_frames: int = 0
    """In how many frames of its trial it did not look like scenery."""
    parted_frames: int = 0
    size: float = 0
    """Its recent size, which outlasts its shrinking as it goes behind something."""
    item: ProjectObject | None = None
    tracker: Tracker | None = None
    """Follows it while its patch is joined to another's."""

    def predicted(self, frame: int) -> Box:
        x, y = (np.array(self.mask.box[:2]) + self.velocity * (frame - self.frame)).tolist()
        return self.mask.box._replace(x=x, y=y)

    def within_reach(self, boxes: NDArray[np.float64], frame: int) -> list[int]:
        """Which of (n, 4) boxes are near enough to be worth a closer look."""
        box = self.predicted(frame)
        distances = np.hypot(*(boxes[:, :2] + boxes[:, 2:] / 2 - box.center).T)
        lengths = np.maximum(boxes[:, 2:].max(axis=1), max(box.w, box.h, self.size))
        return np.flatnonzero(distances < _REACH * (lengths + math.dist(box[:2], self.mask.box[:2]))).tolist()

    def mismatch(self, patch: PackedMask, frame: int) -> float:
        """Infinite if the patch cannot be this thing."""
        box, growth = self.predicted(frame), abs(math.log(patch.area / self.mask.area))
        distance = math.dist(box.center, patch.box.center) / max(self.size, _size(patch.box))
        if self.item and frame > self.frame + 1:  # It comes out of hiding bit by bit, and perhaps at another speed.
            doubt = math.dist(box.center, self.mask.box.center) / self.size
            return distance if distance < _REACH + doubt and _size(patch.box) < _REACH * self.size else math.inf
        nested = max(share_inside(box, patch.box), share_inside(patch.box, box)) > _INSIDE
        return distance + growth if nested or (distance < _REACH and growth < math.log(_MOST_GROWTH)) else math.inf

    def move_to(self, mask: PackedMask, frame: int) -> None:
        if frame > self.frame:
            step = np.subtract(mask.box.center, self.mask.box.center) / (frame - self.frame)
            self.velocity += (step - self.velocity) * (1 if len(self.trial) == 1 else 1 - _STEADINESS)
        self.mask, self.frame, self.size = mask, frame, max(_size(mask.box), _SIZE_MEMORY * self.size)

    def is_given_up(self, frame: int) -> bool:
        (x, y, w, h), (height, width) = self.mask.box, self.mask.shape
        is_inside = x > 0 and y > 0 and x + w < width and y + h < height
        return frame - self.frame > (_LONG_WAIT if self.item and is_inside else _SHORT_WAIT)

    def has_passed_trial(self) -> bool:
        first, last = next(iter(self.trial.values())).box, self.mask.box
        travel = math.dist(first.center, last.center)
        if self.solid_frames >= max(_TRIAL_FRAMES, len(self.trial) / 2):
            return travel >= _TRIAL_TRAVEL * min(_size(first), _size(last))
        return len(self.trial) >= _TRIAL_FRAMES and travel >= _SURE_TRAVEL * max(*first[2:], *last[2:], 2 * self.size)


def track_moving_objects(
    project: Project, frames: range | None = None, *, progress: Progress | None = None, **settings: Any
) -> list[ProjectObject]:
    """Add an object for everything that moves in `frames` (by default all), whenever it enters, and track it.

    Whatever moves where one of the project's objects already is, is left to that object, so track those first.
    Keywords are those of `MotionSettings` and `TrackSettings`. Stopping keeps what was tracked.
    """
    motion = {name: settings.pop(name) for name in MotionSettings.model_fields if name in settings}
    known = len(project.objects)
    for _ in link_moving_objects(project, frames, TrackSettings.of(**settings), MotionSettings.of(**motion), progress):
        pass
    return project.objects[known:]


def link_moving_objects(
    project: Project, frames: range | None, settings: TrackSettings, motion: MotionSettings, progress: Progress | None
) -> Iterator[tuple[int, NDArray[np.uint8], range]]:
    """`track_moving_objects` step by step: each frame, its picture, and the frames whose states are final with it."""
    video, linker = project.video, _Linker(project, settings)
    frames = range(len(video)) if frames is None else frames
    if not frames or frames.step != 1 or frames[0] < 0 or frames[-1] >= len(video):
        raise InputError(f"Motion is found in a rising range of the frames 0 to {len(video) - 1}, not in {frames!r}.")
    detector = MotionDetector.for_video(video, frames[0], progress=stage(progress, 0, 0.1), **dict(motion))
    settled = frames[:0]
    with closing(video.frames(frames)) as images:
        for done, (frame, image) in enumerate(zip(frames, images, strict=True), 1):
            resting = [trail.mask.box for trail in linker.trails if trail.item and trail.frame == frame - 1]
            linker.advance(frame, image, detector.update(image, hold=resting))
            # A patch that passes its trial is added to all the frames since the trial began.
            trials = (next(iter(trail.trial)) for trail in linker.trails if trail.trial)
            settled = range(settled.stop, min(trials, default=frame + 1))
            yield frame, image, settled
            if progress:
                progress(0.1 + 0.9 * done / len(frames))


class _Linker:
    def __init__(self, project: Project, settings: TrackSettings) -> None:
        self._project, self._settings, self._given = project, settings, list(project.objects)
        self.trails: list[_Trail] = []

    def advance(self, frame: int, image: NDArray[np.uint8], motion: Motion) -> None:
        patches = self._unclaimed(frame, motion.objects)
        found: dict[_Trail, PackedMask] = {}
        alone: set[_Trail] = set()
        for patch, trails in self._assign(frame, patches):
            if len(trails) == 1:
                found[trails[0]] = patch
                alone.add(trails[0])
            else:
                boxes = map_items(lambda trail: self._follow(trail, frame, image), trails)
                found |= {trail: part for trail, part in zip(trails, divided(patch, boxes), strict=True) if part}

        states = {}
        for trail in self.trails:
            mask = found.get(trail)
            trail.alone = (image, mask) if mask and trail in alone else None
            if trail in alone or not mask:
                trail.tracker = None
            if mask:
                trail.move_to(mask, frame)
            if trail.item:
                states[trail.item] = self._state(mask)
            elif mask:
                trail.solid_frames += mask not in motion.swaying
                self._try(trail)
        self._project.record(frame, states)
        self.trails = [trail for trail in self.trails if not trail.is_given_up(frame)]

    def _unclaimed(self, frame: int, patches: list[PackedMask]) -> list[PackedMask]:
        """What is left of the patches once the project's earlier objects have had their share."""
        given = [state for item in self._given if (state := item.states.get(frame))]
        boxes, masks = [state.box for state in given if state.box], [state.packed_mask for state in given]
        expected = [trail.predicted(frame) for trail in self.trails if trail.item and trail.frame == frame - 1]
        expected = [box for box in expected if all(box.iou(other) < _INSIDE for other in boxes)]
        parts: list[PackedMask | None] = []
        for patch in patches:
            hosts = [box for box in boxes if _is_same_place(patch.box, box)]
            if not hosts:
                parts.append(patch)
            elif guests := [box for box in expected if share_inside(box, patch.box) > _INSIDE]:
                parts += divided(patch, guests + hosts)[: len(guests)]
        return [rest for part in parts if (rest := reduce(difference, masks, part))]

    def _assign(self, frame: int, patches: list[PackedMask]) -> list[tuple[PackedMask, list[_Trail]]]:
        """Each patch with the trails that are in it. A patch that none explains begins a trail."""
        owners: dict[int, list[_Trail]] = {}
        boxes = np.array([patch.box for patch in patches], float).reshape(-1, 4)
        # Objects choose before the patches on trial, or a stray part could take the whole. Hidden ones choose last.
        pairs = sorted(
            ((trail.frame < frame - 1, not trail.item), cost, rank, index)
            for rank, trail in enumerate(self.trails)
            for index in trail.within_reach(boxes, frame)
            if (cost := trail.mismatch(patches[index], frame)) < math.inf
        )
        placed = set[int]()
        for _, _, rank, index in pairs:
            if rank not in placed and index not in owners:
                owners[index] = [self.trails[rank]]
                placed.add(rank)
        for _, _, rank, index in pairs:
            trail = self.trails[rank]
            has_joined = trail.item and trail.frame == frame - 1 and rank not in placed
            if has_joined and share_inside(trail.predicted(frame), patches[index].box) > _INSIDE:
                owners[index].append(trail)
                placed.add(rank)

        wholes = {index: patches[index] for index in owners}
        for index, patch in enumerate(patches):
            if index in owners:
                continue
            whole = next((at for at in wholes if _is_part(patch, wholes[at], owners[at], frame)), None)
            if whole is None:
                self.trails.append(_Trail(patch, frame))
                owners[index], wholes[index] = self.trails[-1:], patch
            else:
                wholes[whole] = union(wholes[whole], patch) or patch
        for index, (trail, *_) in owners.items():
            trail.parted_frames = 0 if wholes[index] is patches[index] else trail.parted_frames + 1
        return [(wholes[index], trails) for index, trails in owners.items()]

    def _follow(self, trail: _Trail, frame: int, image: NDArray[np.uint8]) -> Box:
        """Where a thing is within a joint patch. Motion cannot tell, but its look can."""
        if trail.alone:
            settings = dict(self._settings) | {"masks": False}
            trail.tracker = Tracker(trail.alone[0], trail.alone[1].box, **settings)
        predicted, box = trail.predicted(frame), trail.tracker and trail.tracker.update(image).box
        return box if box and share_inside(box, predicted) > _INSIDE else predicted

    def _try(self, trail: _Trail) -> None:
        trail.trial[trail.frame] = trail.mask
        if trail.has_passed_trial():
            (first, mask), *later = trail.trial.items()
            outline: dict[str, Any] = {"mask": mask} if self._settings.masks else {"box": mask.box}
            trail.item, trail.trial = self._project.add_object(frame=first, **outline), {}
            for frame, mask in later:
                self._project.record(frame, {trail.item: self._state(mask)})

    def _state(self, mask: PackedMask | None) -> State:
        if mask is None:
            return State(None, confidence=0)
        return State(mask.box, mask if self._settings.masks else None)


def _size(box: Box) -> float:
    return math.sqrt(box.w * box.h)


def _is_same_place(box: Box, other: Box) -> bool:
    return max(share_inside(box, other), share_inside(other, box)) > _INSIDE


def _is_part(patch: PackedMask, whole: PackedMask, trails: list[_Trail], frame: int) -> bool:
    """Whether something in front, or a stretch of the background's colour, has cut this patch off another."""
    near = gap(patch.box, whole.box) < _PART_GAP * _size(whole.box)
    wholes = (trail.predicted(frame) for trail in trails if trail.item and trail.parted_frames < _PART_FRAMES)
    return near and any(share_inside(patch.box, box) > _INSIDE for box in wholes)
