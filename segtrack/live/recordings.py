"""Live pictures and what was tracked in them, kept as a video with a project beside it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from segtrack.media.encoding import TICKS, encoding, open_mp4, video_frame
from segtrack.outputs import check_targets, writing
from segtrack.project import UNCLASSIFIED, Project
from segtrack.states import State

# Time spent on encoding is lost to tracking, so it is quick at the cost of a larger file.
_ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "g": "30"}
_FRAGMENTED = "frag_keyframe+empty_moov"  # Such a file still plays if the program is killed.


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
            self._file, self._stream = open_mp4(path, shape, None, _FRAGMENTED, **_ENCODING)

    @property
    def seconds(self) -> float:
        return max(self._tick, 0) / TICKS

    def add(self, image: NDArray[np.uint8], seconds: float, states: Mapping[int, State]) -> None:
        if not self._count:
            self._start = seconds
        self._tick = max(round((seconds - self._start) * TICKS), self._tick + 1)
        with self._writing():
            self._file.mux(self._stream.encode(video_frame(image, self._tick)))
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
            project.add_objects(
                (f"{UNCLASSIFIED} {number}", UNCLASSIFIED, states) for number, states in self._states.items()
            )
            project.save(self._project_path)
        return self._project_path

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with writing(self._path.parent), encoding(self._path):
            yield
