"""A LabelMe file beside each picture."""

import base64
import io
import json
import os
from pathlib import Path
from typing import Any

from PIL import Image

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.polygons import polygons
from segtrack.project import Project
from segtrack.settings import ExportSettings
from segtrack.states import State

_VERSION = "6.3.0"


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    suffixes = [""] if not project.video.is_still else [".json", ".jpg"] if settings.pictures else [".json"]
    return [Path("labelme", project.name + suffix) for suffix in suffixes]


def _write(job: Job, path: Path, *_: Path) -> Writing:
    project, video = job.project, job.project.video
    files = job.frame_files(path, ".json")
    pictures = [file.with_suffix(".jpg") for file in files]
    names = [picture.name for picture in pictures]
    if not job.settings.pictures and len(video.sources) == len(files):
        home = job.folder / "labelme" / ("" if video.is_still else project.name)
        names = [_path_from(home.resolve(), source.resolve()) for source in video.sources]

    def write_frame(frame: int) -> None:
        shapes = [
            {"label": item.category, "group_id": item.id, "description": item.name, "flags": {}, **shape}
            for item, state in project.visible(frame)
            for shape in _shapes(state, job.settings.polygons)
        ]
        picture = {"imagePath": names[frame], "imageData": None}
        size = {"imageHeight": video.shape[0], "imageWidth": video.shape[1]}
        document: dict[str, Any] = {"version": _VERSION, "flags": {}, "shapes": shapes, **picture, **size}
        files[frame].write_text(json.dumps(document), encoding="ascii")

    yield EachFrame(write_frame, pictures if job.settings.pictures else [])


def _path_from(folder: Path, file: Path) -> str:
    return (Path(os.path.relpath(file, folder)) if file.drive == folder.drive else file).as_posix()


def _shapes(state: State, as_polygons: bool) -> list[dict[str, Any]]:
    """Points are the indices of pixels, so both corners of a rectangle are inside it."""
    assert state.box
    rows, columns = state.box.slices
    corners = [[columns.start, rows.start], [columns.stop - 1, rows.stop - 1]]
    if not state.packed_mask:
        return [{"shape_type": "rectangle", "points": corners}]
    if as_polygons:
        return [{"shape_type": "polygon", "points": part.tolist()} for part in polygons(state, corners=False)]
    png = io.BytesIO()
    Image.fromarray(state.packed_mask.crop()).save(png, "PNG")
    return [{"shape_type": "mask", "points": corners, "mask": base64.b64encode(png.getvalue()).decode()}]


FORMAT = Format(
    "labelme",
    "LabelMe",
    "A JSON file of masks or polygons beside each picture, to edit in LabelMe.",
    _paths,
    _write,
    settings=("pictures", "polygons"),
)
