"""The layout of the DAVIS video segmentation benchmark."""

from pathlib import Path

import numpy as np

from segtrack.exporters.jobs import Format, Job
from segtrack.exporters.png_files import save_flat_png
from segtrack.exporters.rasters import highest_id, label_frame
from segtrack.project import Project
from segtrack.settings import ExportSettings

VOID = 255

# The PASCAL VOC colours: an id's bits are dealt out to red, green and blue, from the top bit of each down.
PALETTE = bytes(
    sum((label >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
    for label in range(256)
    for channel in range(3)
)


def _objection(project: Project) -> str | None:
    highest = highest_id(project)
    sentence = f"DAVIS holds object ids up to {VOID - 1}, but these reach {highest}; use labels or coco."
    return sentence if highest >= VOID else None


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    kinds = ["Annotations", "JPEGImages"] if settings.pictures else ["Annotations"]
    return [Path("davis", kind, "Full-Resolution", project.name) for kind in kinds]


def _write(job: Job, annotations: Path, pictures: Path | None = None) -> None:
    files = job.numbered(annotations, "{:05}.png")
    job.map_frames(
        lambda frame: save_flat_png(label_frame(job.project, frame, np.uint8), files[frame], PALETTE),
        job.numbered(pictures),
    )


FORMAT = Format(
    "davis",
    "DAVIS",
    "A palette PNG for every frame, laid out as in the DAVIS benchmark.",
    _paths,
    _write,
    settings=("pictures",),
    objection=_objection,
)
