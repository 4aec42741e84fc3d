"""Label images: each pixel holds its object's id, and 0 is nothing."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, file_or_folder
from segtrack.exporters.picture_files import flat_png_bytes, save_png
from segtrack.exporters.rasters import label_frame, label_type
from segtrack.overlays import distinct_colors_for
from segtrack.project import Project


def _suffix(project: Project) -> str:
    return ".tif" if label_type(project) is np.int32 else ".png"


def _write(job: Job, path: Path) -> Writing:
    dtype, files = label_type(job.project), job.frame_files(path, _suffix(job.project))
    palette = np.vstack([np.zeros(3, np.uint8), distinct_colors_for(255)])
    for item in job.project.objects if dtype is np.uint8 else []:
        palette[item.id] = item.color

    def write_frame(frame: int) -> None:
        labels = label_frame(job.project, frame, dtype)
        if dtype is np.uint8:
            files[frame].write_bytes(flat_png_bytes(labels, palette.tobytes()))
        elif dtype is np.uint16:
            save_png(labels, files[frame])
        else:
            encoded = io.BytesIO()  # So that a full disk is reported as such, and not as an encoder's error.
            Image.fromarray(labels).save(encoded, "TIFF", compression="tiff_adobe_deflate")
            files[frame].write_bytes(encoded.getvalue())

    yield EachFrame(write_frame)


FORMAT = Format(
    "labels",
    "Label PNG",
    "One image per frame, whose pixels hold object ids.",
    lambda project, _: file_or_folder(project, "labels", _suffix(project)),
    _write,
    needs_all_objects=True,
)
