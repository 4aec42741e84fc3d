"""Frames in any order, from a video file, an image or a folder of images."""

import itertools
import operator
import os
import threading
import weakref
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import Cancelled, FileError, InputError
from segtrack.media.depth import Levels, Pixels, apply_levels, find_levels
from segtrack.media.failures import reading
from segtrack.media.formats import image_format
from segtrack.media.frame_cache import FrameCache
from segtrack.media.sequences import ImageSequence
from segtrack.media.sources import Source
from segtrack.media.workers import Checkpoint, ReadAhead, Worker
lazy from segtrack.media.clips import Clip

# Going backward decodes from a keyframe once for each cacheful of frames, so memory buys speed.
CACHE_BYTES = 256 << 20
BACKWARD_BYTES = 512 << 20
# Frames read ahead smooth over the slow ones.
AHEAD_BYTES, AHEAD_FRAMES = 64 << 20, 32
# How much of a deep sequence is read to find its range. More clips fewer outliers, and delays the first frame.
SAMPLED_PIXELS, SAMPLED_FRAMES = 128_000_000, (3, 1000)


def open_video(path: str | os.PathLike[str]) -> Video:
    """Open a video file, an image with one or more pages, or a folder of frames."""
    return Video(path)


class Video:
    """A sequence of upright frames of one size. Any thread may read it, and every frame is the caller's own array.

    The first frame is there at once. The length, the times and the other frames wait for an index, which is built in
    the background.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._source = _open_source(self.path)
        self.shape = self._source.shape
        """Height and width."""
        self.is_still = self._source.is_still
        """Whether this is a single image."""
        self.shows_raw = self._source.shows_raw
        """Whether every frame is sure to be the same as its `raw` values."""
        self.sources = self._source.files
        """The files that the frames are read from."""
        self._cache = FrameCache(self._source.open_decoder(), CACHE_BYTES)
        self._cache_lock, self._first_lock, self._levels_lock = threading.Lock(), threading.Lock(), threading.Lock()
        self._levels: Levels | None = None
        self._readers: weakref.WeakSet[Worker[None]] = weakref.WeakSet()
        self._closed = False
        weakref.finalize(self, self._source.close, wait=False)

    @property
    def indexed(self) -> bool:
        """Whether the length and the times are known, so that nothing waits for them."""
        return self._source.indexed

    @property
    def times(self) -> NDArray[np.float64]:
        """When each frame is shown, in seconds after the first. They always rise."""
        times = self._source.times().view()
        times.flags.writeable = False
        return times

    @property
    def warning(self) -> str | None:
        """A sentence on what is wrong with the file. Indexing finds most faults, and reading a frame the rest."""
        return self._source.warning

    def __len__(self) -> int:
        return len(self._source.times())

    def __bool__(self) -> bool:
        return True  # Without this, a truth test would wait for the length.

    def __getitem__(self, index: SupportsIndex) -> NDArray[np.uint8]:
        """A frame as it is shown: uint8 RGB or RGBA."""
        return self._leveled(self._read(index, raw=False))

    def raw(self, index: SupportsIndex) -> Pixels:
        """A frame with the file's own depth and values."""
        return self._read(index, raw=True)

    def __iter__(self) -> Iterator[NDArray[np.uint8]]:
        yield self[0]
        yield from self.frames(range(1, len(self)))

    def frames(self, indices: Sequence[int]) -> Generator[NDArray[np.uint8]]:
        """Frames by their rising or falling numbers, decoded ahead on another thread. `video[i]` is not disturbed."""
        for index in (*indices[:1], *indices[-1:]):
            if index < 0:
                raise self._no_frame(index)
            self._checked(index)
        return self._read_ahead(indices)

    def check_frame(self, frame: int) -> None:
        """Refuse a number that a user gave. Every video has a frame 0, so that does not wait for the length."""
        if frame != 0 and frame not in range(len(self)):
            raise InputError(*self._no_frame(frame).args)

    def close(self) -> None:
        self._closed = True
        self._source.close()
        for reader in list(self._readers):
            reader.stop()
        with self._cache_lock:
            self._cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Video({str(self.path)!r})"

    def _checked(self, index: SupportsIndex) -> int:
        self._check_open()
        number = operator.index(index)
        if number == 0:  # Every video has one, and the length may not be known yet.
            return 0
        if not -len(self) <= number < len(self):
            raise self._no_frame(number)
        return number % len(self)

    def _no_frame(self, index: int) -> IndexError:
        return IndexError(f"There is no frame {index}: {self.path.name} has frames 0 to {len(self) - 1}.")

    def _check_open(self) -> None:
        if self._closed:
            raise Cancelled("The video was closed.")

    def _read(self, index: SupportsIndex, raw: bool) -> Pixels:
        number = self._checked(index)
        # Converting is locked too, since FFmpeg changes a frame's tags meanwhile.
        with self._cache_lock if number else self._first_lock, reading(self.path):
            self._check_open()
            picture = self._cache.get(number, self._check_open) if number else self._source.first
            return picture.raw() if raw else picture.shown()

    def _read_ahead(self, indices: Sequence[int]) -> Generator[NDArray[np.uint8]]:
        def produce(checkpoint: Checkpoint) -> Generator[NDArray[np.uint8]]:
            is_falling = len(indices) > 1 and indices[1] < indices[0]
            with closing(FrameCache(self._source.open_decoder(), BACKWARD_BYTES * is_falling)) as cache:
                for index in indices:
                    with reading(self.path):
                        frame = self._leveled(cache.get(index, checkpoint).shown()) if index else self[0]
                    yield frame

        self._check_open()
        depth = min(AHEAD_FRAMES, 1 + AHEAD_BYTES // (3 * self.shape[0] * self.shape[1]))
        ahead = ReadAhead(produce, depth)
        self._readers.add(ahead.worker)
        try:
            yield from itertools.islice(ahead, len(indices))
        finally:
            ahead.worker.stop(wait=False)  # The garbage collector may get here on a thread that holds a lock.

    def _leveled(self, pixels: Pixels) -> NDArray[np.uint8]:
        if pixels.dtype == np.uint8:
            return pixels
        with self._levels_lock:
            if self._levels is None:
                count = int(np.clip(SAMPLED_PIXELS // (self.shape[0] * self.shape[1]), *SAMPLED_FRAMES))
                indices = np.unique(np.linspace(0, len(self) - 1, count).round().astype(int)).tolist()
                self._levels = find_levels(self._deep_frames(indices, pixels))
        return apply_levels(pixels, self._levels)

    def _deep_frames(self, indices: list[int], known: Pixels) -> Iterator[Pixels]:
        """Those of the frames that are deep and readable, or else the known one."""
        found = False
        with closing(FrameCache(self._source.open_decoder(), 0)) as cache:
            for index in indices:
                with suppress(FileError):  # It is reported when that frame is asked for.
                    pixels = cache.get(index, self._check_open).raw() if index else self.raw(0)
                    if pixels.dtype != np.uint8:
                        found = True
                        yield pixels
        if not found:
            yield known


def _open_source(path: Path) -> Source:
    with reading(path):
        is_images = path.is_dir() or image_format(path)
    if is_images:
        return ImageSequence(path)
    return Clip(path)
