"""Live pictures and what was tracked in them, kept as a video with a project beside it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from segtrack.errors import FileError
from segtrack.outputs import check_targets, writing
from segtrack.project import Project
from segtrack.states import State

_TICK = Fraction(1, 90_000)
# Time spent on encoding is lost to tracking, so it is quick at the cost of a larger file.
_ENCODING = {"crf": "18", "preset": "ultrafast", "tune": "zerolatency", "g": "30"}
_FRAGMENTED = {"movflags": "frag_keyframe+empty_moov"}  # Such a file still plays if the program is killed.


class Recording:
    """Frames keep the times at which they were taken, so speeds are right however many were dropped."""

    def __init__(self, path: Path, shape: tuple[int, ...]) -> None:
        """The height and width must be even."""
        self._path, self._project_path = path, path.with_suffix(".segtrack")
        self._states: dict[int, dict[int, State]] = defaultdict(dict)
        self._count, self._start, self._tick = 0, 0.0, -1
        with self._writing():
            check_targets([path, self._project_path], [], overwrite=False)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = av.open(path.absolute(), "w", "mp4", container_options=_FRAGMENTED)
            stream = self._file.add_stream("libx264", options=_ENCODING)
            assert isinstance(stream, av.VideoStream)
            stream.height, stream.width, stream.pix_fmt = shape[0], shape[1], "yuv420p"
            stream.time_base = stream.codec_context.time_base = _TICK
            stream.codec_context.colorspace = 1  # BT.709
            self._stream = stream

    @property
    def seconds(self) -> float:
        return float(max(self._tick, 0) * _TICK)

    def add(self, image: NDArray[np.uint8], seconds: float, states: Mapping[int, State]) -> None:
        if not self._count:
            self._start = seconds
        self._tick = max(round((seconds - self._start) / _TICK), self._tick + 1)
        frame = av.VideoFrame.from_ndarray(image, "rgb24").reformat(format="yuv420p", dst_colorspace="ITU709")
        frame.pts, frame.time_base = self._tick, _TICK
        with self._writing():
            self._file.mux(self._stream.encode(frame))
        for number, state in states.items():
            if number in self._states:
                self._states[number][self._count] = state
            elif state.box:  # Tracking it again later needs a keyframe to start from.
                self._states[number][self._count] = replace(state, keyframe=True)
        self._count += 1

    def finish(self) -> Path:
        """Close the video, and return the project that was saved beside it."""
        with self._writing(), self._file:
            self._file.mux(self._stream.encode(None))
        project = Project(self._path)
        with project.video:
            project.add_objects((f"object {number}", "object", states) for number, states in self._states.items())
            project.save(self._project_path)
        return self._project_path

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with writing(self._path.parent):
            try:
                yield
            except av.FFmpegError as error:
                raise FileError(f"Cannot write {self._path}: {str(error.strerror).lower()}.") from error
