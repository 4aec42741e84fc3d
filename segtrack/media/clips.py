"""Exact frames from a video file, in any order."""

import itertools
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType
from numpy.typing import NDArray

from segtrack.media.clip_index import ClipIndex, build_index
from segtrack.media.clip_pictures import ClipPicture, Presentation
from segtrack.media.containers import Container
from segtrack.media.failures import DAMAGED, reading, unreadable
from segtrack.media.formats import check_size
from segtrack.media.sources import truncation_warning
from segtrack.media.truncation import is_cut_short
from segtrack.media.workers import Checkpoint, Worker

# Decoding on through this many frames to a keyframe costs about as much as seeking to it.
SEEK_COST_FRAMES = 4


class Clip:
    is_still = False

    def __init__(self, path: Path) -> None:
        self.path, self.files = path.absolute(), [path]
        self.warning: str | None = None
        with reading(path), closing(Container(path)) as container:
            first = next(container.frames(), None)
            if first is None:
                raise unreadable(path, DAMAGED)
            self.presentation = Presentation(first, container.stream.sample_aspect_ratio)
        self.shape, self.shows_raw = self.presentation.shape, self.presentation.shows_raw
        check_size(path, self.shape[1], self.shape[0])
        self.first = ClipPicture(first, self.presentation)
        self.index = Worker(self._build_index)

    @property
    def indexed(self) -> bool:
        return self.index.done

    def times(self) -> NDArray[np.float64]:
        return self.index.result().times

    def open_decoder(self) -> ClipDecoder:
        return ClipDecoder(self)

    def close(self, wait: bool = True) -> None:
        self.index.stop(wait)

    def _build_index(self, checkpoint: Checkpoint) -> ClipIndex:
        with reading(self.path), closing(Container(self.path)) as container:
            is_cut = is_cut_short(self.path)
            index = build_index(container, is_cut, checkpoint)
        if is_cut or container.failed:
            self.warning = truncation_warning(self.path, len(index.times))
        return index


class ClipDecoder:
    def __init__(self, clip: Clip) -> None:
        self._clip = clip
        self._container: Container | None = None
        self._run: Iterator[tuple[int, av.VideoFrame]] | None = None
        self._next = 0

    def decode_to(self, index: int) -> Iterator[tuple[int, ClipPicture]]:
        keyframes = self._clip.index.result().keyframes
        key = bisect_right(keyframes, index) - 1
        if self._run is None or not keyframes[key] - SEEK_COST_FRAMES <= self._next <= index:
            self._run, self._next = self._frames_from(key), 0
        while self._next <= index:
            run, self._run = self._run, None  # A run that raises cannot go on.
            with reading(self._clip.path):
                passed, frame = next(run)
            self._run, self._next = run, passed + 1
            yield passed, ClipPicture(frame, self._clip.presentation)

    def close(self) -> None:
        self._run = None
        if self._container:
            self._container.close()

    def _frames_from(self, key: int) -> Iterator[tuple[int, av.VideoFrame]]:
        """Every frame from a keyframe or earlier to the end. One that cannot be decoded repeats the one before."""
        count = len(self._clip.times())
        decoded, retreat = self._decoded_from(key), 1
        first = next(decoded, None)
        # Files mark frames as keyframes that are not, or that are damaged.
        while key and not (first and first[0] == self._clip.index.result().keyframes[key] and _stands_alone(first[1])):
            key, retreat = max(0, key - retreat), retreat * 2
            decoded = self._decoded_from(key)
            first = next(decoded, None)
        if first is None or (key == 0 and first[0] != 0):
            raise unreadable(self._clip.path, "the file has changed since it was opened")
        yield first
        last, previous = first
        for index, frame in itertools.chain(decoded, [(count, previous)]):
            for missing in range(last + 1, index):
                self._note_damage(missing, "the picture before it is repeated")
                yield missing, previous
            if last < index < count:
                last, previous = index, frame
                yield index, frame

    def _decoded_from(self, key: int) -> Iterator[tuple[int, av.VideoFrame]]:
        index = self._clip.index.result()
        self._container = self._container or Container(self._clip.path)
        for frame in self._container.frames(index.landmarks[key]):
            known = frame.pts is not None and frame.pts < len(index.frame_of_packet)
            # Frames shown before the keyframe may need pictures that were skipped.
            if known and (place := int(index.frame_of_packet[frame.pts])) >= index.keyframes[key]:
                if frame.is_corrupt:
                    self._note_damage(place, "parts of the pictures from there to the next keyframe may be wrong")
                yield place, frame

    def _note_damage(self, index: int, result: str) -> None:
        self._clip.warning = self._clip.warning or f"{self._clip.path.name} is damaged at frame {index}: {result}."


def _stands_alone(frame: av.VideoFrame) -> bool:
    return frame.key_frame or frame.pict_type == PictureType.I
