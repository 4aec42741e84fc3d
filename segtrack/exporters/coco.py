"""COCO instance annotations, with run-length masks."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from segtrack.exporters.jobs import Format, Job, frame_name
from segtrack.masks import PackedMask
from segtrack.project import Project, ProjectObject
from segtrack.settings import ExportSettings
from segtrack.states import State


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    names = ["annotations.json", "images"] if settings.pictures else ["annotations.json"]
    return [Path("coco", project.name, name) for name in names]


def _write(job: Job, path: Path, pictures: Path | None = None) -> None:
    project, (height, width) = job.project, job.project.video.shape
    categories = {name: id for id, name in enumerate(dict.fromkeys(item.category for item in project.objects), 1)}

    def annotate(frame: int) -> list[dict[str, Any]]:
        return [
            {"image_id": frame + 1, "category_id": categories[item.category], **_annotation(item, state)}
            for item, state in project.visible(frame)
        ]

    frames = job.map_frames(annotate, pictures)
    annotations = (annotation for frame in frames for annotation in frame)
    own_file = project.video.is_still and not pictures
    document = {
        "info": {"description": project.name},
        "licenses": [],
        "categories": [{"id": id, "name": name} for name, id in categories.items()],
        "images": [
            {
                "id": frame + 1,
                "file_name": project.path.name if own_file else f"{frame_name(frame)}.jpg",
                "width": width,
                "height": height,
            }
            for frame in range(len(frames))
        ],
        "annotations": [{"id": id, **annotation} for id, annotation in enumerate(annotations, 1)],
    }
    path.write_text(json.dumps(document), encoding="ascii")


def _annotation(item: ProjectObject, state: State) -> dict[str, Any]:
    common = {"iscrowd": 0, "track_id": item.id, "name": item.name}
    if mask := state.packed_mask:
        segmentation = {"size": mask.shape, "counts": _compress(_run_lengths(mask))}
        return {**common, "bbox": mask.box, "area": mask.area, "segmentation": segmentation}
    assert state.box
    x, y, w, h = (round(value, 2) for value in state.box)
    corners = [x, y, x + w, y, x + w, y + h, x, y + h]
    return {**common, "bbox": [x, y, w, h], "area": w * h, "segmentation": [corners]}


def _run_lengths(mask: PackedMask) -> list[int]:
    """Alternating runs of 0 and 1 down the frame's columns, found from the mask's box alone."""
    height, width = mask.shape
    columns, rows = np.nonzero(np.diff(mask.crop().T, axis=1, prepend=False, append=False))
    edges, counts = np.unique((columns + int(mask.box.x)) * height + rows + int(mask.box.y), return_counts=True)
    edges = edges[(counts == 1) & (edges < height * width)]  # A run that carries on in the next column has no edge.
    return np.diff(edges, prepend=0, append=height * width).tolist()


def _compress(runs: list[int]) -> str:
    """COCO's text form: signed groups of five bits, of each run less the one two before it from the fourth on."""
    text = bytearray()
    for index, run in enumerate(runs):
        value = run - runs[index - 2] if index > 2 else run
        while not -16 <= value < 16:
            text.append(ord("0") + (value & 31 | 32))
            value >>= 5
        text.append(ord("0") + (value & 31))
    return text.decode()


FORMAT = Format("coco", "COCO", "One JSON file of boxes and run-length masks.", _paths, _write)
