"""Keeps one result for the frame on the screen in step with the frame and with what is asked of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from segtrack.previews import Preview
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Frame, Scene

type Request = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Analyzed[Outcome]:
    index: int
    request: Request
    outcome: Outcome


class FrameAnalysis[Outcome]:
    def __init__(
        self,
        document: Document,
        active: Value[bool],
        title: str,
        request: Callable[[], Request],
        work: Callable[[Frame, Request, Job], Outcome],
        *changes: Event,
    ) -> None:
        """`request` is read again after each of `changes`. `work` runs on a job's thread."""
        self.result: Value[Analyzed[Outcome] | None] = Value(None)
        """The last one finished, which stays on the screen while the next is made."""
        self.scene: Value[Scene | None] = Value(None)
        """The picture given to `show`, for as long as its frame is on the screen."""
        self.worker = document.worker()
        self.failed: Callable[[Exception], object] = document.jobs.report
        self._playhead = playhead = document.playhead
        self._active, self._title, self._request, self._work = active, title, request, work
        self._requested: tuple[int, Request] | None = None
        self._picture: tuple[int, Preview] | None = None
        for event in (*changes, active, playhead.scene, playhead.index, playhead.playing):
            event.subscribe(self._follow)
        playhead.scene.subscribe(self._compose)

    @property
    def current(self) -> Analyzed[Outcome] | None:
        """The result, if it is for this frame and this request."""
        result = self.result.value
        return result if result and (result.index, result.request) == self._wanted else None

    def resume(self) -> None:
        """Start again after the user stopped it."""
        if not self.worker.busy:
            self._requested = None
            self._follow()

    def show(self, index: int, picture: Preview) -> None:
        self._picture = index, picture
        self._compose()

    @property
    def _wanted(self) -> tuple[int, Request]:
        return self._playhead.scene.value.frame.index, self._request()

    def _follow(self) -> None:
        wanted = self._wanted if self._active.value and self._playhead.settled and not self.current else None
        if wanted == self._requested:
            return
        self._requested = wanted
        if wanted is None:
            self.worker.cancel()
            return
        frame, request = self._playhead.scene.value.frame, wanted[1]
        self.worker.submit(
            lambda job: Analyzed(frame.index, request, self._work(frame, request, job)),
            self.result.set,
            failed=self.failed,
            title=self._title,
        )

    def _compose(self) -> None:
        scene = self._playhead.scene.value
        index, picture = self._picture or (None, None)
        self.scene.set(scene.showing(picture) if picture and index == scene.frame.index else None)
