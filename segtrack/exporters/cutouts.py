"""The picture with everything but the objects made transparent."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, always, file_or_folder
from segtrack.exporters.picture_files import save_png
from segtrack.exporters.rasters import cut_out


def _write(job: Job, path: Path) -> Writing:
    files = job.frame_files(path, ".png")

    def write_frame(frame: int, picture: NDArray[np.uint8]) -> None:
        save_png(cut_out(picture, (state for _, state in job.project.visible(frame))), files[frame])

    yield EachFrame(write_frame, needs_picture=always)


FORMAT = Format(
    "cutout",
    "Cut-out",
    "The objects on a transparent background, as PNG.",
    lambda project, _: file_or_folder(project, "cutout", ".png"),
    _write,
)
