"""A YOLO data set, of boxes or of polygons, which all the projects in an export folder share."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from segtrack.errors import InputError
from segtrack.exporters.data_sets import add_classes, classes_of, locked, read_listing
from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.polygons import single_polygon
from segtrack.project import Project
from segtrack.settings import ExportSettings
from segtrack.states import State

_NEW_LISTING = "task: {}\ntrain: images\nval: images\nnames: []\n"
_TASK = re.compile(r"^task: *(\w+)", re.MULTILINE)
# Some readers truncate to whole pixels and others round. These many pixels further on, both come out right.
_VERTEX_SHIFT, _EDGE_SHIFT = 0.25, 0.001


def _files(stem: str) -> tuple[Path, Path]:
    """Not every reader looks into subfolders, so the frames of all clips lie side by side."""
    return Path("yolo", "labels", f"{stem}.txt"), Path("yolo", "images", f"{stem}.jpg")


def _frame_stem(project: Project, frame: int) -> str:
    return f"{project.name}-frame{frame:05}"


def is_frame_file(path: Path) -> bool:
    return path.parent.parent.name == "yolo" and bool(re.search(r"-frame\d{5,}$", path.stem))


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    video = project.video
    stems = [project.name] if video.is_still else [_frame_stem(project, frame) for frame in range(len(video))]
    labels, pictures = zip(*map(_files, stems), strict=True)
    return [*labels, *pictures] if settings.pictures else [*labels]


def _stale(project: Project, folder: Path) -> list[Path]:
    if project.video.is_still:
        return []
    later = (_files(_frame_stem(project, frame)) for frame in itertools.count(len(project.video)))
    left = ([path for path in pair if (folder / path).exists()] for pair in later)
    return [path for pair in itertools.takewhile(bool, left) for path in pair]


def _write(job: Job, *drafts: Path) -> Writing:
    project, path = job.project, job.folder / "yolo" / "data.yaml"
    labels, pictures = drafts[: len(project.video)], drafts[len(project.video) :]
    row = _polygon if job.settings.polygons else _box
    _listing(job, path, labels)  # To refuse before the slow part.
    frames = yield EachFrame(
        lambda frame: [(item.category, row(state, project.video.shape)) for item, state in project.visible(frame)],
        pictures,
    )
    with locked(path.parent):
        names = add_classes(classes_of(project), path, _listing(job, path, labels))
    ids = {name: id for id, name in enumerate(names)}
    for draft, rows in zip(labels, frames, strict=True):
        draft.write_bytes("".join(f"{ids[category]} {numbers}\n" for category, numbers in rows).encode())


def _declare(classes: Sequence[str], folder: Path, settings: ExportSettings) -> None:
    path = folder / "yolo" / "data.yaml"
    with locked(path.parent):
        add_classes(classes, path, read_listing(path) or _NEW_LISTING.format(_task(settings)))


def _task(settings: ExportSettings) -> str:
    return "segment" if settings.polygons else "detect"


def _listing(job: Job, path: Path, labels: tuple[Path, ...]) -> str:
    """The text of data.yaml. Its task may change only while the data set holds no other project."""
    task = _task(job.settings)
    listing = read_listing(path) or _NEW_LISTING.format(task)
    if (found := _TASK.search(listing)) and found[1] != task:
        own = {label.name for label in (*labels, *_stale(job.project, job.folder))}
        if any(label.name not in own for label in path.parent.glob("labels/*.txt")):
            held, switch = ("boxes", "off") if job.settings.polygons else ("polygons", "on")
            raise InputError(
                f"The data set in {path.parent} holds {held}, and YOLO cannot mix boxes with polygons; "
                f"turn polygons {switch} or choose another folder."
            )
    return _TASK.sub(f"task: {task}", listing)


def _box(state: State, shape: tuple[int, int]) -> str:
    assert state.box
    size, (x, y, w, h) = np.array(shape[::-1]), state.box
    low, high = (np.clip(np.add(corner, _EDGE_SHIFT) / size, 0, 1) for corner in ((x, y), (x + w, y + h)))
    return " ".join(f"{value:.8f}" for value in (*(low + high) / 2, *(high - low)))


def _polygon(state: State, shape: tuple[int, int]) -> str:
    vertices = (single_polygon(state, corners=False) + _VERTEX_SHIFT) / shape[::-1]
    return " ".join(f"{value:.6f}" for value in vertices.ravel().tolist())


FORMAT = Format(
    "yolo",
    "YOLO",
    "A data set for training, with a text file of boxes or polygons for each picture.",
    _paths,
    _write,
    settings=("pictures", "polygons"),
    stale=_stale,
    declare=_declare,
)
