"""Writing a project's objects in the formats that other tools read. Each format is one module, listed here."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from segtrack.errors import InputError, check_choice
from segtrack.exporters import (
    arrays,
    coco,
    cutouts,
    cvat,
    davis,
    label_images,
    labelme,
    measurement_table,
    mot,
    object_masks,
    overlay_pictures,
    overlay_video,
    svg,
    yolo,
)
from segtrack.exporters.feeds import Feed
from segtrack.exporters.jobs import Format, Job, Writing
from segtrack.exporters.kept_pictures import check_kept_pictures
from segtrack.outputs import checked_name, staged, writing
from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress

__all__ = ["FORMATS", "Format", "combine_exports", "export", "export_formats", "output_paths"]

FORMATS: dict[str, Format] = {
    module.FORMAT.name: module.FORMAT
    for module in (
        *(label_images, object_masks, cutouts, overlay_pictures, overlay_video, svg, measurement_table, arrays),
        *(coco, yolo, davis, mot, cvat, labelme),
    )
}


def export(
    project: Project,
    format: str,
    folder: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    combine: bool = True,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Path]:
    """Write a project under `folder`, whole or not at all, and return the files and folders that were made for it.

    An earlier export of the same name is replaced only with `overwrite`, and the project's media never is.
    To export many projects quickly, turn `combine` off and call `combine_exports` after the last.
    Further keywords are those of `ExportSettings`.
    """
    written: list[Path] = []
    export_formats(project, [format], Path(folder), ExportSettings.of(**settings), overwrite, progress, written)
    if combine:
        combine_exports(format, folder)
    return written


def export_formats(
    project: Project,
    formats: Sequence[str],
    folder: Path,
    settings: ExportSettings,
    overwrite: bool,
    progress: Progress | None,
    written: list[Path],
) -> None:
    """Export in one pass over the video. Each format adds its paths to `written`, even if another fails."""

    def write(chosen: Format, paths: list[Path]) -> Writing:
        check_kept_pictures(project, chosen, settings, folder)
        with staged(folder, paths, project.video.sources, overwrite, chosen.stale(project, folder)) as staging:
            yield from chosen.write(Job(project, settings, progress, folder), *staging.drafts)
        written.extend(staging.targets)

    writings = [write(_named(format), output_paths(project, format, settings)) for format in formats]
    with writing(folder), Feed(project.video, writings) as feed:
        feed.finish(progress)


def combine_exports(format: str, folder: str | os.PathLike[str]) -> list[Path]:
    """Rewrite the files that cover every project exported to `folder`, if the format has any, and return them."""
    with writing(Path(folder)):
        return _named(format).combine(Path(folder))


def output_paths(project: Project, format: str, settings: ExportSettings) -> list[Path]:
    """What an export would make for this project, relative to its folder. Raises if the format does not suit it."""
    checked_name(project.name)
    if objection := _named(format).objection(project):
        raise InputError(objection)
    return _named(format).paths(project, settings)


def _named(format: str) -> Format:
    check_choice("format", format, FORMATS)
    return FORMATS[format]
