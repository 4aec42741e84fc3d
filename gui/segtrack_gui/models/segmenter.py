"""Keeps a segmentation of the frame on the screen, and a picture of it, in step with the settings."""

from dataclasses import dataclass
from typing import Any

from segtrack.previews import Preview
from segtrack.segmentation import VIEWS, Segmentation, segment
from segtrack.settings import SegmentSettings
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.scenes import Frame, Scene


@dataclass(frozen=True, eq=False)
class Segmented:
    index: int
    settings: dict[str, Any]
    regions: Segmentation


class Segmenter:
    def __init__(self, document: Document, active: Value[bool]) -> None:
        self.choices = Choices(SegmentSettings, document.remembered)
        self.view = Value(next(iter(VIEWS)))
        self.result: Value[Segmented | None] = Value(None)
        """The last one finished, which stays on the screen while the next is made."""
        self.scene: Value[Scene | None] = Value(None)
        self.worker = document.worker()
        self.painter = document.worker()
        self._playhead = document.playhead
        self._active = active
        self._requested: tuple[int, dict[str, Any]] | None = None
        self._picture: tuple[int, Preview] | None = None
        for event in (self.choices, active, self._playhead.scene, self._playhead.index, self._playhead.playing):
            event.subscribe(self._follow)
        self.view.subscribe(self._paint)
        self.result.subscribe(self._paint)
        self._playhead.scene.subscribe(self._show)

    @property
    def current(self) -> Segmented | None:
        """The result, if it is for this frame and these settings."""
        result = self.result.value
        return result if result and (result.index, result.settings) == self._wanted else None

    def resume(self) -> None:
        """Start again after the user stopped it."""
        if not self.worker.busy:
            self._requested = None
            self._follow()

    @property
    def _wanted(self) -> tuple[int, dict[str, Any]]:
        return self._playhead.scene.value.frame.index, self.choices.values

    def _follow(self) -> None:
        request = self._wanted if self._active.value and self._playhead.settled and not self.current else None
        if request != self._requested:
            self._requested = request
            if request:
                self._segment(self._playhead.scene.value.frame, request[1])
            else:
                self.worker.cancel()

    def _segment(self, frame: Frame, settings: dict[str, Any]) -> None:
        self.worker.submit(
            lambda job: Segmented(frame.index, settings, segment(frame.image, progress=job.progress, **settings)),
            self.result.set,
            title="Segmenting",
        )

    def _paint(self) -> None:
        if result := self.result.value:
            view = self.view.value
            self.painter.submit(lambda _: (result.index, Preview.of_image(result.regions.render(view))), self._painted)

    def _painted(self, picture: tuple[int, Preview]) -> None:
        self._picture = picture
        self._show()

    def _show(self) -> None:
        scene = self._playhead.scene.value
        index, picture = self._picture or (None, None)
        self.scene.set(scene.showing(picture) if picture and index == scene.frame.index else None)
