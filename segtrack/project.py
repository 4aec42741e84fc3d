"""The document: one image or video, and the named objects in it."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import InputError
from segtrack.masks import MaskLike
from segtrack.media import Video, open_video
from segtrack.states import State


@dataclass(eq=False)
class ProjectObject:
    """One thing in the media. Change it through its `Project`, so that views hear of it."""

    id: int
    """From 1, and never reused in a project. Exports use it as the object's label."""
    name: str
    category: str
    """The class that data sets file it under."""
    states: dict[int, State] = field(default_factory=dict, repr=False)
    """By frame. A frame that was neither set nor tracked has no entry."""


class Project:
    """Media and its objects. An image is a video of one frame. Change a project from one thread only."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.video: Video = open_video(path)
        self.name = self.path.resolve().name if self.path.is_dir() else self.path.stem
        """What exports are called."""
        self.objects: list[ProjectObject] = []
        self._last_id = 0
        self._listeners: list[Callable[[], object]] = []

    def subscribe(self, listener: Callable[[], object]) -> None:
        """Call `listener` after every change."""
        self._listeners.append(listener)

    def snapshot(self) -> "Project":
        """A cheap copy that later changes do not touch, for another thread to read. It shares the video."""
        frozen = copy.copy(self)
        frozen.objects = [replace(item, states=dict(item.states)) for item in self.objects]
        frozen._listeners = []
        return frozen

    def add_object(
        self,
        name: str | None = None,
        frame: int = 0,
        *,
        box: Iterable[float] | None = None,
        mask: MaskLike | None = None,
        category: str = "object",
    ) -> ProjectObject:
        """Add an object from its box or its mask in one frame, which becomes a keyframe."""
        added = self._append(name, category, frame, self._keyframe(frame, box, mask))
        self._announce()
        return added

    def add_regions(self, labels: NDArray[np.integer], frame: int = 0, category: str = "region") -> list[ProjectObject]:
        """Add one object for each label from 0 up, in order. Negative labels belong to no object."""
        from segtrack.labels import region_masks  # Needs the kernels, which take a while to load.

        self._check_frame(frame)
        added = [
            self._append(None, category, frame, State(mask.box, mask, keyframe=True))
            for mask in region_masks(labels, self.video.shape)
        ]
        self._announce()
        return added

    def set_keyframe(
        self, item: ProjectObject, frame: int, *, box: Iterable[float] | None = None, mask: MaskLike | None = None
    ) -> None:
        item.states[frame] = self._keyframe(frame, box, mask)
        self._announce()

    def mark_absent(self, item: ProjectObject, frame: int) -> None:
        """Set a keyframe with no box. A run that meets it leaves the object out until its next keyframe."""
        self._check_frame(frame)
        item.states[frame] = State(None, keyframe=True)
        self._announce()

    def record(self, frame: int, states: Mapping[ProjectObject, State]) -> None:
        """Store what tracking found in one frame. A keyframe keeps what the user gave, and may only gain a mask."""
        for item, state in states.items():
            known = item.states.get(frame)
            if known and known.keyframe:
                outlines_it = state.keyframe and state.box == known.box and not known.packed_mask
                item.states[frame] = state if outlines_it else known
            else:
                item.states[frame] = state
        self._announce()

    def rename(self, item: ProjectObject, name: str) -> None:
        item.name = _checked_name(name)
        self._announce()

    def remove_object(self, item: ProjectObject) -> None:
        self.objects.remove(item)
        self._announce()

    def visible(self, frame: int) -> list[tuple[ProjectObject, State]]:
        """The objects that have a box in a frame, oldest first."""
        return [(item, state) for item in self.objects if (state := item.states.get(frame)) and state.box]

    def _append(self, name: str | None, category: str, frame: int, state: State) -> ProjectObject:
        name = f"{category} {self._last_id + 1}" if name is None else _checked_name(name)
        self._last_id += 1
        self.objects.append(ProjectObject(self._last_id, name, category, {frame: state}))
        return self.objects[-1]

    def _keyframe(self, frame: int, box: Iterable[float] | None, mask: MaskLike | None) -> State:
        self._check_frame(frame)
        return State.given(self.video.shape, box, mask)

    def _check_frame(self, frame: int) -> None:
        # Every video has a frame 0, and its length may not be known yet.
        if frame != 0 and frame not in range(len(self.video)):
            raise InputError(f"There is no frame {frame}: {self.path.name} has frames 0 to {len(self.video) - 1}.")

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()


def _checked_name(name: str) -> str:
    if not name.strip():
        raise InputError("An object needs a name.")
    return name
