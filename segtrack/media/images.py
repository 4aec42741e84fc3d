"""Image files."""

import os

import numpy as np
from PIL import Image, ImageOps

from segtrack.errors import FileError
from segtrack.media.depth import Pixels


def read_image(path: str | os.PathLike[str]) -> Pixels:
    """Read an image upright, in sRGB and at the file's own depth."""
    try:
        with Image.open(path) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode not in ("L", "RGB", "RGBA", "I;16", "F"):
                image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            return np.array(image)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror or error}.") from error
