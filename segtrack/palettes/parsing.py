"""Colours and palettes as people and other programs write them."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from segtrack.errors import FileError, InputError

type ColorLike = str | Sequence[int] | NDArray[np.integer]

MOST_COLORS = 256
_MOST_BYTES = 1 << 20


def hex_code(color: Iterable[int]) -> str:
    return "#" + bytes(map(int, color)).hex()


def parse_color(color: ColorLike) -> tuple[int, ...]:
    """(r, g, b) from three numbers, a hex code with or without its #, "r,g,b", or any CSS form."""
    try:
        channels: Any = color
        if isinstance(color, str):
            text = color.strip()
            if re.fullmatch(r"[0-9a-fA-F]{6}", text):
                text = "#" + text
            channels = [int(part) for part in text.split(",")] if text[:1].isdigit() else ImageColor.getrgb(text)[:3]
        if len(channels) == 3 and all(channel in range(256) for channel in channels):
            return tuple(map(int, channels))
    except TypeError, ValueError:
        pass
    raise InputError(f"{color!r} is not a colour; give #rrggbb, a name, or three whole numbers from 0 to 255.")


def parse_colors(colors: Iterable[ColorLike]) -> NDArray[np.uint8]:
    """(k, 3), in the order given."""
    rows = [parse_color(color) for color in ([colors] if isinstance(colors, str) else colors)]
    if len(rows) > MOST_COLORS:
        raise InputError(f"A palette holds at most {MOST_COLORS} colours, not {len(rows)}.")
    return np.array(rows, np.uint8).reshape(-1, 3)


def read_palette(path: str | os.PathLike[str]) -> NDArray[np.uint8]:
    """Read a GIMP palette, the JSON or CSS that segtrack writes, or a list with one colour to a line."""
    file = Path(path)
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise InputError("It is larger than 1 MB.")
        text = file.read_text(encoding="utf-8-sig", errors="replace").strip()
        palette = parse_colors({".json": _from_json, ".css": _from_css}.get(file.suffix.lower(), _from_lines)(text))
    except OSError as error:
        raise FileError(f"Cannot read {file}: {str(error.strerror).lower()}.") from error
    except ValueError as error:
        raise FileError(f"Cannot read {file} as a palette: {str(error).rstrip('.')}.") from error
    if len(palette) == 0:
        raise FileError(f"{file} holds no colours.")
    return palette


def _from_json(text: str) -> list[ColorLike]:
    document = json.loads(text)
    entries = document.get("colors") if isinstance(document, dict) else document
    if not isinstance(entries, list):
        raise InputError('it has no list of "colors"')
    return [entry.get("hex") or entry.get("rgb", entry) if isinstance(entry, dict) else entry for entry in entries]


def _from_css(text: str) -> list[ColorLike]:
    return re.findall(r"--[\w-]+\s*:\s*([^;}]+)", re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL))


def _from_lines(text: str) -> list[ColorLike]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if lines[:1] != ["GIMP Palette"]:
        return list(lines)
    return [",".join(line.split()[:3]) for line in lines[1:] if not re.match(r"#|\w+:", line)]
