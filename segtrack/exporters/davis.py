"""The layout of the DAVIS video segmentation benchmark."""

from pathlib import Path

import numpy as np

from segtrack.errors import InputError
from segtrack.exporters.jobs import Format, Job, frame_name
from segtrack.exporters.label_images import highest_id, label_frame, save_labels
from segtrack.project import Project
from segtrack.settings import ExportSettings

_HIGHEST_ID = 254  # 255 means void.

# The PASCAL VOC colours: an id's bits are dealt out to red, green and blue, from the top bit of each down.
_PALETTE = bytes(
    sum((label >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
    for label in range(256)
    for channel in range(3)
)


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    if (highest := highest_id(project)) > _HIGHEST_ID:
        raise InputError(f"DAVIS holds object ids up to {_HIGHEST_ID}, but these reach {highest}; use labels or coco.")
    kinds = ["Annotations", "JPEGImages"] if settings.pictures else ["Annotations"]
    return [Path("davis", kind, "Full-Resolution", project.name) for kind in kinds]


def _write(job: Job, annotations: Path, pictures: Path | None = None) -> None:
    annotations.mkdir()

    def write_frame(frame: int) -> None:
        save_labels(label_frame(job.project, frame, np.uint8), _PALETTE, annotations / f"{frame_name(frame)}.png")

    job.map_frames(write_frame, pictures)


FORMAT = Format("davis", "DAVIS", "A palette PNG for every frame, laid out as in the DAVIS benchmark.", _paths, _write)
