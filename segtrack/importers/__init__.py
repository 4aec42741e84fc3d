"""Reading other tools' masks as objects with keyframes."""

import os
import warnings
from pathlib import Path

from segtrack.importers.coco import read_coco
from segtrack.importers.results import MaskImport
from segtrack.media.failures import reading, unreadable
from segtrack.project import Project, ProjectObject
from segtrack.settings import Progress
lazy from segtrack.importers.label_images import read_label_images

__all__ = ["MaskImport", "import_masks", "read_masks"]


def import_masks(project: Project, path: str | os.PathLike[str], frame: int = 0) -> list[ProjectObject]:
    """Add the objects of a label image, a folder of them, or a COCO file. A lone picture's go into `frame`."""
    found = read_masks(project, path, frame)
    if found.warning:
        warnings.warn(found.warning, stacklevel=2)
    return project.add_objects(found.entries)


def read_masks(
    project: Project, path: str | os.PathLike[str], frame: int = 0, progress: Progress | None = None
) -> MaskImport:
    """The slow half of `import_masks`. It changes nothing, so any thread may call it."""
    found = MaskImport(project, Path(path), frame)
    with reading(found.path):
        (read_coco if found.path.suffix.lower() == ".json" else read_label_images)(found, progress)
    if not found.entries:
        raise unreadable(found.path, "it holds no objects")
    return found
