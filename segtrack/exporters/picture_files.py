"""Writing PNG and JPEG files quickly."""

import struct
import zlib
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from segtrack.errors import InputError

_JPEG_QUALITY, _JPEG_SIDE = 95, 65_500
# In zlib-ng, long runs pack both faster and smaller at this level than at the lowest.
_RUNS_LEVEL = 2
_GRAY, _RGB, _PALETTE, _RGBA = 0, 2, 3, 6
_NO_FILTER, _UP_FILTER = 0, 2


def jpeg_bytes(picture: NDArray[np.uint8]) -> bytes:
    """Alpha is dropped."""
    if max(picture.shape) > _JPEG_SIDE:
        raise InputError(f"A JPEG holds up to {_JPEG_SIDE:,} pixels a side; leave the pictures out.")
    return bytes(imagecodecs.jpeg8_encode(np.ascontiguousarray(picture[..., :3]), _JPEG_QUALITY))


def save_jpeg(picture: NDArray[np.uint8], path: Path) -> None:
    path.write_bytes(jpeg_bytes(picture))


def save_png(pixels: NDArray[Any], path: Path) -> None:
    """Grey, RGB or RGBA, of 8 or 16 bits. Each row is stored less the one above, which suits most pictures."""
    values = pixels.astype(pixels.dtype.newbyteorder(">"), copy=False).reshape(len(pixels), -1).view(np.uint8)
    rows = np.empty((len(values), 1 + values.shape[1]), np.uint8)
    rows[:, 0], rows[0, 1:] = _UP_FILTER, values[0]
    np.subtract(values[1:], values[:-1], out=rows[1:, 1:])
    kind = _GRAY if pixels.ndim == 2 else _RGB if pixels.shape[2] == 3 else _RGBA
    path.write_bytes(_png(pixels, kind, rows))


def flat_png_bytes(values: NDArray[Any], palette: bytes | None = None) -> bytes:
    """An 8-bit grey or palette picture of flat areas, which need no filter."""
    rows = np.empty((len(values), 1 + values.shape[1]), np.uint8)
    rows[:, 0], rows[:, 1:] = _NO_FILTER, values
    return _png(values, _PALETTE if palette else _GRAY, rows, palette)


def _png(pixels: NDArray[Any], kind: int, rows: NDArray[np.uint8], palette: bytes | None = None) -> bytes:
    """Framing the rows ourselves lets zlib-ng pack them, which is much quicker than libpng or Pillow."""
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", *pixels.shape[1::-1], 8 * pixels.itemsize, kind),
        *([b"PLTE" + palette] if palette else []),
        b"IDAT" + imagecodecs.zlibng_encode(rows.ravel(), level=_RUNS_LEVEL),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
