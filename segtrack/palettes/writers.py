"""The files that a palette and its repainted picture are saved as."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from segtrack.errors import InputError
from segtrack.outputs import checked_name, staged
from segtrack.palettes.parsing import MOST_COLORS, hex_code
from segtrack_core.threads import map_items
lazy from segtrack.palettes.quantization import Quantization

_SWATCH, _SWATCHES_PER_ROW = 120, 8

# A dataclass evaluates its annotations, which would load the kernels. An alias waits.
type Writer = Callable[[Quantization, Path], object]


@dataclass(frozen=True)
class PaletteFormat:
    name: str
    title: str
    description: str
    suffix: str
    write: Writer


def export_palette(
    result: Quantization,
    format: str,
    folder: str | os.PathLike[str],
    name: str = "image",
    *,
    overwrite: bool = False,
    inputs: Iterable[Path] = (),
) -> list[Path]:
    """Write `name` and the format's suffix under `folder`, whole or not at all. No file of `inputs` is replaced."""
    with staged(Path(folder), [palette_path(format, name)], inputs, overwrite) as staging:
        PALETTE_FORMATS[format].write(result, *staging.drafts)
    return staging.targets


def palette_path(format: str, name: str) -> Path:
    if format not in PALETTE_FORMATS:
        raise InputError(f"The format must be one of {', '.join(PALETTE_FORMATS)}, not {format!r}.")
    return Path(checked_name(name) + PALETTE_FORMATS[format].suffix)


def _write_indexed(result: Quantization, path: Path) -> None:
    """Opaque pixels keep their palette index. Each other pair of colour and alpha needs an entry after those."""
    table, indices = np.pad(result.palette, ((0, 0), (0, 1)), constant_values=255), result.indices.astype(np.uint8)
    if result.source.shape[2] == 4:
        sheer = result.source[..., 3] < 255
        extras, rows = np.unique(result.image[sheer].view(np.uint32).ravel(), return_inverse=True)
        if len(table) + len(extras) > MOST_COLORS:
            Image.fromarray(result.image).save(path)
            return
        indices[sheer] = len(table) + rows
        table = np.vstack([table, extras.view(np.uint8).reshape(-1, 4)])
    picture = Image.fromarray(indices)
    picture.putpalette(table[:, :3].tobytes())
    if table[:, 3].min() < 255:
        picture.info["transparency"] = table[:, 3].tobytes()
    picture.save(path)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", errors="replace", newline="\n")


def _write_gimp(result: Quantization, path: Path) -> None:
    colors = (f"{red:3} {green:3} {blue:3}\t{hex_code((red, green, blue))}" for red, green, blue in result.palette)
    _write_lines(path, ["GIMP Palette", f"Name: {' '.join(path.stem.split())}", *colors])


def _write_json(result: Quantization, path: Path) -> None:
    colors = [
        {"hex": hex_code(color), "rgb": color, "share": round(share, 6)}
        for color, share in zip(result.palette.tolist(), result.shares.tolist(), strict=True)
    ]
    _write_lines(path, ['{"colors": [', ",\n".join(f"  {json.dumps(color)}" for color in colors), "]}"])


def _write_css(result: Quantization, path: Path) -> None:
    variables = (f"  --color-{number}: {hex_code(color)};" for number, color in enumerate(result.palette, 1))
    _write_lines(path, [":root {", *variables, "}"])


def _write_swatches(result: Quantization, path: Path) -> None:
    count = max(len(result.palette), 1)
    columns = min(count, _SWATCHES_PER_ROW if count <= 64 else 2 * _SWATCHES_PER_ROW)
    picture = Image.new("RGBA", (columns * _SWATCH, -(-count // columns) * _SWATCH))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(_SWATCH // 8)
    for index, (color, share) in enumerate(zip(result.palette.tolist(), result.shares, strict=True)):
        left, top = index % columns * _SWATCH, index // columns * _SWATCH
        draw.rectangle((left, top, left + _SWATCH - 1, top + _SWATCH - 1), tuple(color))
        ink = "black" if np.dot(color, (0.3, 0.59, 0.11)) > 140 else "white"
        draw.text((left + 10, top + _SWATCH - 10), f"{hex_code(color)}\n{share:.1%}", ink, font, "ld")
    picture.save(path)


def _write_masks(result: Quantization, folder: Path) -> None:
    folder.mkdir()
    map_items(
        lambda index: Image.fromarray(result.mask(index)).save(
            folder / f"{index:03}-{hex_code(result.palette[index])[1:]}.png", compress_level=1
        ),
        range(len(result.palette)),
    )
    if result.noise is not None:
        Image.fromarray(result.noise).save(folder / "noise.png")


PALETTE_FORMATS = {
    format.name: format
    for format in (
        PaletteFormat("png", "Indexed PNG", "The repainted picture.", ".quantized.png", _write_indexed),
        PaletteFormat("gpl", "GIMP palette", "For GIMP, Inkscape, Krita and Aseprite.", ".gpl", _write_gimp),
        PaletteFormat("json", "JSON", "Each colour with its share of the picture.", ".palette.json", _write_json),
        PaletteFormat("css", "CSS", "Each colour as a custom property.", ".palette.css", _write_css),
        PaletteFormat("swatches", "Swatches", "A picture of the palette.", ".swatches.png", _write_swatches),
        PaletteFormat("masks", "Colour masks", "A black-and-white PNG for each colour.", ".colors", _write_masks),
    )
}
