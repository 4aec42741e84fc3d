"""A black-and-white picture of each object, whole even where another overlaps it."""

import re
import sys
from pathlib import Path

import numpy as np

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.picture_files import flat_png_bytes
from segtrack.exporters.rasters import fill
from segtrack.project import ProjectObject
from segtrack_core.threads import map_items

_NAME_LENGTH = 50  # At four bytes a character, still within what file systems allow.


def _file_name(item: ProjectObject) -> str:
    """The id, which keeps names apart, and as much of the name as any file system takes."""
    encoding = sys.getfilesystemencoding()
    words = re.findall(r"\w+", item.name.encode(encoding, "ignore").decode(encoding)[:_NAME_LENGTH])
    return "-".join([f"{item.id:03}", *words])


def _write(job: Job, folder: Path) -> Writing:
    video, objects = job.project.video, job.project.objects
    folder.mkdir()
    files = {item: job.frame_files(folder / (_file_name(item) + ".png" * video.is_still), ".png") for item in objects}
    blank = flat_png_bytes(np.zeros(video.shape, np.uint8))

    def write_mask(item: ProjectObject, frame: int = 0) -> None:
        content = blank
        if (state := item.states.get(frame)) and state.box:
            fill(pixels := np.zeros(video.shape, np.uint8), state, 255)
            content = flat_png_bytes(pixels)
        files[item][frame].write_bytes(content)

    def write_frame(frame: int) -> None:
        for item in objects:
            write_mask(item, frame)

    if video.is_still:  # Its one frame may have thousands of objects to share out.
        map_items(write_mask, objects, job.progress)
    else:
        yield EachFrame(write_frame)


FORMAT = Format(
    "masks",
    "Black-and-white masks",
    "A PNG for each object and frame, white where the object is.",
    lambda project, _: [Path(f"{project.name}.masks")],
    _write,
    needs_all_objects=True,
)
