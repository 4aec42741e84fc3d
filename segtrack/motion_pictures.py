"""Ways to look at trajectories: charts against time, and a multiple exposure."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.calibration import Calibration
from segtrack.charts import Axis, Chart, Curve, thinned
from segtrack.media import Video
from segtrack.settings import Progress
from segtrack.states import State
from segtrack.trajectories import Trajectory, units

_CHART_GROUPS = 300  # For each curve. About one to a pixel of a plot; more would only slow its drawing.
_EXPOSURES = 4, 16  # The least and the most. Each takes a frame to be decoded.
_BACKDROP_BRIGHTNESS = 0.45


def motion_charts(paths: Sequence[tuple[Trajectory, str]], calibration: Calibration) -> list[Chart]:
    """Position, speed and area against time, for trajectories with their colours as hex codes."""
    unit = units(calibration)
    time = Axis.over("Time (s)", np.concatenate([path.times for path, _ in paths]))

    def chart(title: str, curves: list[Curve], *included: float) -> Chart:
        values = np.concatenate([included, *(piece[:, 1] for curve in curves for piece in curve.pieces)])
        return Chart(title, time, Axis.over("", values), curves=tuple(curves))

    places = [_curve(path, path.positions[:, axis], color, axis == 1) for path, color in paths for axis in (0, 1)]
    return [
        chart(f"Position ({unit['length']}): x solid, y dashed", places),
        chart(f"Speed ({unit['speed']})", [_curve(path, path.speeds, color) for path, color in paths], 0),
        chart(f"Area ({unit['area']})", [_curve(path, path.areas, color) for path, color in paths], 0),
    ]


def multiple_exposure(
    video: Video, objects: Sequence[Mapping[int, State]], frames: range, progress: Progress
) -> NDArray[np.uint8]:
    """Objects at even steps through `frames`, on a dimmed picture, as a stroboscope would show them."""
    seen = [frame for states in objects for frame, state in states.items() if state.box and frame in frames]
    first, last = min(seen, default=frames[0]), max(seen, default=frames[0])
    count = int(np.clip(min((_lengths_traveled(states, frames) for states in objects), default=0), *_EXPOSURES))
    steps = range(first, last + 1, (last - first) // count + 1)
    picture = np.asarray(cv2.convertScaleAbs(video[first][..., :3], alpha=_BACKDROP_BRIGHTNESS), np.uint8)
    for done, frame in enumerate(steps):
        progress(done / len(steps))
        image = video[frame][..., :3]
        for state in (states[frame] for states in objects if frame in states):
            if mask := state.packed_mask:
                np.copyto(picture[mask.box.slices], image[mask.box.slices], where=mask.crop()[..., None])
            elif state.box:
                picture[state.box.slices] = image[state.box.slices]
    return picture


def _lengths_traveled(states: Mapping[int, State], frames: range) -> float:
    """How many exposures of an object fit along its path without covering each other."""
    boxes = np.array([state.box for frame, state in sorted(states.items()) if state.box and frame in frames])
    if len(boxes) < 2:
        return np.inf
    steps = np.diff(boxes[:, :2] + boxes[:, 2:] / 2, axis=0) / boxes[1:, 2:]
    return float(np.hypot(*steps.T).sum())


def _curve(path: Trajectory, values: NDArray[np.float64], color: str, dashed: bool = False) -> Curve:
    points = np.column_stack([path.times, values])
    pieces = (points[rows][np.isfinite(values[rows])] for rows in path.stretches())
    return Curve(tuple(thinned(piece, len(points) // _CHART_GROUPS) for piece in pieces if len(piece)), color, dashed)
