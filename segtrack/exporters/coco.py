"""COCO instance annotations: a file for each project, and one that covers them all."""

import json
from pathlib import Path
from typing import Any

from segtrack.errors import FileError
from segtrack.exporters.data_sets import class_ids, classes_of, locked, replace_text
from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.polygons import polygons
from segtrack.project import Project, ProjectObject
from segtrack.run_lengths import mask_to_runs, runs_to_text
from segtrack.settings import ExportSettings
from segtrack.states import State

_FILE = "annotations.json"
_COMBINED = {"info": {"description": "Combined by segtrack"}}


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    return [Path("coco", project.name, name) for name in ([_FILE, "images"] if settings.pictures else [_FILE])]


def _write(job: Job, path: Path, pictures: Path | None = None) -> Writing:
    project, (height, width) = job.project, job.project.video.shape

    def annotate(frame: int) -> list[tuple[int, ProjectObject, dict[str, Any]]]:
        return [(frame, item, _geometry(state, job.settings.polygons)) for item, state in project.visible(frame)]

    frames = yield EachFrame(annotate, job.numbered(pictures))
    categories = class_ids(classes_of(project), job.folder / "coco")
    own_files = not pictures and len(project.video.sources) == len(frames)
    document = {
        "info": {"description": project.name, "pictures": bool(pictures)},
        "licenses": [],
        "categories": [{"id": id, "name": name} for name, id in categories.items()],
        "images": [
            {
                "id": frame + 1,
                "file_name": project.video.sources[frame].name if own_files else f"{frame:05}.jpg",
                "width": width,
                "height": height,
            }
            for frame in range(len(frames))
        ],
        "annotations": [
            {
                "id": id,
                "image_id": frame + 1,
                "category_id": categories[item.category],
                "iscrowd": 0,
                "track_id": item.id,
                "name": item.name,
                **geometry,
            }
            for id, (frame, item, geometry) in enumerate((found for frame in frames for found in frame), 1)
        ],
    }
    path.write_text(json.dumps(document), encoding="ascii")


def _geometry(state: State, as_polygons: bool) -> dict[str, Any]:
    if mask := state.packed_mask:
        segmentation = (
            [polygon.ravel().tolist() for polygon in polygons(state, corners=True)]
            if as_polygons
            else {"size": mask.shape, "counts": runs_to_text(mask_to_runs(mask))}
        )
        return {"bbox": mask.box, "area": mask.area, "segmentation": segmentation}
    assert state.box
    x, y, w, h = (round(value, 2) for value in state.box)
    return {"bbox": [x, y, w, h], "area": w * h, "segmentation": [[x, y, x + w, y, x + w, y + h, x, y + h]]}


def _combine(folder: Path) -> list[Path]:
    """Ids are counted on from one project to the next, in the order of their names."""
    path = folder / "coco" / _FILE
    if len(list(path.parent.glob(f"*/{_FILE}"))) < 2 and not path.exists():
        return []
    with locked(path.parent):
        if path.exists() and not path.read_bytes().startswith(json.dumps(_COMBINED)[:-1].encode()):
            raise FileError(f"{path} was not written by segtrack; move it away to have the exports combined there.")
        whole: dict[str, Any] = {**_COMBINED, "licenses": [], "categories": {}, "images": [], "annotations": []}
        tracks: dict[tuple[str, int], int] = {}
        for part in sorted(path.parent.glob(f"*/{_FILE}")):
            try:
                _append(whole, json.loads(part.read_bytes()), part.parent.name, tracks)
            except (ValueError, LookupError, TypeError) as error:
                raise FileError(f"Cannot combine {part} with the rest: it is not as segtrack wrote it.") from error
        whole["categories"] = [category for _, category in sorted(whole["categories"].items())]
        replace_text(path, json.dumps(whole))
    return [path]


def _append(whole: dict[str, Any], part: dict[str, Any], name: str, tracks: dict[tuple[str, int], int]) -> None:
    images, annotations = whole["images"], whole["annotations"]
    whole["categories"].update({category["id"]: category for category in part["categories"]})
    prefix = f"{name}/images/" if part["info"].get("pictures", True) else f"{name}/" * (len(part["images"]) > 1)
    ids = {image["id"]: id for id, image in enumerate(part["images"], len(images) + 1)}
    images += [{**image, "id": ids[image["id"]], "file_name": prefix + image["file_name"]} for image in part["images"]]
    for found in part["annotations"]:
        track = tracks.setdefault((name, found["track_id"]), len(tracks) + 1)
        annotations.append({**found, "id": len(annotations) + 1, "image_id": ids[found["image_id"]], "track_id": track})


FORMAT = Format(
    "coco",
    "COCO",
    "A JSON file of boxes, with run-length masks or polygons.",
    _paths,
    _write,
    settings=("pictures", "polygons"),
    declare=lambda classes, folder, _: class_ids(classes, folder / "coco"),
    combine=_combine,
)
