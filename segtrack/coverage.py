"""What is known of an object in each frame of a video, and where that is in doubt."""

from collections.abc import Iterable, Mapping
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from segtrack.states import State

# Of the object's median confidence, since what is usual depends on the object and on the method. Higher values send
# the user to more frames that turn out to be right.
DOUBTFUL_SHARE = 0.6
# By status. Lanes do not take their objects' colours, among which a warning would not stand out.
_COLORS = np.array([(0, 0, 0), (112, 156, 200), (140, 140, 140), (245, 166, 20), (229, 72, 77)], np.uint8)
_PALE_ALPHA = 70


class Status(IntEnum):
    """In the order of what most needs to be seen, where frames share a pixel of a timeline."""

    UNKNOWN = 0
    TRACKED = 1
    ABSENT = 2
    """The user said so, in this frame or in another of the same gap."""
    DOUBTFUL = 3
    LOST = 4


class Coverage:
    """Arrays with an entry for each frame. Updating them costs little when few states have changed."""

    def __init__(self, count: int) -> None:
        self.status = np.zeros(count, np.uint8)
        self.confidence = np.zeros(count, np.float32)
        self.keyframes = np.zeros(count, np.bool_)
        self.visible = np.zeros(count, np.bool_)
        self._known = np.zeros(count, np.bool_)
        self._states: dict[int, State] = {}

    def update(self, states: Mapping[int, State]) -> None:
        if states == self._states:
            return
        old, count = self._states, len(self.status)
        changed = {frame: state for frame, state in states.items() if old.get(frame) is not state and frame < count}
        removed, frames = [frame for frame in old.keys() - states.keys() if frame < count], list(changed)
        for column, values in (
            (self._known, True),
            (self.visible, [state.box is not None for state in changed.values()]),
            (self.keyframes, [state.keyframe for state in changed.values()]),
            (self.confidence, [state.confidence for state in changed.values()]),
        ):
            column[removed], column[frames] = 0, values
        self._states = dict(states)
        self._judge()

    def doubts(self) -> NDArray[np.intp]:
        """The first frame of each stretch that is lost or doubtful."""
        return np.flatnonzero(np.diff((self.status >= Status.DOUBTFUL).astype(np.int8), prepend=0) > 0)

    def nearest_visible(self, frame: int) -> int | None:
        """The last frame before this one that shows the object, or else the first one after it."""
        frames = np.flatnonzero(self.visible)
        return int(frames[max(int(np.searchsorted(frames, frame)) - 1, 0)]) if len(frames) else None

    def nearest_keyframe(self, frame: int) -> int | None:
        """Of those that show the object. If there are none, any frame that shows it will do."""
        frames = np.flatnonzero(self.keyframes & self.visible)
        return int(frames[np.abs(frames - frame).argmin()]) if len(frames) else self.nearest_visible(0)

    def spread_keyframes(self, parts: int) -> list[int]:
        """The first keyframe in each of this many even parts of the video that has one."""
        frames = np.flatnonzero(self.keyframes)
        return list(frames[np.unique(frames * parts // len(self.keyframes), return_index=True)[1]].tolist())

    def columns(self, count: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        """The worst status and the lowest confidence in each of this many even parts of the video."""
        starts = np.arange(count) * len(self.status) // count
        confidence = np.where(self.visible, self.confidence, 1)
        return np.maximum.reduceat(self.status, starts), np.minimum.reduceat(confidence, starts)

    def picture(self, width: int, height: int) -> NDArray[np.uint8]:
        """An RGBA strip: blue as high as the confidence, amber where that is low, and hatched in gaps."""
        status, confidence = self.columns(width)
        rows = np.arange(height)[:, None]
        hatching = (rows + np.arange(width)) * 3 // height % 2 == 0
        solid = np.where(np.isin(status, (Status.LOST, Status.ABSENT)), hatching, rows >= (1 - confidence) * height)
        picture = np.empty((height, width, 4), np.uint8)
        picture[..., :3] = _COLORS[status]
        picture[..., 3] = np.where(solid, 255, _PALE_ALPHA) * (status != Status.UNKNOWN)
        return picture

    def _judge(self) -> None:
        tracked, gone = self.visible & ~self.keyframes, self._known & ~self.visible
        usual = np.median(self.confidence[tracked]) if tracked.any() else 0
        gaps = np.cumsum(~gone)
        self.status[:] = self.visible
        self.status[tracked & (self.confidence < DOUBTFUL_SHARE * usual)] = Status.DOUBTFUL
        self.status[gone] = np.where(np.isin(gaps[gone], gaps[gone & self.keyframes]), Status.ABSENT, Status.LOST)


def next_frame(candidates: Iterable[NDArray[np.intp]], frame: int, step: int) -> int | None:
    """The nearest of the candidates after `frame`, or before it if `step` is -1."""
    ahead = (np.concatenate([np.zeros(0, np.intp), *candidates]) - frame) * step
    return frame + step * int(ahead[ahead > 0].min()) if (ahead > 0).any() else None
