"""The picture with everything but the objects made transparent."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, always, file_or_folder
from segtrack.exporters.picture_files import save_png
from segtrack.exporters.rasters import fill


def _write(job: Job, path: Path) -> Writing:
    files = job.frame_files(path, ".png")

    def write_frame(frame: int, picture: NDArray[np.uint8]) -> None:
        inside = np.zeros(picture.shape[:2], np.uint8)
        for _, state in job.project.visible(frame):
            fill(inside, state, 1)
        colors = picture if picture.shape[2] == 4 else cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
        # The colours outside go too, or anyone could bring the background back.
        save_png(cv2.bitwise_and(colors, colors, mask=inside), files[frame])

    yield EachFrame(write_frame, needs_picture=always)


FORMAT = Format(
    "cutout",
    "Cut-out",
    "The objects on a transparent background, as PNG.",
    lambda project, _: file_or_folder(project, "cutout", ".png"),
    _write,
)
