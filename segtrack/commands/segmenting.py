"""`segtrack segment`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import segtrack
from segtrack.commands.exporting import Destination, print_paths
from segtrack.commands.options import Formats, OutputFolder, Overwrite, with_settings
from segtrack.commands.terminal import progress_bar, report
from segtrack.errors import InputError, SegtrackError
from segtrack.project import Project
from segtrack.settings import ExportSettings, SegmentSettings
from segtrack_core.threads import stage


@with_settings
def segment(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="The pictures to segment.")],
    output: OutputFolder,
    formats: Formats = ["labels"],  # noqa: B006
    overwrite: Overwrite = False,
    *,
    settings: SegmentSettings,
    export_settings: ExportSettings,
) -> None:
    """Split images into regions, and write them as DIR/STEM.labels.png or in other formats.

    Example: segtrack segment photo.jpg -o out --color-radius 8
    """
    destination, failed = Destination(output, formats, overwrite, export_settings), False
    for path, name in output_names(images).items():
        try:
            with progress_bar(path.name) as progress:
                project = Project(path)
                project.name = name
                with project.video as video:
                    if not video.is_still:
                        raise InputError(f"{path} has several frames, and segment takes single images.")
                    result = segtrack.segment(video[0], progress=stage(progress, 0, 0.8), **dict(settings))
                    project.add_regions(result.labels)
                    destination.check(project, images)
                    written = destination.write(project, stage(progress, 0.8, 1))
            print_paths(written)
        except SegtrackError as error:
            report(error)
            failed = True
    if failed:
        raise typer.Exit(1)


def output_names(paths: list[Path]) -> dict[Path, str]:
    """Each file's stem, or as much more of its path as tells it from the others, even where case is ignored."""
    names = {path: path.stem for path in paths}
    for longer in lambda path: path.name, lambda path: "_".join(path.absolute().parts[1:]):
        uses = Counter(name.casefold() for name in names.values())
        names = {path: longer(path) if uses[name.casefold()] > 1 else name for path, name in names.items()}
    return names
