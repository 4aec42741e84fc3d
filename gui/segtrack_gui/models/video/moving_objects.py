"""Finds what moves in the frame on the screen, and offers it as objects."""

from functools import partial
from typing import Any

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.motion import find_moving_objects
from segtrack.motion.patches import share_inside
from segtrack.settings import MotionSettings
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Highlight
from segtrack_gui.models.viewport import Point

MOST_OFFERED = 30
"""The largest ones. More than this are usually noise, or a camera that moves."""
TAKEN_SHARE = 0.5
"""What lies this far inside the box of an object is not offered again."""


class MovingObjects:
    def __init__(self, document: Document) -> None:
        self.choices = Choices(MotionSettings, document.remembered)
        self.open = Value(False)
        """From the start of a search until the user has taken or dismissed what it found."""
        self.offered: Value[dict[PackedMask, Highlight]] = Value({})
        self.worker = document.worker()
        self._document, self._editing = document, document.editing
        self._index = 0
        self.choices.subscribe(lambda: self.find() if self.open.value else None)
        document.playhead.index.subscribe(self.dismiss)

    def find(self) -> None:
        self._index = index = self._editing.hold_frame()
        taken = [state.box for _, state in self._document.project.visible(index) if state.box]
        self.offered.set({})
        search = partial(self._search, index, taken, self.choices.values)
        self.worker.submit(search, self.offered.set, title="Finding moving objects")
        self.open.set(True)

    def accept_at(self, point: Point) -> None:
        """The smallest one whose box holds the point."""
        under = [mask for mask in self.offered.value if mask.box.intersection(Box(*point, 1, 1))]
        self._accept(under[-1:])

    def accept_all(self) -> None:
        self._accept(list(self.offered.value))

    def dismiss(self) -> None:
        if self.open.value:
            self.worker.cancel()
            self.offered.set({})
            self.open.set(False)

    def _accept(self, masks: list[PackedMask]) -> None:
        if not masks:
            return
        with self._document.changing("Add moving objects"):
            added = [self._document.project.add_object(frame=self._index, mask=mask) for mask in masks]
        self._document.selected.set(added[-1])
        self.offered.set({mask: outline for mask, outline in self.offered.value.items() if mask not in masks})
        if not self.offered.value:
            self.dismiss()

    def _search(self, index: int, taken: list[Box], settings: dict[str, Any], job: Job) -> dict[PackedMask, Highlight]:
        found = find_moving_objects(self._document.project.video, index, progress=job.progress, **settings).objects
        new = [mask for mask in found if all(share_inside(mask.box, box) < TAKEN_SHARE for box in taken)]
        return {mask: outline for mask in new[:MOST_OFFERED] if (outline := Highlight.of(mask))}
