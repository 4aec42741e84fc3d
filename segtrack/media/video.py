"""Frames in any order, from a video file, an image or a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from segtrack.errors import FileError
from segtrack.media.depth import Pixels, to_rgb8
from segtrack.media.formats import IMAGE_SUFFIXES
from segtrack.media.images import read_image


class Video:
    """A sequence of frames, all decoded into memory."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.sources = [self.path]
        self.warning: str | None = None
        self.indexed = True
        self.is_still = self.path.suffix.lower() in IMAGE_SUFFIXES
        if self.path.is_dir():
            self.sources = sorted(file for file in self.path.iterdir() if file.suffix.lower() in IMAGE_SUFFIXES)
        if self.is_still or self.path.is_dir():
            self._frames = [read_image(file) for file in self.sources]
            self.times = np.arange(len(self._frames)) / 25
        else:
            import av

            try:
                with av.open(f"file:{path}", options={"protocol_whitelist": "file"}) as container:
                    decoded = [(frame.time, frame.to_ndarray(format="rgb24")) for frame in container.decode(video=0)]
            except av.FFmpegError as error:
                raise FileError(f"Cannot read {path}: {error.strerror}.") from error
            self._frames = [pixels for _, pixels in decoded]
            self.times = np.array([time for time, _ in decoded])
        self.shape: tuple[int, int] = self._frames[0].shape[:2]

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: int) -> NDArray[np.uint8]:
        return to_rgb8(self.raw(index))

    def __iter__(self) -> Iterator[NDArray[np.uint8]]:
        return self.frames(range(len(self)))

    def raw(self, index: int) -> Pixels:
        return self._frames[index].copy()

    def frames(self, indices: range) -> Iterator[NDArray[np.uint8]]:
        return (self[index] for index in indices)

    def close(self) -> None:
        self._frames = []

    def __enter__(self) -> "Video":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_video(path: str | os.PathLike[str]) -> Video:
    return Video(path)
