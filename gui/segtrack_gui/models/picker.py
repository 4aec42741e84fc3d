"""Turns clicks and boxes on a segmentation into the masks of objects."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.project import ProjectObject
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.segmenter import Segmenter

Pixel = tuple[int, int]


@dataclass(frozen=True)
class Prompt:
    """What the user said about one object in one frame."""

    clicks: tuple[tuple[Pixel, bool], ...] = ()
    """Oldest first, each with whether it is inside."""
    box: Box | None = None


@dataclass(eq=False)
class Pick:
    item: ProjectObject | None
    """None until the first mask has made the object."""
    index: int
    prompt: Prompt = field(default_factory=Prompt)
    applied: Prompt = field(default_factory=Prompt)
    """The prompt that the object's mask came from."""


class Picker:
    """Clicks are taken at once, and wait here for the segmentation if it is not ready."""

    def __init__(self, document: Document, segmenter: Segmenter) -> None:
        self._document = document
        self._segmenter = segmenter
        self._worker = document.worker()
        self._picks: list[Pick] = []
        self._draft: Pick | None = None
        """The new object that clicks go to while its first mask is being made."""
        segmenter.worker.changed.subscribe(self._select)
        document.changed.subscribe(self._forget_deleted)
        document.selected.subscribe(self._drop_draft)

    def click(self, pixel: Pixel, inside: bool) -> None:
        if inside or self._document.selected.value or self._draft:
            pick = self._target()
            self._ask(pick, replace(pick.prompt, clicks=(*pick.prompt.clicks, (pixel, inside))))

    def enclose(self, box: Box) -> None:
        pick = self._target()
        self._ask(pick, replace(pick.prompt, box=box))

    def _target(self) -> Pick:
        self._document.playhead.pause()
        item, index = self._document.selected.value, self._document.playhead.scene.value.frame.index
        for pick in self._picks:
            if pick.index == index and (pick.item is item if item else pick is self._draft):
                return pick
        pick = Pick(item, index)
        self._picks.append(pick)
        self._draft = None if item else pick
        return pick

    def _ask(self, pick: Pick, prompt: Prompt) -> None:
        pick.prompt = prompt
        self._segmenter.resume()
        self._select()

    def _select(self) -> None:
        result = self._segmenter.current
        waiting = [
            pick for pick in self._picks if result and pick.index == result.index and pick.prompt != pick.applied
        ]
        if result and waiting:
            pick, prompt = waiting[0], waiting[0].prompt
            self._worker.submit(lambda _: _mask(result.regions, prompt), lambda mask: self._apply(pick, prompt, mask))

    def _apply(self, pick: Pick, prompt: Prompt, mask: NDArray[np.bool_] | None) -> None:
        project = self._document.project
        if pick in self._picks and pick.prompt == prompt:
            if mask is None:
                self._emptied(pick)
            elif pick.item:
                pick.applied = prompt
                project.set_keyframe(pick.item, pick.index, mask=mask)
            else:
                pick.applied = prompt
                pick.item = project.add_object(frame=pick.index, mask=mask)
                if pick is self._draft:
                    self._document.selected.set(pick.item)
        self._select()

    def _emptied(self, pick: Pick) -> None:
        pick.prompt = pick.applied
        if pick.item and pick.applied != Prompt() and set(pick.item.states) == {pick.index}:
            self._document.project.remove_object(pick.item)
        else:
            self._document.tell(Notice("That selects no pixels, so nothing was changed."))

    def _drop_draft(self) -> None:
        self._draft = None

    def _forget_deleted(self) -> None:
        self._picks = [pick for pick in self._picks if not pick.item or pick.item in self._document.project.objects]


def _mask(regions: Segmentation, prompt: Prompt) -> NDArray[np.bool_] | None:
    sides = dict(prompt.clicks)
    mask = _selected(regions, sides, prompt.box)
    if any(mask[y, x] != inside for (x, y), inside in sides.items()):
        # The user has had second thoughts about a region, and the later click counts.
        latest = {regions.labels[y, x]: ((x, y), inside) for (x, y), inside in prompt.clicks}
        mask = _selected(regions, dict(latest.values()), prompt.box)
    return mask if mask.any() else None


def _selected(regions: Segmentation, sides: dict[Pixel, bool], box: Box | None) -> NDArray[np.bool_]:
    inside, outside = ([pixel for pixel in sides if sides[pixel] == side] for side in (True, False))
    return regions.select(inside=inside, outside=outside, box=box)
