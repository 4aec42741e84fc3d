"""Tracking a project's objects, all in one pass over its video."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import InputError, check_choice
from segtrack.project import Project, ProjectObject
from segtrack.settings import Progress, TrackSettings
from segtrack.states import State
from segtrack.tracking.overlaps import settle_overlaps
from segtrack.tracking.passes import Direction, plan_passes
from segtrack.tracking.tracker import Tracker
from segtrack_core.threads import map_items

_ABSENT = State(None, confidence=0.0)


@dataclass(frozen=True, eq=False)
class TrackedFrame:
    """What a run found in one frame. Store it with `project.record(index, states)`."""

    index: int
    image: NDArray[np.uint8]
    states: dict[ProjectObject, State]
    """For the objects that the run has reached."""
    share: float
    """The part of the run that is done."""
    is_last_visit: bool
    """False if the way back of a run in both directions will add to this frame."""


def track(
    project: Project,
    objects: Iterable[ProjectObject] | None = None,
    frames: range | None = None,
    direction: Direction = "forward",
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> None:
    """Track objects as `TrackingRun` does, and record their states. Stopping keeps what was tracked."""
    for tracked in TrackingRun(project, objects, frames, direction, **settings):
        project.record(tracked.index, tracked.states)
        if progress:
            progress(tracked.share)


class TrackingRun:
    """Iterate this to track `objects` (by default all) through `frames` (by default all).

    An object starts from its known state in the first frame, or else from the first keyframe that the run meets, and
    starts afresh at each later keyframe. "both" goes forward, and then backward from where each object started.
    Iterating never touches the project, so any thread may do it.
    """

    def __init__(
        self,
        project: Project,
        objects: Iterable[ProjectObject] | None = None,
        frames: range | None = None,
        direction: Direction = "forward",
        **settings: Any,
    ) -> None:
        self._settings = TrackSettings.of(**settings)
        self._video = project.video
        check_choice("direction", direction, get_args(Direction))
        self._direction = direction
        self._known = {item: dict(item.states) for item in _checked_objects(project, objects)}
        # The whole video is left open, since its length may have to be waited for.
        self._frames = None if frames is None else _checked_frames(project, frames)
        self._stored = {item: dict(item.states) for item in project.objects}
        if not self._known:
            raise InputError("There is nothing to track: give an object a box or a mask first.")
        if self._frames and not plan_passes(self._known, self._frames, direction):
            first, last = self._frames[0], self._frames[-1]
            raise InputError(f"There is nothing to track: no object has a box or a mask in frames {first} to {last}.")

    def __iter__(self) -> Iterator[TrackedFrame]:
        passes = plan_passes(self._known, self._frames or range(len(self._video)), self._direction)
        done, total = 0, sum(len(each.frames) for each in passes)
        stored = {item: dict(states) for item, states in self._stored.items()}
        for each in passes:
            trackers = {
                item: Tracker.from_state(self._video[index], state, self._settings)
                for item, (index, state) in each.last_seen.items()
            }
            states = {item: state for item, (_, state) in each.last_seen.items()}
            with closing(self._video.frames(each.frames)) as images:
                for index, image in zip(each.frames, images, strict=True):
                    starts = {item: given[index] for item, given in each.starts.items() if index in given}
                    states = states | starts
                    active = [item for item in states if (starts[item].box if item in starts else item in trackers)]
                    advanced = map_items(partial(self._advance, image, trackers, starts), active)
                    trackers = dict(zip(active, advanced, strict=True))
                    others = [known[index] for item, known in stored.items() if item not in states and index in known]
                    _share_pixels(trackers, starts, others)
                    done += 1
                    states = {item: trackers[item].state if item in trackers else _ABSENT for item in states}
                    is_last_visit = each is passes[-1] or index not in passes[-1].frames
                    if not is_last_visit:  # The next pass must leave these pixels alone.
                        for item, state in states.items():
                            stored[item][index] = state
                    yield TrackedFrame(index, image, states, done / total, is_last_visit)

    def _advance(
        self,
        image: NDArray[np.uint8],
        trackers: dict[ProjectObject, Tracker],
        starts: dict[ProjectObject, State],
        item: ProjectObject,
    ) -> Tracker:
        if item in starts:
            return Tracker.from_state(image, starts[item], self._settings)
        trackers[item].update(image)
        return trackers[item]


def _share_pixels(
    trackers: dict[ProjectObject, Tracker], starts: dict[ProjectObject, State], others: list[State]
) -> None:
    """Leave no pixel to two objects. Keyframes' masks stay whole, as do those of the untracked `others`."""
    given = {item: state for item, state in starts.items() if state.keyframe and state.packed_mask}
    fixed = [state.packed_mask for state in (*given.values(), *others) if state.packed_mask]
    settle_overlaps([tracker for item, tracker in trackers.items() if item not in given], fixed)


def _checked_objects(project: Project, objects: Iterable[ProjectObject] | None) -> list[ProjectObject]:
    chosen = list(project.objects if objects is None else objects)
    for item in chosen:
        if item not in project.objects:
            raise InputError(f"{item!r} is not one of this project's objects.")
    return chosen


def _checked_frames(project: Project, frames: range) -> range:
    """The frames in rising order."""
    count = len(project.video)
    if not isinstance(frames, range) or not frames or abs(frames.step) != 1:
        raise InputError(f"The frames to track must be a range of one or more consecutive frames, not {frames!r}.")
    first, last = sorted((frames[0], frames[-1]))
    if first < 0 or last >= count:
        raise InputError(
            f"Frames {first} to {last} cannot be tracked: {project.path.name} has frames 0 to {count - 1}."
        )
    return range(first, last + 1)
