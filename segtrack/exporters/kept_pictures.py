"""An export without pictures leaves those of an earlier one alone, which is right only if they show the same media."""

from pathlib import Path

import cv2
import numpy as np

from segtrack.errors import FileError
from segtrack.exporters.jobs import Format
from segtrack.media import Video, read_image, to_rgb8
from segtrack.media.folder_pages import frame_files
from segtrack.project import Project
from segtrack.settings import ExportSettings

_THUMBNAIL, _MOST_DIFFERENCE = 16, 8  # In cells and in levels. Compression stays far below this.
_LEAST_CELL = 8  # In pixels. JPEG smears colours within so large a block.


def check_kept_pictures(project: Project, format: Format, settings: ExportSettings, folder: Path) -> None:
    """They are never removed instead, since they may be the user's own."""
    if settings.pictures:
        return
    written = set(format.paths(project, settings))
    with_pictures = format.paths(project, settings.model_copy(update={"pictures": True}))
    first = next((folder / path for path in with_pictures if path not in written), None)
    if first and not _may_show(first, project.video):
        raise FileError(
            f"{first} does not show {project.path.name}; include pictures to replace it, or choose another folder."
        )


def _may_show(path: Path, video: Video) -> bool:
    """Judged by the first picture, and by the number of them in a folder."""
    try:
        files = frame_files(path) if path.is_dir() else [path]
        kept = to_rgb8(read_image(files[0]))
    except FileError:  # There are none.
        return True
    if len(files) > len(video) or kept.shape[:2] != video.shape:
        return False
    cells = [min(max(side // _LEAST_CELL, 1), _THUMBNAIL) for side in video.shape[::-1]]
    old, new = (cv2.resize(each, cells, interpolation=cv2.INTER_AREA)[..., :3] for each in (kept, video[0]))
    return bool(np.mean(cv2.absdiff(old, new)) < _MOST_DIFFERENCE)
