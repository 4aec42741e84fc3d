"""Outlines the region under the pointer."""

from segtrack.masks import PackedMask
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.labeling.segmenter import Segmenter
from segtrack_gui.models.scenes import Highlight


class Hover:
    def __init__(self, document: Document, segmenter: Segmenter, enabled: Value[bool]) -> None:
        self.highlight: Value[Highlight | None] = Value(None)
        self._viewport, self._segmenter, self._enabled = document.viewport, segmenter, enabled
        self._worker = document.worker(interrupts=False)
        self._wanted: tuple[Segmentation, int] | None = None
        for event in (self._viewport.pointer, segmenter.changed, enabled):
            event.subscribe(self._follow)

    def _follow(self) -> None:
        cut, pixel = self._segmenter.current, self._viewport.pointed_pixel
        wanted = (cut.regions, int(cut.regions.labels[pixel[::-1]])) if cut and pixel and self._enabled.value else None
        if wanted == self._wanted:
            return
        self._wanted = wanted
        if wanted and wanted[1] >= 0:
            regions, label = wanted
            self._worker.submit(lambda _: Highlight.of(PackedMask.pack(regions.labels == label)), self.highlight.set)
        else:
            self._worker.cancel()
            self.highlight.set(None)
