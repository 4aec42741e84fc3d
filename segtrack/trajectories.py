"""How objects move, against the video's true times."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.project import ProjectObject
from segtrack.states import State


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One row for each frame in which an object is visible."""

    frames: NDArray[np.int64]
    times: NDArray[np.float64]
    """In seconds."""
    positions: NDArray[np.float64]
    """(n, 2): x and y of the mask's centroid, or of the box's centre where there is no mask."""
    velocities: NDArray[np.float64]
    """(n, 2), in pixels a second. NaN where the object is visible in neither neighbouring frame."""

    @property
    def speeds(self) -> NDArray[np.float64]:
        return np.hypot(*self.velocities.T)


def trajectory(item: ProjectObject, times: NDArray[np.float64]) -> Trajectory:
    """The path of an object through a video whose frames are shown at `times`."""
    frames = np.array(sorted(frame for frame, state in item.states.items() if state.box), np.int64)
    positions = np.array([position(item.states[frame]) for frame in frames.tolist()]).reshape(-1, 2)
    return Trajectory(frames, times[frames], positions, velocities(times[frames], positions, np.diff(frames) == 1))


def position(state: State) -> tuple[float, float]:
    if mask := state.packed_mask:
        moments = cv2.moments(mask.crop().view(np.uint8), binaryImage=True)
        return mask.box.x + moments["m10"] / mask.area + 0.5, mask.box.y + moments["m01"] / mask.area + 0.5
    assert state.box
    return state.box.center


def velocities(
    times: NDArray[np.float64], positions: NDArray[np.float64], linked: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Differentiate positions. `linked[i]` says that row i + 1 carries on from row i, so nothing spans a gap.

    The steps before and after a row are each weighed by the inverse of their duration, which is exact for a steady
    acceleration however uneven the times are.
    """
    rates = np.divide(1, np.diff(times), out=np.zeros(len(linked)), where=linked)[:, None]
    steps = np.diff(positions, axis=0) * rates**2
    sums, weights = np.zeros_like(positions), np.zeros_like(positions)
    for ends in np.s_[:-1], np.s_[1:]:
        sums[ends] += steps
        weights[ends] += rates
    return np.divide(sums, weights, out=np.full_like(sums, np.nan), where=weights > 0)
