"""`segtrack quantize`."""

from pathlib import Path
from typing import Annotated

import typer

from segtrack import batch
from segtrack.commands.batches import Work, as_batch
from segtrack.commands.options import formats_option, with_settings
from segtrack.palettes.parsing import read_palette
from segtrack.palettes.writers import PALETTE_FORMATS
from segtrack.settings import QuantizeSettings


@with_settings
@as_batch
def quantize(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures, or folders of them.")],
    formats: Annotated[list[str], formats_option(PALETTE_FORMATS)] = ["png"],  # noqa: B006
    pins: Annotated[
        list[str],
        typer.Option("--pin", metavar="COLOUR", help="A colour to keep, such as ff8800; repeat it for several."),
    ] = [],  # noqa: B006
    palette_file: Annotated[
        Path | None,
        typer.Option("--palette", metavar="FILE", help="Use a saved palette: GIMP, JSON, CSS or a list of colours."),
    ] = None,
    shared: Annotated[bool, typer.Option("--shared", help="Find one palette for all the images.")] = False,
    *,
    settings: QuantizeSettings,
) -> Work:
    """Reduce images to a palette, and write them as DIR/STEM.quantized.png or write the palette itself.

    Example: segtrack quantize photo.jpg -k 8 -o out --format png --format gpl
    """
    palette = read_palette(palette_file).tolist() if palette_file else None
    return Work(batch.QuantizeTask(formats, settings, pins, palette, shared), images, [palette_file])
