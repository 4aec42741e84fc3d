"""`segtrack track`."""

from pathlib import Path
from typing import Annotated

import typer

import segtrack
from segtrack.commands.exporting import Destination, print_paths
from segtrack.commands.options import Formats, OutputFolder, Overwrite, with_settings
from segtrack.commands.terminal import progress_bar
from segtrack.errors import InputError
from segtrack.project import Project
from segtrack.settings import ExportSettings, TrackSettings


@with_settings
def track(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="A video file, or a folder of frames.")],
    boxes: Annotated[
        list[str],
        typer.Option(
            "--box", metavar="X,Y,W,H", help="An object's left, top, width and height in pixels; repeat it for several."
        ),
    ],
    output: OutputFolder,
    frame: Annotated[int, typer.Option(metavar="N", help="The frame that the boxes are in, from 0.")] = 0,
    formats: Formats = ["davis"],  # noqa: B006
    overwrite: Overwrite = False,
    *,
    settings: TrackSettings,
    export_settings: ExportSettings,
) -> None:
    """Follow objects through a video, and write their masks.

    Example: segtrack track clip.mp4 --box 40,30,60,80 -o out --format davis --format coco
    """
    destination, project = Destination(output, formats, overwrite, export_settings), Project(video)
    with project.video:
        for box in boxes:
            project.add_object(frame=frame, box=_numbers(box))
        destination.check(project, [])
        with progress_bar("Tracking") as progress:
            segtrack.track(project, progress=progress, **dict(settings))
        with progress_bar("Writing") as progress:
            written = destination.write(project, progress)
        if project.video.warning:
            typer.echo(f"Warning: {project.video.warning}", err=True)
    print_paths(written)


def _numbers(box: str) -> list[float]:
    try:
        x, y, width, height = map(float, box.split(","))
    except ValueError:
        raise InputError(f"A box is four numbers, X,Y,W,H, not {box!r}.") from None
    return [x, y, width, height]
