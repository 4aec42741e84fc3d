"""Object ids as one NumPy array: (height, width) for an image, and (frames, height, width) for a clip."""

from pathlib import Path

import numpy as np

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing
from segtrack.exporters.rasters import label_frame, label_type


def _write(job: Job, path: Path) -> Writing:
    video, dtype = job.project.video, label_type(job.project)
    shape = video.shape if video.is_still else (len(video), *video.shape)
    with path.open("wb") as file:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        start = file.tell()

    # Frame by frame, since a clip may not fit in memory, and a full disk kills a program that writes to a mapped file.
    def write_frame(frame: int) -> None:
        labels = label_frame(job.project, frame, dtype)
        with path.open("r+b") as file:
            file.seek(start + frame * labels.nbytes)
            file.write(labels.data)

    yield EachFrame(write_frame)


FORMAT = Format(
    "npy",
    "NumPy array",
    "One uncompressed array of object ids, for numpy.load.",
    lambda project, _: [Path(f"{project.name}.labels.npy")],
    _write,
    needs_all_objects=True,
)
