"""The table of measurements, and its links to the picture."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from numpy.typing import NDArray

from segtrack.measured_tables import MeasuredTable, ObjectTable, RegionTable
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.labeling.segmenter import Segmenter
from segtrack_gui.models.scenes import Highlight

SUBJECTS = {"regions": "Regions", "objects": "Objects"}


class Tabulator:
    def __init__(self, document: Document, segmenter: Segmenter, active: Value[bool]) -> None:
        self.shown = document.remembered.value("table", False)
        self.subject = document.remembered.value("table subject", "regions")
        self.table: Value[MeasuredTable | None] = Value(None)
        self.pointed: Value[int | None] = Value(None)
        """The row of what is under the pointer."""
        self.chosen: Value[int | None] = Value(None)
        self.highlight: Value[Highlight | None] = Value(None)
        """Of the chosen row."""
        self._document, self._segmenter, self._active = document, segmenter, active
        self._worker, self._finder = document.worker(), document.worker(interrupts=False)
        self._outliner = document.worker()
        self._values = lru_cache(1)(document.project.video.raw)
        self._source: object = None
        for event in (self.shown, self.subject, active, segmenter.changed, document.changed, document.playhead.playing):
            event.subscribe(self._follow)
        document.viewport.pointer.subscribe(self._point)
        document.selected.subscribe(self._choose_selected)

    def choose(self, row: int | None) -> None:
        """Outline a row in the picture, and bring it into sight."""
        table = self.table.value
        if isinstance(table, ObjectTable) and row is not None and table.items[row] in self._document.project.objects:
            self._document.selected.set(table.items[row])
        self.chosen.set(row)
        if table is not None and row is not None:
            self._outliner.submit(lambda _: Highlight.of(table.mask(row)), self._outlined)
        else:
            self._outliner.cancel()
            self.highlight.set(None)

    def _outlined(self, highlight: Highlight | None) -> None:
        self.highlight.set(highlight)
        if highlight:
            self._document.viewport.reveal(highlight.box.center)

    def _follow(self) -> None:
        playhead, cut = self._document.playhead, self._segmenter.current
        index = playhead.scene.value.frame.index
        source: object = None
        measure: Callable[[NDArray[Any]], MeasuredTable] | None = None
        if self.shown.value and self._active.value and playhead.settled:
            if self.subject.value == "objects":
                visible = self._document.project.visible(index)
                masks = [(item, state.packed_mask) for item, state in visible if state.packed_mask]
                source, measure = (index, self._document.revision), partial(ObjectTable, masks)
            elif cut:
                source, measure = cut.regions, partial(RegionTable, cut.regions)
        if source != self._source:
            self._source = source
            if measure:
                self._worker.submit(lambda _: measure(self._values(index)), self._measured)
            else:
                self._worker.cancel()
                self._measured(None)

    def _measured(self, table: MeasuredTable | None) -> None:
        self._finder.cancel()
        self.pointed.set(None)
        self.choose(None)
        self.table.set(table)
        self._choose_selected()

    def _choose_selected(self) -> None:
        table, item = self.table.value, self._document.selected.value
        if isinstance(table, ObjectTable):
            self.highlight.set(None)
            self.chosen.set(table.items.index(item) if item in table.items else None)

    def _point(self) -> None:
        table, pixel = self.table.value, self._document.viewport.pointed_pixel
        if table is not None and pixel:
            self._finder.submit(lambda _: table.row_at(pixel), self.pointed.set)
        elif table is not None:
            self._finder.cancel()
            self.pointed.set(None)
