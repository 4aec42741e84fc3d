"""A CSV with a row for each object and frame: an image's measurements, or a clip's trajectories."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.jobs import Format, Job
from segtrack.exporters.tables import write_table
from segtrack.masks import PackedMask
from segtrack.project import Project
from segtrack.settings import Progress
from segtrack.trajectories import Trajectory, trajectory, units

# From this many masks on, one pass over the whole frame is quicker than a pass over each.
_MANY_MASKS = 200
_DECIMALS = 3  # Of a pixel, whatever the unit.
_MEASURED = "perimeter", "mean", "mean_red", "mean_green", "mean_blue"


def object_table(project: Project, progress: Progress | None = None) -> dict[str, Any]:
    """Columns with a row for each object and each frame in which it is visible, by object and then by frame."""
    calibration, unit = project.calibration, units(project.calibration)
    paths = [trajectory(item.states, project.video.times, calibration) for item in project.objects]
    rows = [(item, item.states[at]) for item, path in zip(project.objects, paths, strict=True) for at in path.frames]
    motion = Trajectory.joined(paths)
    boxes = np.array([state.box for _, state in rows], float).reshape(-1, 4)
    measured = _measure_frames(project, motion.frames, [state.packed_mask for _, state in rows], progress)
    decimals = _DECIMALS - math.floor(math.log10(calibration.scale))
    return {
        "id": np.array([item.id for item, _ in rows], int),
        "name": [item.name for item, _ in rows],
        "class": [item.category for item, _ in rows],
        "frame": motion.frames,
        "time": motion.times.round(9),
        **dict(zip(("x", "y", "width", "height"), boxes.T.round(_DECIMALS), strict=True)),
        "confidence": np.round([state.confidence for _, state in rows], _DECIMALS),
        "keyframe": np.array([state.keyframe for _, state in rows], int),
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


def _measure_frames(
    project: Project, frames: NDArray[np.int64], masks: list[PackedMask | None], progress: Progress | None
) -> dict[str, NDArray[np.float64]]:
    """NaN in the rows that have no mask."""
    rows_by_frame: dict[int, list[int]] = {}
    for row, (frame, mask) in enumerate(zip(frames.tolist(), masks, strict=True)):
        if mask:
            rows_by_frame.setdefault(frame, []).append(row)
    table = {name: np.full(len(frames), np.nan) for name in ("perimeter", "angle")}
    for done, (frame, rows) in enumerate(sorted(rows_by_frame.items()), 1):
        present = [mask for row in rows if (mask := masks[row])]
        table["angle"][rows] = [mask.angle() for mask in present]
        for places, columns in _measure(present, project.video.raw(frame)):
            for name in filter(columns.__contains__, _MEASURED):
                if name not in table:
                    table[name] = np.full(len(frames), np.nan)
                table[name][np.take(rows, places)] = columns[name]
        if progress:
            progress(done / len(rows_by_frame))
    return {**table, "angle": table["angle"].round(2)}


def _measure(masks: list[PackedMask], image: NDArray[Any]) -> list[tuple[Any, dict[str, NDArray[Any]]]]:
    """Groups of places in `masks`, with their columns. A later group corrects an earlier one."""
    from segtrack.measurements import measure_labels, measure_mask  # The kernels take a while to load.

    if len(masks) < _MANY_MASKS:
        return [([place], measure_mask(mask, image).columns()) for place, mask in enumerate(masks)]
    labels = np.full(image.shape[:2], -1, np.int32)
    for place, mask in enumerate(masks):
        labels[mask.box.slices][mask.crop()] = place
    with np.errstate(invalid="ignore"):  # A mask may be wholly covered.
        together = measure_labels(labels, len(masks), image)
    covered = np.flatnonzero(together.area != [mask.area for mask in masks])
    return [
        (range(len(masks)), together.columns()),
        *(([place], measure_mask(masks[place], image).columns()) for place in covered),
    ]


def _write(job: Job, path: Path) -> None:
    write_table(path, object_table(job.project, job.progress))


FORMAT = Format(
    "csv",
    "Measurements (CSV)",
    "A table of each object's position, speed, size and colour in each frame.",
    lambda project, _: [Path(f"{project.name}.objects.csv")],
    _write,
)
