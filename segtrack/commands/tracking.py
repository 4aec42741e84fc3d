"""`segtrack track`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from segtrack import batch
from segtrack.commands.batches import Work, as_batch
from segtrack.commands.options import Formats, with_settings
from segtrack.errors import InputError
from segtrack.settings import ExportSettings, MotionSettings, TrackSettings


@with_settings
@as_batch
def track(
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO...", help="Video files, folders of frames, or folders of either.")
    ] = [],  # noqa: B006
    boxes: Annotated[
        list[str],
        typer.Option(
            "--box", metavar="X,Y,W,H", help="An object's left, top, width and height in pixels; repeat it for several."
        ),
    ] = [],  # noqa: B006
    masks_files: Annotated[
        list[Path],
        typer.Option("--mask", metavar="PNG", help="An object's mask, or a label image with one object for each id."),
    ] = [],  # noqa: B006
    table: Annotated[
        Path | None,
        typer.Option("--csv", metavar="FILE", help="Boxes for many clips, in the columns clip, frame, x, y, w, h."),
    ] = None,
    detect: Annotated[
        bool, typer.Option("--detect", help="Track everything that moves in front of a fixed camera.")
    ] = False,
    frame: Annotated[
        int | None,
        typer.Option(metavar="N", help="The frame of --box and --mask, from 0. By default, where tracking begins."),
    ] = None,
    span: Annotated[
        str, typer.Option("--range", metavar="FIRST-LAST", help="The frames to track. Either end may be left out.")
    ] = "0-",
    direction: Annotated[str, typer.Option(metavar="NAME", help="One of: forward, backward, both.")] = "forward",
    formats: Formats = ["davis"],  # noqa: B006
    *,
    settings: TrackSettings,
    motion_settings: MotionSettings,
    export_settings: ExportSettings,
) -> Work:
    """Follow objects through videos, and write their masks.

    Example: segtrack track clip.mp4 --box 40,30,60,80 -o out --format davis --format coco
    """
    if not (boxes or masks_files or table or detect):
        raise InputError("Say what to track, with --box, --mask, --csv or --detect.")
    if not (videos or table):
        raise InputError("Give a video to track.")
    first, last = _ends(span)
    if frame is None:
        frame = last if direction == "backward" else first
    starts = [start for path in masks_files for start in batch.read_mask_starts(path, frame)]
    starts += [batch.Start(frame, _numbers(box)) for box in boxes]
    by_clip = batch.read_box_table(table, videos) if table else {}
    task = batch.TrackTask(
        formats, starts, by_clip, detect, first, last, direction, settings, motion_settings, export_settings
    )
    # A clip that the table misspells is reported, though the command line does not name it.
    listed = [clip for clip in by_clip if not videos or not clip.exists()]
    return Work(task, videos + listed, [table, *masks_files])


def _ends(span: str) -> tuple[int, int | None]:
    if not (found := re.fullmatch(r"\s*(\d*)\s*-\s*(\d*)\s*", span)):
        raise InputError(f"A range is FIRST-LAST, such as 10-99, 10- or -99, not {span!r}.")
    return int(found[1] or 0), int(found[2]) if found[2] else None


def _numbers(box: str) -> list[float]:
    try:
        x, y, width, height = map(float, box.split(","))
    except ValueError:
        raise InputError(f"A box is four numbers, X,Y,W,H, not {box!r}.") from None
    return [x, y, width, height]
