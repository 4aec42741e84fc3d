"""The document: one image or video, and the named objects in it."""

import contextlib
import copy
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.calibration import Calibration
from segtrack.errors import InputError
from segtrack.history import History
from segtrack.masks import MaskLike
from segtrack.media import Video, open_video
from segtrack.overlays import object_color
from segtrack.states import State, merged_states
lazy from segtrack.labels import region_masks
lazy from segtrack.project_files import load_project, save_project

type Color = tuple[int, int, int]

UNCLASSIFIED = "object"


@dataclass(eq=False)
class ProjectObject:
    """One thing in the media. Change it through its `Project`, so that views hear of it and it can be undone."""

    id: int
    """From 1, and not reused once its object is removed. Exports use it as the object's label."""
    name: str
    category: str
    """The class that data sets file it under."""
    color: Color
    states: dict[int, State] = field(default_factory=dict, repr=False)
    """By frame. A frame that was neither set nor tracked has no entry."""
    hidden: bool = False
    """Only from view: it is still tracked and exported."""
    locked: bool = False
    """Its states cannot change, and it cannot be removed."""


class Project:
    """Media and its objects. An image is a video of one frame. Change a project from one thread only."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.video: Video = open_video(path)
        self.name = self.path.resolve().name if self.path.is_dir() else self.path.stem
        """What exports are called."""
        self.objects: list[ProjectObject] = []
        self.last_id = 0
        self.default_category = UNCLASSIFIED
        """The class of an object that is added without one."""
        self.calibration = Calibration()
        self.settings: dict[str, dict[str, Any]] = {}
        """Keywords by group, which are saved with the project for whoever opens it next."""
        self.history: History | None = None
        self._listeners: list[Callable[[], object]] = []

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], media: str | os.PathLike[str] | None = None, accept_changed: bool = False
    ) -> Project:
        """Open a saved project.

        Raises `MediaMissingError` if its media has moved; give the new place as `media`. Raises `MediaChangedError`
        if the media is not what the project was saved with, unless `accept_changed`.
        """
        return load_project(Path(path), None if media is None else Path(media), accept_changed)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .segtrack file, in one step: whatever happens, an earlier one is replaced whole or not at all."""
        save_project(self, Path(path))

    def subscribe(self, listener: Callable[[], object]) -> None:
        """Call `listener` after every change."""
        self._listeners.append(listener)

    def unsubscribe(self, listener: Callable[[], object]) -> None:
        self._listeners.remove(listener)

    def keep_history(self) -> History:
        """From now on, every change can be undone."""
        self.history = self.history or History(self._announce)
        return self.history

    def snapshot(self) -> Project:
        """A cheap copy that later changes do not touch, for another thread to read. It shares the video."""
        frozen = copy.copy(self)
        frozen.objects = [replace(item, states=dict(item.states)) for item in self.objects]
        frozen.settings, frozen.history, frozen._listeners = copy.deepcopy(self.settings), None, []
        return frozen

    def visible(self, frame: int) -> list[tuple[ProjectObject, State]]:
        """The objects that have a box in a frame, oldest first."""
        return [(item, state) for item in self.objects if (state := item.states.get(frame)) and state.box]

    def add_object(
        self,
        name: str | None = None,
        frame: int = 0,
        *,
        box: Iterable[float] | None = None,
        mask: MaskLike | None = None,
        category: str | None = None,
    ) -> ProjectObject:
        """Add an object from its box or its mask in one frame, which becomes a keyframe."""
        category = self.default_category if category is None else category
        return self.add_objects([(name, category, {frame: self._keyframe(frame, box, mask)})])[0]

    def add_regions(self, labels: NDArray[np.integer], frame: int = 0, category: str = "region") -> list[ProjectObject]:
        """Add one object for each label from 0 up, in order. Negative labels belong to no object."""
        self.video.check_frame(frame)
        masks = region_masks(labels, self.video.shape)
        return self.add_objects((None, category, {frame: State(mask.box, mask, keyframe=True)}) for mask in masks)

    def add_objects(self, entries: Iterable[tuple[str | None, str, Mapping[int, State]]]) -> list[ProjectObject]:
        """Add objects from their names, classes and ready-made states, in one step."""
        added = [
            ProjectObject(
                id,
                f"{category} {id}" if name is None else _checked_text(name, "name"),
                _checked_text(category, "class"),
                object_color(id),
                dict(states),
            )
            for id, (name, category, states) in enumerate(entries, self.last_id + 1)
        ]
        with self._edit("Add object" if len(added) == 1 else "Add objects"):
            self._put(vars(self), "last_id", self.last_id + len(added))
            self._splice(len(self.objects), [], added)
        return added

    def set_keyframe(
        self, item: ProjectObject, frame: int, *, box: Iterable[float] | None = None, mask: MaskLike | None = None
    ) -> None:
        with self._edit(f"Edit {item.name}", [item]):
            self._put(item.states, frame, self._keyframe(frame, box, mask))

    def mark_absent(self, item: ProjectObject, frame: int) -> None:
        """Set a keyframe with no box. A run that meets it leaves the object out until its next keyframe."""
        self.video.check_frame(frame)
        with self._edit(f"Mark {item.name} absent", [item]):
            self._put(item.states, frame, State(None, keyframe=True))

    def clear_frames(self, item: ProjectObject, frames: Iterable[int]) -> None:
        """Forget what is known of an object in some frames, keyframes included."""
        with self._edit(f"Clear {item.name}", [item]):
            for frame in item.states.keys() & set(frames):
                self._put(item.states, frame, None)

    def record(self, frame: int, states: Mapping[ProjectObject, State], run: Hashable = None) -> None:
        """Store what tracking found in one frame. Frames of the same `run` are undone together.

        A keyframe keeps what the user gave, and may only gain a mask. A locked object keeps everything.
        """
        with self._edit("Track", key=run):
            for item, state in states.items():
                known = item.states.get(frame)
                outlines_it = known and state.keyframe and state.box == known.box and not known.packed_mask
                if not item.locked and (outlines_it or not (known and known.keyframe)):
                    self._put(item.states, frame, state)

    def rename(self, item: ProjectObject, name: str) -> None:
        self._describe(item, "Rename", "name", _checked_text(name, "name"))

    def set_category(self, item: ProjectObject, category: str) -> None:
        self._describe(item, "Reclassify", "category", _checked_text(category, "class"))

    def set_color(self, item: ProjectObject, color: Sequence[int]) -> None:
        if len(color) != 3 or any(channel not in range(256) for channel in color):
            raise InputError(f"A colour is three whole numbers from 0 to 255, not {color!r}.")
        self._describe(item, "Recolour", "color", tuple(map(int, color)))

    def set_hidden(self, item: ProjectObject, hidden: bool) -> None:
        self._describe(item, "Hide" if hidden else "Show", "hidden", bool(hidden))

    def set_locked(self, item: ProjectObject, locked: bool) -> None:
        self._describe(item, "Lock" if locked else "Unlock", "locked", bool(locked))

    def calibrate(self, calibration: Calibration) -> None:
        with self._edit("Calibrate"):
            self._put(vars(self), "calibration", calibration)

    def remove_object(self, item: ProjectObject) -> None:
        with self._edit(f"Delete {item.name}", [item]):
            self._splice(self.objects.index(item), [item], [])

    def merge_objects(self, items: Sequence[ProjectObject], merged: Mapping[int, State] | None = None) -> ProjectObject:
        """Make the first object cover all of them in every frame, and remove the others.

        `merged` is their `merged_states`, for a caller who has worked those out on another thread.
        """
        if len(set(items)) < 2:
            raise InputError("Merging needs at least two objects.")
        kept, *others = dict.fromkeys(items)
        with self._edit("Merge objects", items):
            for frame, state in (merged or merged_states([item.states for item in items], self.video.shape)).items():
                self._put(kept.states, frame, state)
            for item in others:
                self._splice(self.objects.index(item), [item], [])
        return kept

    def _describe(self, item: ProjectObject, verb: str, attribute: str, value: object) -> None:
        with self._edit(f"{verb} {item.name}"):
            self._put(vars(item), attribute, value)

    @contextlib.contextmanager
    def _edit(self, title: str, items: Iterable[ProjectObject] = (), key: Hashable = None) -> Iterator[None]:
        for item in items:
            if item.locked:
                raise InputError(f"{item.name} is locked.")
            if item not in self.objects:
                raise InputError(f"{item.name} is not in this project.")
        with self.history.step(title, key) if self.history else contextlib.nullcontext():
            yield
        if not self.history:  # A history announces when the outermost step ends.
            self._announce()

    def _put(self, table: dict[Any, Any], key: Hashable, value: object) -> None:
        """Every change is this or a splice. None removes the key."""
        if value != (before := table.get(key)):
            self._do(partial(_assign, table, key, value), partial(_assign, table, key, before))

    def _splice(self, index: int, old: list[ProjectObject], new: list[ProjectObject]) -> None:
        if old or new:
            put = self.objects.__setitem__
            self._do(
                partial(put, slice(index, index + len(old)), new), partial(put, slice(index, index + len(new)), old)
            )

    def _do(self, apply: Callable[[], object], revert: Callable[[], object]) -> None:
        apply()
        if self.history:
            self.history.note(apply, revert)

    def _keyframe(self, frame: int, box: Iterable[float] | None, mask: MaskLike | None) -> State:
        self.video.check_frame(frame)
        return State.given(self.video.shape, box, mask)

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()


def _assign(table: dict[Any, Any], key: Hashable, value: object) -> None:
    if value is None:
        del table[key]
    else:
        table[key] = value


def _checked_text(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"An object needs a {what}.")
    return text
