"""Label images: each pixel holds its object's id, and 0 is nothing."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from segtrack.exporters.jobs import Format, Job, frame_name
from segtrack.overlays import distinct_colors_for
from segtrack.project import Project
from segtrack.settings import ExportSettings


def label_frame(project: Project, frame: int, dtype: type[np.integer]) -> NDArray[np.integer]:
    """The newer of two objects wins an overlap. An object with no mask fills its box."""
    labels = np.zeros(project.video.shape, dtype)
    for item, state in project.visible(frame):
        if state.packed_mask:
            np.copyto(labels[state.packed_mask.box.slices], item.id, where=state.packed_mask.crop())
        elif state.box:
            labels[state.box.slices] = item.id
    return labels


def save_labels(labels: NDArray[np.integer], palette: bytes, path: Path) -> None:
    picture = Image.fromarray(labels)
    if labels.dtype == np.uint8:
        picture.putpalette(palette)
    # Labels are long runs, which the quickest setting packs nearly as well as the best.
    picture.save(path, compress_level=1, compression="tiff_adobe_deflate")


def highest_id(project: Project) -> int:
    return max((item.id for item in project.objects), default=0)


def _container(project: Project) -> tuple[type[np.integer], str]:
    """The narrowest type, and its suffix, in which no id wraps."""
    highest = highest_id(project)
    return (np.uint8, ".png") if highest < 1 << 8 else (np.uint16, ".png") if highest < 1 << 16 else (np.int32, ".tif")


def _paths(project: Project, _: ExportSettings) -> list[Path]:
    return [Path(f"{project.name}.labels{_container(project)[1] if project.video.is_still else ''}")]


def _write(job: Job, path: Path) -> None:
    dtype, suffix = _container(job.project)
    palette, still = bytes(3) + distinct_colors_for(255).tobytes(), job.project.video.is_still
    if not still:
        path.mkdir()
    job.map_frames(
        lambda frame: save_labels(
            label_frame(job.project, frame, dtype), palette, path if still else path / (frame_name(frame) + suffix)
        )
    )


FORMAT = Format("labels", "Label PNG", "One image per frame, whose pixels hold object ids.", _paths, _write)
