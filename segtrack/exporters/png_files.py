"""Writing PNG files quickly."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# In zlib-ng, long runs pack both faster and smaller at this level than at the lowest.
_RUNS_LEVEL = 2


def save_png(pixels: NDArray[Any], path: Path) -> None:
    """Grey, RGB or RGBA, of 8 or 16 bits."""
    import imagecodecs

    # Trying every filter on every row would take most of the time.
    path.write_bytes(imagecodecs.png_encode(pixels, level=1, filter=imagecodecs.PNG.FILTER.UP))


def save_flat_png(values: NDArray[Any], path: Path, palette: bytes | None = None) -> None:
    """An 8-bit grey or palette picture of flat areas, which need no filter. Several times as fast as Pillow."""
    import imagecodecs

    height, width = values.shape
    rows = np.empty((height, 1 + width), np.uint8)
    rows[:, 0], rows[:, 1:] = 0, values  # Each row starts with the number of its filter.
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, 3 if palette else 0),
        *([b"PLTE" + palette] if palette else []),
        b"IDAT" + imagecodecs.zlibng_encode(rows.tobytes(), level=_RUNS_LEVEL),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
