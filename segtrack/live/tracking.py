"""Following objects in the newest picture of a camera, and recording them."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.live.cameras import Camera, newest_shots
from segtrack.live.recordings import Recording
from segtrack.settings import TrackSettings
from segtrack.states import State
from segtrack.tracking import Tracker
from segtrack.tracking.overlaps import settle_overlaps
from segtrack_core.threads import map_items

_RATE_FRAMES = 30  # More give a steadier frame rate, which is slower to show a change.


@dataclass(frozen=True, eq=False)
class LiveFrame:
    image: NDArray[np.uint8]
    states: dict[int, State]
    """By the objects' numbers, which count from 1."""
    rate: float
    """Frames tracked in a second, lately."""
    dropped: int
    """Pictures skipped so far, to keep up."""
    recorded: float | None
    """The length of the recording in seconds, if one is under way."""


class LiveTracking:
    """Iterate this to track. Any thread may call its methods, which take effect with the next picture."""

    def __init__(self, camera: Camera, **settings: Any) -> None:
        """Keywords are those of `TrackSettings`."""
        self.saved: Path | None = None
        """The project of the recording, once the iteration has ended."""
        self._camera, self._settings = camera, dict(TrackSettings.of(**settings))
        self._trackers: dict[int, Tracker] = {}
        self._numbers = itertools.count(1)
        self._recording: Recording | None = None
        self._requests: deque[Callable[[NDArray[np.uint8]], object]] = deque()
        self._stopping = False

    def follow(self, box: Iterable[float]) -> None:
        self._requests.append(partial(self._follow, box))

    def forget_all(self) -> None:
        """What has been recorded of the objects is kept."""
        self._requests.append(lambda _: self._trackers.clear())

    def record(self, path: str | os.PathLike[str]) -> None:
        """Write every tracked frame to an MP4. However the iteration ends, a project is then saved beside it."""
        self._requests.append(partial(self._record, Path(path)))

    def stop(self) -> None:
        self._stopping = True

    def __iter__(self) -> Generator[LiveFrame]:
        recent: deque[float] = deque(maxlen=_RATE_FRAMES)
        try:
            with closing(newest_shots(self._camera)) as shots:
                for done, (number, seconds, taken) in enumerate(shots):
                    if self._stopping:
                        break
                    # A recording needs even sides, and its masks must fit it.
                    image = np.ascontiguousarray(taken[: taken.shape[0] & -2, : taken.shape[1] & -2, :3])
                    states = self._advance(image)
                    if self._recording:
                        self._recording.add(image, seconds, states)
                    recent.append(seconds)
                    rate = (len(recent) - 1) / (seconds - recent[0] or 1)
                    recorded = self._recording.seconds if self._recording else None
                    yield LiveFrame(image, states, rate, number - done, recorded)
        finally:
            if self._recording:
                self.saved = self._recording.finish()

    def _advance(self, image: NDArray[np.uint8]) -> dict[int, State]:
        map_items(lambda tracker: tracker.update(image), self._trackers.values())
        while self._requests:
            self._requests.popleft()(image)
        settle_overlaps(list(self._trackers.values()))
        return {number: tracker.state for number, tracker in self._trackers.items()}

    def _follow(self, box: Iterable[float], image: NDArray[np.uint8]) -> None:
        self._trackers[next(self._numbers)] = Tracker(image, box, **self._settings)

    def _record(self, path: Path, image: NDArray[np.uint8]) -> None:
        self._recording = self._recording or Recording(path, image.shape)
