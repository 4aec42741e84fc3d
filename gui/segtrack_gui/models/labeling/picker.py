"""Turns clicks, scribbles and boxes on a segmentation into the masks of objects."""

from collections.abc import Callable, Sequence
from functools import partial

from segtrack.boxes import Box
from segtrack.prompts import Pixel, Prompt
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.labeling.editing import Edit, Step
from segtrack_gui.models.labeling.segmenter import Segmenter

type Gesture = Callable[[Prompt, Segmentation], Prompt]

SAME_OBJECT = 0.4
"""A box with this IoU is a second try at the selected object. Less would take its neighbours for it."""


class Picker:
    """Gestures are taken at once, and wait for the segmentation if it is not ready."""

    def __init__(self, document: Document) -> None:
        self._editing = document.editing
        self.segmenter = segmenter = Segmenter(document)
        self._awaited = Value(False)
        """A click needs the regions, even if the user has gone on to another tool."""
        segmenter.work_while(self._awaited)
        segmenter.changed.subscribe(self._editing.advance)
        for event in (self._editing.progressed, document.playhead.scene):
            event.subscribe(self._stop_awaiting)

    def mark(self, pixels: Sequence[Pixel], inside: bool, exact: bool) -> None:
        """With `exact`, the regions under the pixels change sides and nothing else does."""
        if inside or self._editing.has_object:
            self._ask("Pick", partial(Prompt.with_regions if exact else Prompt.marked, pixels=pixels, inside=inside))

    def enclose(self, box: Box) -> None:
        if (marked := self._editing.marked_box) and marked.iou(box) < SAME_OBJECT:
            self._editing.document.start_new_object()
        self._ask("Box", partial(Prompt.enclosed, box=box), box)

    def _ask(self, title: str, gesture: Gesture, extent: Box | None = None) -> None:
        segmenter = self.segmenter

        def prepare(index: int) -> Step | None:
            cut = segmenter.current
            return (lambda prompt: gesture(prompt, cut.regions)) if cut and cut.index == index else None

        self._editing.hold_frame()
        segmenter.analysis.resume()
        self._editing.ask(Edit(title, prepare, lambda: bool(segmenter.current or segmenter.busy)), extent)
        self._awaited.set(bool(self._editing.waiting))

    def _stop_awaiting(self) -> None:
        if not self._editing.waiting:
            self._awaited.set(False)
