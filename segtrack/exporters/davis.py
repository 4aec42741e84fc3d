"""The layout of the DAVIS video segmentation benchmark."""

from pathlib import Path

import numpy as np

from segtrack.errors import InputError
from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.picture_files import flat_png_bytes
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


def _write(job: Job, annotations: Path, pictures: Path | None = None) -> Writing:
    files = job.numbered(annotations, "{:05}.png")

    def write_frame(frame: int) -> None:
        try:
            labels = label_frame(job.project, frame, np.uint8)
        except OverflowError:  # Detection has added too many objects since the start.
            raise InputError(_objection(job.project)) from None
        files[frame].write_bytes(flat_png_bytes(labels, PALETTE))

    yield EachFrame(write_frame, job.numbered(pictures))


FORMAT = Format(
    "davis",
    "DAVIS",
    "A palette PNG for every frame, laid out as in the DAVIS benchmark.",
    _paths,
    _write,
    settings=("pictures",),
    objection=_objection,
)
