"""Which frame is shown, which frames are being worked on, and playback."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager

from segtrack.project import Project
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.jobs import Job, Worker
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.scenes import Frame, Scene


class Playhead:
    def __init__(
        self, project: Project, first: Scene, decoder: Worker, indexer: Worker, notice: Value[Notice | None]
    ) -> None:
        self.index = Value(0)
        """The frame that was asked for."""
        self.scene = Value(first)
        """The frame that is on the screen, which may lag behind `index`."""
        self.times: Value[list[float]] = Value([0.0])
        """Of every frame, in seconds. Only the first is known until the video has been indexed."""
        self.playing = Value(False)
        self.speed = Value(1.0)
        """Of playback, where 1 is the file's own pace."""
        self.limits: Value[tuple[int | None, int | None]] = Value((None, None))
        """The in point and the out point."""
        self.taken_over = Event()
        """The user moved the playhead, so whatever else was moving it should stop."""
        self._project = project
        self._decoder = decoder
        self._notice = notice
        self._given: Frame | None = None
        self._held = False
        self._clock_zero = 0.0
        self.speed.subscribe(self._set_clock)
        indexer.submit(lambda _: [float(seconds) for seconds in project.video.times], self._indexed)

    @property
    def last(self) -> int:
        return len(self.times.value) - 1

    @property
    def span(self) -> range:
        """The frames from the in point to the out point, which are tracked, plotted and played."""
        first, last = self.limits.value
        return range(first or 0, (self.last if last is None else last) + 1)

    @property
    def settled(self) -> bool:
        """Whether the frame on the screen is there to stay."""
        return not self.playing.value and self.scene.value.frame.index == self.index.value

    def seek(self, index: int) -> None:
        self.taken_over.announce()
        self._go(index)
        self.playing.set(False)

    def step(self, frames: int) -> None:
        self.seek(self.index.value + frames)

    def set_in(self, index: int) -> None:
        """An out point that is not after it gives way."""
        index, last = min(index, self.last), self.limits.value[1]
        self.limits.set((index if index > 0 else None, last if last is not None and last > index else None))

    def set_out(self, index: int) -> None:
        index, first = max(index, 0), self.limits.value[0]
        self.limits.set((first if first is not None and first < index else None, index if index < self.last else None))

    def toggle_playing(self) -> None:
        if self.playing.value:
            self.pause()
        elif self.last > 0:
            self.seek(self.index.value if self.index.value < self.span[-1] else self.span[0])
            self._set_clock()
            self.playing.set(True)

    def pause(self) -> None:
        """Stay on the frame that the user sees."""
        if self.playing.value:
            self.seek(self.scene.value.frame.index)

    def tick(self) -> None:
        """Call this often while playing. Frames are skipped rather than shown late."""
        if self.playing.value:
            due = bisect_right(self.times.value, (time.monotonic() - self._clock_zero) * self.speed.value) - 1
            self._go(min(max(due, self.index.value), self.span[-1]))
            self.playing.set(self.index.value < self.span[-1])

    @contextmanager
    def presenting(self, frame: Frame) -> Iterator[None]:
        """Go to a frame that is already decoded, and draw it once, after the changes made within."""
        self._given, self._held = frame, True
        try:
            self.index.set(frame.index)
            yield
        finally:
            self._held = False
            self.refresh()

    def refresh(self) -> None:
        if self._held:
            return
        index, last, video = self.index.value, self.scene.value, self._project.video
        visible = self._project.visible(index)
        decoded = next((frame for frame in (self._given, last.frame) if frame and frame.index == index), None)

        def compose(_: Job) -> Scene:
            return Scene.compose(decoded or Frame(index, video[index]), visible, last)

        self._decoder.submit(compose, self.scene.set, failed=self._unreadable)

    def _set_clock(self) -> None:
        self._clock_zero = time.monotonic() - self.times.value[self.index.value] / self.speed.value

    def _go(self, index: int) -> None:
        index = min(max(index, 0), self.last)
        if index != self.index.value:
            self._given = None
            self.index.set(index)
            self.refresh()

    def _indexed(self, times: list[float]) -> None:
        self.times.set(times)
        if warning := self._project.video.warning:
            self._notice.set(Notice(warning))

    def _unreadable(self, error: Exception) -> None:
        self._notice.set(Notice.of_error(error))
        self.seek(self.scene.value.frame.index)
