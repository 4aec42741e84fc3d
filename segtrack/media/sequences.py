"""The pages of an image file, or the images in a folder, as the frames of a video."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import FileError
from segtrack.media.depth import Pixels, to_rgb8
from segtrack.media.failures import reading
from segtrack.media.folder_pages import FolderPages, frame_files
from segtrack.media.images import open_pages
from segtrack.media.pages import Pages
from segtrack.media.sources import DEFAULT_FRAME_RATE, truncation_warning
from segtrack.media.workers import Checkpoint, Worker


class PagePicture(NamedTuple):
    pixels: Pixels

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes

    def raw(self) -> Pixels:
        return self.pixels.copy()

    def shown(self) -> Pixels:
        return to_rgb8(self.pixels) if self.pixels.ndim == 2 and self.pixels.dtype == np.uint8 else self.raw()


class ImageSequence:
    shows_raw = False  # Each page has a depth of its own.

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning: str | None = None
        with reading(path):
            self.files = frame_files(path) if path.is_dir() else [path]
            # Absolute, since the program may change its working folder before a frame is read.
            self._open: Callable[[], Pages] = (
                partial(FolderPages, [file.absolute() for file in self.files])
                if path.is_dir()
                else partial(open_pages, path.absolute())
            )
            with closing(self._open() if path.is_dir() else open_pages(path)) as pages:
                self.first = PagePicture(pages.read(0))
                self.is_still = not pages.several
        self.shape: tuple[int, int] = self.first.pixels.shape[:2]
        self._times = None if self.is_still else Worker(self._survey)

    @property
    def indexed(self) -> bool:
        return self._times is None or self._times.done

    def times(self) -> NDArray[np.float64]:
        return self._times.result() if self._times else np.zeros(1)

    def open_decoder(self) -> PageDecoder:
        return PageDecoder(self, self._open)

    def close(self, wait: bool = True) -> None:
        if self._times:
            self._times.stop(wait)

    def fitted(self, pixels: Pixels) -> PagePicture:
        """A frame at the size of the first: scaled to fit, and padded on the right or below."""
        if pixels.shape[:2] == self.shape:
            return PagePicture(pixels)
        self._note_sizes()
        scale = min(np.divide(self.shape, pixels.shape[:2]))
        # The nearest pixels, so that every value is one that the file holds.
        ys, xs = (((np.arange(max(1, round(side * scale))) + 0.5) / scale).astype(int) for side in pixels.shape[:2])
        canvas = np.zeros(self.shape + pixels.shape[2:], pixels.dtype)
        canvas[: len(ys), : len(xs)] = pixels.take(ys, 0, mode="clip").take(xs, 1, mode="clip")
        return PagePicture(canvas)

    def _note_sizes(self) -> None:
        self.warning = self.warning or (
            f"The frames of {self.path.name} differ in size, "
            f"so all are scaled to fit the first ({self.shape[1]} x {self.shape[0]})."
        )

    def _survey(self, checkpoint: Checkpoint) -> NDArray[np.float64]:
        durations = []
        try:
            with reading(self.path), closing(self._open()) as pages:
                for page in pages.survey():
                    checkpoint()
                    durations.append(page.seconds or 1 / DEFAULT_FRAME_RATE)
                    if page.shape not in (None, self.shape):
                        self._note_sizes()
        except FileError:
            self.warning = truncation_warning(self.path, max(1, len(durations)))
        # Rounded, so that sums of delays come out as the times that they stand for.
        return np.cumsum([0.0, *durations[:-1]]).round(9)


class PageDecoder:
    def __init__(self, sequence: ImageSequence, open_pages: Callable[[], Pages]) -> None:
        self._sequence, self._open_pages = sequence, open_pages
        self._pages: Pages | None = None
        self._next = 1

    def decode_to(self, index: int) -> Iterator[tuple[int, PagePicture]]:
        with reading(self._sequence.path):
            pages = self._pages = self._pages or self._open_pages()
        start = index if not pages.cumulative else self._next if self._next <= index else 1
        for passed in range(start, index + 1):
            with reading(self._sequence.path):
                picture = self._sequence.fitted(pages.read(passed))
            self._next = passed + 1
            yield passed, picture

    def close(self) -> None:
        if self._pages:
            self._pages.close()
