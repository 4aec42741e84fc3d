"""A black-and-white picture of each object, whole even where another overlaps it."""

import re
import sys
from pathlib import Path

import numpy as np

from segtrack.exporters.jobs import Format, Job
from segtrack.exporters.png_files import save_flat_png
from segtrack.exporters.rasters import fill
from segtrack.project import ProjectObject
from segtrack_core.threads import map_items

_NAME_LENGTH = 50  # At four bytes a character, still within what file systems allow.


def _file_name(item: ProjectObject) -> str:
    """The id, which keeps names apart, and as much of the name as any file system takes."""
    encoding = sys.getfilesystemencoding()
    words = re.findall(r"\w+", item.name.encode(encoding, "ignore").decode(encoding)[:_NAME_LENGTH])
    return "-".join([f"{item.id:03}", *words])


def _write(job: Job, folder: Path) -> None:
    video = job.project.video
    folder.mkdir()
    masks = [
        (item.states.get(frame), file)
        for item in job.project.objects
        for frame, file in enumerate(job.frame_files(folder / (_file_name(item) + ".png" * video.is_still), ".png"))
    ]

    def write_mask(index: int) -> None:
        (state, file), pixels = masks[index], np.zeros(video.shape, np.uint8)
        if state:
            fill(pixels, state, 255)
        save_flat_png(pixels, file)

    map_items(write_mask, range(len(masks)), job.progress)


FORMAT = Format(
    "masks",
    "Black-and-white masks",
    "A PNG for each object and frame, white where the object is.",
    lambda project, _: [Path(f"{project.name}.masks")],
    _write,
)
