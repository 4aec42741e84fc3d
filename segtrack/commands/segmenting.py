"""`segtrack segment`."""

from pathlib import Path
from typing import Annotated

import typer

from segtrack import batch
from segtrack.commands.batches import Work, as_batch
from segtrack.commands.options import Formats, with_settings
from segtrack.settings import ExportSettings, SegmentSettings


@with_settings
@as_batch
def segment(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures, or folders of them.")],
    formats: Formats = ["labels"],  # noqa: B006
    *,
    settings: SegmentSettings,
    export_settings: ExportSettings,
) -> Work:
    """Split images into regions, and write them as DIR/STEM.labels.png or in other formats.

    Example: segtrack segment photo.jpg -o out --color-radius 8
    """
    return Work(batch.SegmentTask(formats, settings, export_settings), images)
