"""Writing a project's objects in the formats that other tools read. Each format is one module, listed here."""

import os
from pathlib import Path
from typing import Any

from segtrack.errors import InputError
from segtrack.exporters import coco, davis, label_images, measurement_table
from segtrack.exporters.jobs import Format, Job
from segtrack.outputs import checked_name, staged
from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress

__all__ = ["FORMATS", "Format", "export", "output_paths"]

FORMATS = {format.name: format for format in (label_images.FORMAT, davis.FORMAT, coco.FORMAT, measurement_table.FORMAT)}


def export(
    project: Project,
    format: str,
    folder: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Path]:
    """Write a project under `folder`, whole or not at all, and return the files and folders that were made.

    An earlier export of the same name is replaced only with `overwrite`, and the project's media never is.
    Further keywords are those of `ExportSettings`.
    """
    options = ExportSettings.of(**settings)
    with staged(Path(folder), output_paths(project, format, options), project.video.sources, overwrite) as staging:
        FORMATS[format].write(Job(project, options, progress), *staging.drafts)
    return staging.targets


def output_paths(project: Project, format: str, settings: ExportSettings) -> list[Path]:
    """What an export would make, relative to its folder."""
    if format not in FORMATS:
        raise InputError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    checked_name(project.name)
    return FORMATS[format].paths(project, settings)
