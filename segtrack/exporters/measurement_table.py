"""A CSV with a row for each object and frame: an image's measurements, or a clip's trajectories."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.tables import write_table
from segtrack.masks import PackedMask
from segtrack.project import Project
from segtrack.states import State
from segtrack.trajectories import trajectory_through, units
lazy from segtrack.measurements import measure_masks

_DECIMALS = 3  # Of a pixel, whatever the unit.
_SHAPE = "centroid_x", "centroid_y", "perimeter", "angle"

type Columns = dict[str, NDArray[Any]]


def _table(project: Project, by_frame: list[Columns]) -> dict[str, Any]:
    """Columns with a row for each object and each frame in which it is visible, by object and then by frame."""
    calibration, unit = project.calibration, units(project.calibration)
    rows = [(item, at, state) for item in project.objects for at, state in sorted(item.states.items()) if state.box]
    ids, frames = np.array([item.id for item, _, _ in rows], int), np.array([at for _, at, _ in rows], np.int64)
    states = [state for _, _, state in rows]
    boxes, measured = np.array([state.box for state in states], float).reshape(-1, 4), _by_row(by_frame, frames, states)
    centroids = np.column_stack([measured.pop("centroid_x"), measured.pop("centroid_y")])
    pixels = np.where(np.isnan(centroids), boxes[:, :2] + boxes[:, 2:] / 2, centroids)
    linked = (np.diff(frames) == 1) & (np.diff(ids) == 0)
    motion = trajectory_through(frames, states, pixels, linked, project.video.times, calibration)
    decimals = _DECIMALS - math.floor(math.log10(calibration.scale))
    return {
        "id": ids,
        "name": [item.name for item, _, _ in rows],
        "class": [item.category for item, _, _ in rows],
        "frame": motion.frames,
        "time": motion.times.round(9),
        **dict(zip(("x", "y", "width", "height"), boxes.T.round(_DECIMALS), strict=True)),
        "confidence": np.round([state.confidence for state in states], _DECIMALS),
        "keyframe": np.array([state.keyframe for state in states], int),
        **dict(zip(("centroid_x", "centroid_y"), motion.pixels.T.round(_DECIMALS), strict=True)),
        **dict(zip(("position_x", "position_y"), motion.positions.T.round(decimals), strict=True)),
        "perimeter": (measured.pop("perimeter") * calibration.scale).round(decimals),
        "length_unit": [unit["length"]] * len(rows),
        **dict(zip(("velocity_x", "velocity_y"), motion.velocities.T.round(decimals), strict=True)),
        "speed": motion.speeds.round(decimals),
        "speed_unit": [unit["speed"]] * len(rows),
        "area": motion.areas,
        "area_unit": [unit["area"]] * len(rows),
        **measured,
    }


def _by_row(by_frame: list[Columns], frames: NDArray[np.int64], states: list[State]) -> Columns:
    """NaN in the rows that have no mask."""
    masked = np.flatnonzero([bool(state.packed_mask) for state in states])
    rows = masked[np.argsort(frames[masked], kind="stable")]
    names = dict.fromkeys([*_SHAPE, *(name for columns in by_frame for name in columns)])
    table, start = {name: np.full(len(states), np.nan) for name in names}, 0
    for columns in filter(None, by_frame):
        stop = start + len(columns["angle"])
        for name, values in columns.items():
            table[name][rows[start:stop]] = values
        start = stop
    return table


def _measure(masks: list[PackedMask], image: NDArray[Any]) -> Columns:
    found = measure_masks(masks, image)
    columns = found.columns() | {"angle": found.angle.round(2)}
    return {name: values for name, values in columns.items() if name in _SHAPE or name.startswith("mean")}


def _write(job: Job, path: Path) -> Writing:
    project, video = job.project, job.project.video

    def masks_in(frame: int) -> list[PackedMask]:
        return [state.packed_mask for _, state in project.visible(frame) if state.packed_mask]

    def measure(frame: int, picture: NDArray[np.uint8] | None = None) -> Columns:
        masks = masks_in(frame)
        return _measure(masks, video.raw(frame) if picture is None else picture) if masks else {}

    by_frame = yield EachFrame(measure, needs_picture=lambda frame: video.shows_raw and bool(masks_in(frame)))
    write_table(path, _table(project, by_frame))


FORMAT = Format(
    "csv",
    "Measurements (CSV)",
    "A table of each object's position, speed, size and colour in each frame.",
    lambda project, _: [Path(f"{project.name}.objects.csv")],
    _write,
)
