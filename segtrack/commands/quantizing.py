"""`segtrack quantize`."""

from pathlib import Path
from typing import Annotated

import typer

import segtrack
from segtrack.commands.exporting import print_paths
from segtrack.commands.options import OutputFolder, Overwrite, formats_option, with_settings
from segtrack.commands.segmenting import output_names
from segtrack.commands.terminal import progress_bar, report
from segtrack.errors import SegtrackError
from segtrack.outputs import check_targets
from segtrack.palettes.parsing import parse_colors, read_palette
from segtrack.palettes.writers import PALETTE_FORMATS, export_palette, palette_path
from segtrack.settings import QuantizeSettings


@with_settings
def quantize(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="The pictures to reduce.")],
    output: OutputFolder,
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
    overwrite: Overwrite = False,
    *,
    settings: QuantizeSettings,
) -> None:
    """Reduce images to a palette, and write them as DIR/STEM.quantized.png or write the palette itself.

    Example: segtrack quantize photo.jpg -k 8 -o out --format png --format gpl
    """
    pinned, inputs = parse_colors(pins), [*images, *filter(None, [palette_file])]
    palette, failed = read_palette(palette_file) if palette_file else None, False
    if shared and palette is None:
        with progress_bar("Finding one palette") as progress:
            pictures = map(segtrack.read_image, images)
            palette = segtrack.shared_palette(pictures, pinned=pinned, progress=progress, **dict(settings))
    for path, name in output_names(images).items():
        try:
            check_targets([output / palette_path(format, name) for format in formats], inputs, overwrite)
            with progress_bar(path.name) as progress:
                image = segtrack.read_image(path)
                result = segtrack.quantize(image, pinned=pinned, palette=palette, progress=progress, **dict(settings))
            for format in dict.fromkeys(formats):
                print_paths(export_palette(result, format, output, name, overwrite=overwrite))
        except SegtrackError as error:
            report(error)
            failed = True
    if failed:
        raise typer.Exit(1)
