"""Handing a video's frames to several formats at once, so that each is decoded once and written while others are."""

import contextlib
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import Cancelled, FileError, SegtrackError
from segtrack.exporters.jobs import EachFrame, Writing
from segtrack.exporters.picture_files import jpeg_bytes
from segtrack.media import Video
from segtrack.settings import Progress

type Picture = NDArray[np.uint8]

_WAITING_BYTES = 64 << 20  # Of pictures that wait to be written. More keeps more cores busy on large frames.


class _Writer:
    """One format, and the frames that it still lacks. It holds on to an error, so that the other formats go on."""

    def __init__(self, writing: Writing, count: int) -> None:
        self._writing, self.results = writing, list[Any]([None] * count)
        self.error: Exception | None = None
        self.unworked, self.unsaved = set[int](), set[int]()
        with self.attempt(), contextlib.suppress(StopIteration):
            self.step: EachFrame = next(writing)
            self.unworked, self.unsaved = set(range(count)), set(range(len(self.step.pictures)))

    def lacks_picture(self, frame: int) -> bool:
        return frame in self.unsaved or (frame in self.unworked and self.step.needs_picture(frame))

    def can_work(self, frame: int, has_picture: bool) -> bool:
        if frame not in self.unworked or (self.step.in_order and frame != len(self.results) - len(self.unworked)):
            return False
        return has_picture or not self.step.needs_picture(frame)

    def finish(self) -> None:
        """An error is raised inside the format, which so removes its drafts and names the cause."""
        with contextlib.suppress(StopIteration):
            if self.error:
                self._writing.throw(self.error)
            self._writing.send(self.results)

    @contextlib.contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.error = self.error or error


class Feed:
    """Call `add` with whatever frames are at hand, and then `finish`. Leaving it unfinished discards what was written.

    It has threads of its own, so tracking never queues behind writing. They only ever get work that is ready.
    """

    def __init__(self, video: Video, writings: Iterable[Writing], late: Iterable[Writing] = ()) -> None:
        """The `late` formats start only with `finish`."""
        self._video, self._unstarted, self._late, self._writers = video, list(writings), list(late), list[_Writer]()
        cores = os.process_cpu_count() or 1
        self._depth = min(4 * cores, 2 + _WAITING_BYTES // (3 * video.shape[0] * video.shape[1]))
        self._pool = ThreadPoolExecutor(cores, "segtrack-export")
        self._running = deque[tuple[Future[None], int, list[_Writer]]]()
        self._open = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._open:
            self._pool.shutdown(cancel_futures=True)

    def add(self, frame: int, picture: Picture, settled: Sequence[int]) -> None:
        """Offer a frame's picture, and name the frames whose states are now final. Waits if writing falls behind."""
        self._start()
        for other in settled:
            if other != frame:
                self._submit(other, None)
        self._submit(frame, picture, frame in settled)
        if not self._sound() and not self._late:  # Such as on a full disk. To go on would be in vain.
            self._finish_all()

    def finish(self, progress: Progress | None) -> None:
        """Write all that is missing. If any failed, raise the first error at the end."""
        self._unstarted += self._late
        self._start()
        writers = self._sound()
        frames = sorted({frame for writer in writers for frame in writer.unworked | writer.unsaved})
        unseen = {frame for frame in frames if any(writer.lacks_picture(frame) for writer in writers)}
        with contextlib.closing(self._video.frames(sorted(unseen))) as pictures:
            for done, frame in enumerate(frames):
                try:
                    picture = next(pictures, None) if frame in unseen else None
                except FileError as error:
                    picture = None
                    for writer in writers:
                        if any(map(writer.lacks_picture, frames[done:])):
                            writer.error = writer.error or error
                self._submit(frame, picture)
                if progress:
                    progress(done / len(frames))
        self._collect(0)
        if progress and frames:
            progress(1)
        self._finish_all()

    def _start(self) -> None:
        """Not before the first frame, so that work which is refused leaves no folder behind."""
        while self._unstarted:
            writing = self._open.enter_context(contextlib.closing(self._unstarted.pop(0)))
            self._writers.append(_Writer(writing, len(self._video)))

    def _sound(self) -> list[_Writer]:
        return [writer for writer in self._writers if not writer.error]

    def _submit(self, frame: int, picture: Picture | None, is_settled: bool = True) -> None:
        saving = [writer for writer in self._sound() if picture is not None and frame in writer.unsaved]
        working = [writer for writer in self._sound() if is_settled and writer.can_work(frame, picture is not None)]
        for writer in saving:
            writer.unsaved.remove(frame)
        for writer in working:
            writer.unworked.remove(frame)
        if saving or working:
            self._running.append((self._pool.submit(_write_frame, frame, picture, saving, working), frame, working))
            self._collect(self._depth)

    def _collect(self, most_running: int) -> None:
        while self._running and (len(self._running) > most_running or self._running[0][0].done()):
            future, frame, working = self._running.popleft()
            future.result()
            for writer in working:
                if writer.step.in_order and not writer.error:
                    with writer.attempt():
                        writer.step.in_order(writer.results[frame])
                    writer.results[frame] = None

    def _finish_all(self) -> None:
        self._collect(0)
        for writer in self._writers:
            try:
                writer.finish()
            except Cancelled:
                raise
            except SegtrackError as error:
                writer.error = error
        for writer in self._writers:
            if writer.error:
                raise writer.error


def _write_frame(frame: int, picture: Picture | None, saving: list[_Writer], working: list[_Writer]) -> None:
    encoded = None
    for writer in saving:
        with writer.attempt():
            assert picture is not None
            encoded = encoded or jpeg_bytes(picture)
            writer.step.pictures[frame].write_bytes(encoded)
    for writer in working:
        with writer.attempt():
            step = writer.step
            writer.results[frame] = step.work(frame, picture) if step.needs_picture(frame) else step.work(frame)
