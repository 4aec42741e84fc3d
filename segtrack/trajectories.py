"""How objects move, in true times and real lengths. Plots and tables both take their figures from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Point
from segtrack.calibration import Calibration
from segtrack.masks import PackedMask
from segtrack.states import State

# A path is measured again after every edit, and unpacking its masks is nearly all of the work.
_centroids: WeakKeyDictionary[PackedMask, Point] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One row for each frame in which an object is visible. Lengths are in the calibration's unit."""

    frames: NDArray[np.int64]
    times: NDArray[np.float64]
    """In seconds."""
    pixels: NDArray[np.float64]
    """(n, 2): x and y in the picture of the mask's centroid, or of the box's centre where there is no mask."""
    positions: NDArray[np.float64]
    """(n, 2): the same points, measured from the origin."""
    velocities: NDArray[np.float64]
    """(n, 2), in units a second. NaN where the object is visible in neither neighbouring frame."""
    areas: NDArray[np.float64]
    """NaN where there is no mask."""

    @property
    def speeds(self) -> NDArray[np.float64]:
        return np.hypot(*self.velocities.T)

    def within(self, frames: range) -> Trajectory:
        rows = slice(*np.searchsorted(self.frames, (frames.start, frames.stop)))
        return Trajectory(*(getattr(self, column.name)[rows] for column in fields(self)))

    def stretches(self) -> list[slice]:
        """The runs of rows whose frames follow each other."""
        ends = [0, *(np.flatnonzero(np.diff(self.frames) > 1) + 1).tolist(), len(self.frames)]
        return list(map(slice, ends, ends[1:], strict=False)) if len(self.frames) else []

    def trail(self, most_points: int) -> list[NDArray[np.float64]]:
        """Lines through `pixels` that break at gaps, thinned to about this many points in all."""
        step = len(self.frames) // most_points + 1
        return [np.vstack([self.pixels[rows][:-1:step], self.pixels[rows][-1:]]) for rows in self.stretches()]


def trajectory(states: Mapping[int, State], shown: NDArray[np.float64], calibration: Calibration) -> Trajectory:
    """The path of an object with these `states`, through a video whose frames are `shown` at these times."""
    frames = np.array(sorted(frame for frame, state in states.items() if state.box), np.int64)
    seen = [states[frame] for frame in frames.tolist()]
    pixels = np.array([position(state) for state in seen]).reshape(-1, 2)
    return trajectory_through(frames, seen, pixels, np.diff(frames) == 1, shown, calibration)


def trajectory_through(
    frames: NDArray[np.int64],
    states: Sequence[State],
    pixels: NDArray[np.float64],
    linked: NDArray[np.bool_],
    shown: NDArray[np.float64],
    calibration: Calibration,
) -> Trajectory:
    """From rows that may be of many objects. `linked[i]` says that row i + 1 carries on from row i."""
    areas = np.array([state.packed_mask.area if state.packed_mask else np.nan for state in states], float)
    times, positions = calibration.times(shown)[frames], calibration.positions(pixels)
    motion = _velocities(times, positions, linked)
    return Trajectory(frames, times, pixels, positions, motion, areas * calibration.scale**2)


def units(calibration: Calibration) -> dict[str, str]:
    unit = calibration.length_unit
    return {"length": unit, "speed": f"{unit}/s", "area": f"{unit}²"}


def position(state: State) -> Point:
    mask = state.packed_mask
    if mask is None:
        assert state.box
        return state.box.center
    if (centroid := _centroids.get(mask)) is None:
        moments = cv2.moments(mask.crop().view(np.uint8), binaryImage=True)
        centroid = mask.box.x + moments["m10"] / mask.area + 0.5, mask.box.y + moments["m01"] / mask.area + 0.5
        _centroids[mask] = centroid
    return centroid


def _velocities(
    times: NDArray[np.float64], positions: NDArray[np.float64], linked: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Differentiate positions, but not across a gap.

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
