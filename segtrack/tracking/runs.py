"""Tracking a project's objects, all in one pass over its video."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import InputError
from segtrack.project import Project, ProjectObject
from segtrack.settings import Progress, TrackSettings
from segtrack.states import State
from segtrack.tracking.tracker import Tracker
from segtrack_core.threads import map_items

Direction = Literal["forward", "backward", "both"]


@dataclass(frozen=True, eq=False)
class TrackedFrame:
    """What a run found in one frame. Store it with `project.record(index, states)`."""

    index: int
    image: NDArray[Any]
    states: dict[ProjectObject, State]
    """For the objects that the run has reached."""
    back_projection: NDArray[np.float32] | None
    """The maximum over those objects, if it was asked for."""
    share: float
    """The part of the run that is done."""


@dataclass(frozen=True)
class _Pass:
    frames: range
    starts: dict[ProjectObject, dict[int, State]]
    """For each object, the states from which it is followed afresh."""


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
        *,
        back_projection: bool = False,
        **settings: Any,
    ) -> None:
        self._settings = TrackSettings.of(**settings)
        self._video = project.video
        self._back_projection = back_projection
        if direction not in get_args(Direction):
            raise InputError(f"The direction must be one of {', '.join(get_args(Direction))}, not {direction!r}.")
        chosen = _checked_objects(project, objects)
        frames = _checked_frames(project, frames)
        self._passes = _plan(chosen, frames, direction)
        if not self._passes:
            raise InputError(
                f"There is nothing to track: no object has a box or a mask in frames {frames[0]} to {frames[-1]}."
            )

    def __iter__(self) -> Iterator[TrackedFrame]:
        done, total = 0, sum(len(each.frames) for each in self._passes)
        for each in self._passes:
            trackers: dict[ProjectObject, Tracker] = {}
            for index, image in zip(each.frames, self._video.frames(each.frames), strict=True):
                starts = {item: states[index] for item, states in each.starts.items() if index in states}
                active = [item for item in each.starts if item in trackers or item in starts]
                advanced = map_items(partial(self._advance, image, trackers, starts), active)
                trackers = dict(zip(active, advanced, strict=True))
                done += 1
                states = {item: tracker.state for item, tracker in trackers.items()}
                yield TrackedFrame(index, image, states, self._project_back(image, advanced), done / total)

    def _advance(
        self,
        image: NDArray[Any],
        trackers: dict[ProjectObject, Tracker],
        starts: dict[ProjectObject, State],
        item: ProjectObject,
    ) -> Tracker:
        if item in starts:
            return Tracker.from_state(image, starts[item], self._settings)
        trackers[item].update(image)
        return trackers[item]

    def _project_back(self, image: NDArray[Any], trackers: list[Tracker]) -> NDArray[np.float32] | None:
        if not self._back_projection:
            return None
        return reduce(np.maximum, (tracker.back_projection(image) for tracker in trackers))


def _checked_objects(project: Project, objects: Iterable[ProjectObject] | None) -> list[ProjectObject]:
    chosen = list(project.objects if objects is None else objects)
    for item in chosen:
        if item not in project.objects:
            raise InputError(f"{item!r} is not one of this project's objects.")
    return chosen


def _checked_frames(project: Project, frames: range | None) -> range:
    """The frames in rising order."""
    count = len(project.video)
    if frames is None:
        return range(count)
    if not isinstance(frames, range) or not frames or abs(frames.step) != 1:
        raise InputError(f"The frames to track must be a range of one or more consecutive frames, not {frames!r}.")
    first, last = sorted((frames[0], frames[-1]))
    if first < 0 or last >= count:
        raise InputError(
            f"Frames {first} to {last} cannot be tracked: {project.path.name} has frames 0 to {count - 1}."
        )
    return range(first, last + 1)


def _plan(objects: list[ProjectObject], frames: range, direction: Direction) -> list[_Pass]:
    if direction == "backward":
        frames = frames[::-1]
    starts = {item: states for item in objects if (states := _starts(item, frames, resume=direction != "both"))}
    passes = [_pass(frames, starts)] if starts else []
    if direction == "both":
        firsts = {item: min(states) for item, states in starts.items()}
        earlier = {item: {first: starts[item][first]} for item, first in firsts.items() if first > frames[0]}
        passes += [_pass(frames[::-1], earlier)] if earlier else []
    return passes


def _starts(item: ProjectObject, frames: range, resume: bool) -> dict[int, State]:
    """The object's keyframes, and its state in the first frame if the run can carry on from that."""
    starts = {index: state for index, state in item.states.items() if state.keyframe and state.box and index in frames}
    known = item.states.get(frames[0])
    if known and known.box and (resume or not starts):
        starts[frames[0]] = known
    return starts


def _pass(frames: range, starts: dict[ProjectObject, dict[int, State]]) -> _Pass:
    """Leave out the frames before any object starts."""
    return _Pass(frames[min(frames.index(index) for states in starts.values() for index in states) :], starts)
