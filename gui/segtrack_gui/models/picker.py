"""Turns clicks, scribbles and boxes on a segmentation into the masks of objects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from segtrack.boxes import Box
from segtrack.project import ProjectObject
from segtrack.regions.prompts import Pixel, Prompt
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.segmenter import Segmenter

Gesture = Callable[[Prompt, Segmentation], Prompt]


@dataclass(eq=False)
class Pick:
    """The work on one object in one frame."""

    item: ProjectObject | None
    """None until the first mask has made the object."""
    index: int
    prompt: Prompt = field(default_factory=Prompt)
    waiting: list[Gesture] = field(default_factory=list)


class Picker:
    """Gestures are taken at once, wait here for the segmentation if it is not ready, and are applied in order."""

    def __init__(self, document: Document, segmenter: Segmenter) -> None:
        self._document = document
        self._segmenter = segmenter
        self._worker = document.worker()
        self._picks: list[Pick] = []
        self._draft: Pick | None = None
        """The new object that clicks go to while its first mask is being made."""
        segmenter.changed.subscribe(self._advance)
        document.changed.subscribe(self._forget_deleted)
        document.selected.subscribe(self._drop_draft)

    def mark(self, pixels: Sequence[Pixel], inside: bool, exact: bool) -> None:
        """With `exact`, the regions under the pixels change sides and nothing else does."""
        if inside or self._document.selected.value or self._draft:
            self._ask(partial(Prompt.with_regions if exact else Prompt.marked, pixels=pixels, inside=inside))

    def enclose(self, box: Box) -> None:
        self._ask(partial(Prompt.enclosed, box=box))

    def _ask(self, gesture: Gesture) -> None:
        self._target().waiting.append(gesture)
        self._segmenter.analysis.resume()
        self._advance()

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

    def _advance(self) -> None:
        cut = self._segmenter.current
        if not cut or self._worker.busy:
            return
        if pick := next((pick for pick in self._picks if pick.waiting and pick.index == cut.index), None):
            gesture, prompt = pick.waiting.pop(0), _standing_prompt(pick)
            self._worker.submit(lambda _: gesture(prompt, cut.regions), partial(self._apply, pick), failed=self._failed)

    def _apply(self, pick: Pick, prompt: Prompt) -> None:
        project = self._document.project
        if pick in self._picks:
            if prompt.mask is None:
                self._emptied(pick)
            elif pick.item:
                pick.prompt = prompt
                project.set_keyframe(pick.item, pick.index, mask=prompt.mask)
            else:
                pick.prompt = prompt
                pick.item = project.add_object(frame=pick.index, mask=prompt.mask)
                if pick is self._draft:
                    self._document.selected.set(pick.item)
        self._advance()

    def _failed(self, error: Exception) -> None:
        self._document.jobs.report(error)
        self._advance()

    def _emptied(self, pick: Pick) -> None:
        if pick.item and pick.prompt.mask and set(pick.item.states) == {pick.index}:
            self._document.project.remove_object(pick.item)
        else:
            self._document.tell(Notice("That selects no pixels, so nothing was changed."))

    def _drop_draft(self) -> None:
        self._draft = None

    def _forget_deleted(self) -> None:
        self._picks = [pick for pick in self._picks if not pick.item or pick.item in self._document.project.objects]


def _standing_prompt(pick: Pick) -> Prompt:
    """If the object's state came from elsewhere, such as tracking, the next gesture corrects that."""
    state = pick.item.states.get(pick.index) if pick.item else None
    if state is None:
        return Prompt()
    if state.packed_mask is None:
        return Prompt(box=state.box)
    return pick.prompt if state.packed_mask == pick.prompt.mask else Prompt.of_mask(state.packed_mask)
