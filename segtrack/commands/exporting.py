"""`segtrack export`."""

from pathlib import Path
from typing import Annotated

import typer

from segtrack.commands.options import Formats, with_settings
from segtrack.commands.terminal import print_paths, progress_bar, say, say_error
from segtrack.errors import InputError, MediaChangedError, MediaMissingError, OutputExistsError, SegtrackError
from segtrack.exporters import combine_exports, export_formats, output_paths
from segtrack.outputs import check_targets
from segtrack.project import Project
from segtrack.settings import ExportSettings


@with_settings
def export(
    projects: Annotated[list[Path], typer.Argument(metavar="PROJECT...", help="Saved .segtrack files.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")],
    formats: Formats = ["labels"],  # noqa: B006
    media: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where the project's image or video is now, if it has moved.")
    ] = None,
    accept_changed: Annotated[
        bool, typer.Option("--accept-changed", help="Go on even if the media has changed since saving.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
    *,
    settings: ExportSettings,
) -> None:
    """Write the objects of saved projects. Several projects make one data set.

    Example: segtrack export clip.segtrack -o out --format yolo
    """
    files, chosen = list(dict.fromkeys(projects)), list(dict.fromkeys(formats))
    names: dict[str, Path] = {}
    changed: set[str] = set()

    def write(file: Path, project: Project) -> None:
        if (first := names.setdefault(project.name.casefold(), file)) != file:
            raise InputError(f"{file} and {first} would both be exported as {project.name}; use two folders.")
        made_by = {output / path: format for format in chosen for path in output_paths(project, format, settings)}
        check_targets(list(made_by), files, overwrite)
        written: list[Path] = []
        try:
            with progress_bar(file.name) as progress:
                export_formats(project, chosen, output, settings, overwrite, progress, written)
        finally:
            changed.update(made_by[path] for path in written)
            print_paths(written)
        if project.video.warning:
            say(f"Warning: {project.video.warning}")

    failed = False
    try:
        for file in files:
            try:
                project = _load(file, media, accept_changed)
                with project.video:
                    write(file, project)
            except SegtrackError as error:
                say_error(str(error), isinstance(error, OutputExistsError))
                failed = True
    finally:  # Even after Ctrl-C, a data set must list all that is in its folder.
        for format in sorted(changed, key=chosen.index):
            print_paths(combine_exports(format, output))
    if failed:
        raise typer.Exit(1)


def _load(file: Path, media: Path | None, accept_changed: bool) -> Project:
    try:
        return Project.load(file, media, accept_changed)
    except MediaMissingError as error:
        raise InputError(f"{error} Give its place with --media.") from error
    except MediaChangedError as error:
        raise InputError(f"{error} Add --accept-changed to go on.") from error
