"""Object ids as one NumPy array: (height, width) for an image, and (frames, height, width) for a clip."""

from pathlib import Path

import numpy as np

from segtrack.exporters.jobs import Format, Job
from segtrack.exporters.rasters import label_frame, label_type


def _write(job: Job, path: Path) -> None:
    video, dtype = job.project.video, label_type(job.project)
    shape = video.shape if video.is_still else (len(video), *video.shape)
    # Frame by frame, since a clip may not fit in memory, and a full disk kills a program that writes to a mapped file.
    with path.open("wb") as file:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for frame in range(len(video)):
            file.write(label_frame(job.project, frame, dtype).data)
            if job.progress:
                job.progress((frame + 1) / len(video))


FORMAT = Format(
    "npy",
    "NumPy array",
    "One uncompressed array of object ids, for numpy.load.",
    lambda project, _: [Path(f"{project.name}.labels.npy")],
    _write,
)
