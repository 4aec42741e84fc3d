"""A picture that shows which objects to track."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from segtrack.batch.track_task import Start
from segtrack.errors import FileError
from segtrack.masks import PackedMask
from segtrack.media import read_image
from segtrack.media.formats import image_format

_MOST_OBJECTS = 1000
_MOST_PAINTS = 32  # A transparent layer with more colours than this is the cut-out of one object.
_VOID = 255  # In the palette images of DAVIS and PASCAL VOC, it marks the pixels that nobody judged.


def read_mask_starts(path: str | os.PathLike[str], frame: int | None = 0) -> list[Start]:
    """One start for each id, grey level or colour, in rising order. Zero, black and transparent are the background."""
    file = Path(path)
    labels = _labels(file)
    ids = np.unique(labels[labels != 0])
    if len(ids) == 0:
        raise FileError(f"The mask {file} is empty.")
    if len(ids) > _MOST_OBJECTS:
        raise FileError(f"{file} is not a mask: it has {len(ids):,} colours, and the limit is {_MOST_OBJECTS:,}.")
    return [Start(frame, mask=PackedMask.pack(labels == id)) for id in ids]


def _labels(file: Path) -> NDArray[np.generic]:
    pixels = read_image(file)  # Refuses what is damaged or too large.
    if image_format(file) == "Png":
        with Image.open(file) as picture:
            if picture.mode == "P" and not picture.getexif():
                ids = np.asarray(picture)
                has_objects = ((ids > 0) & (ids < _VOID)).any()
                return np.where(ids == _VOID, 0, ids) if has_objects and ids[ids < _VOID].max() < _VOID - 1 else ids
    if pixels.ndim == 3:
        colors = pixels[..., :3].astype(np.int64) @ [1 << 32, 1 << 16, 1]
        if pixels.shape[2] == 4 and pixels[..., 3].min() == 0:
            opaque = pixels[..., 3] > pixels[..., 3].max() / 2
            return opaque if len(np.unique(colors[opaque])) > _MOST_PAINTS else opaque * (colors + 1)
        if np.ptp(pixels[..., :3], axis=2).any():
            return colors
        pixels = pixels[..., 0]
    return pixels > pixels.max() / 2 if _is_soft(pixels) else pixels


def _is_soft(grey: NDArray[np.generic]) -> bool:
    """Whether this is black and white with blurred edges, whose greys are not objects: few lie beside their like."""
    levels = np.asarray(grey, np.float64)
    between = (levels > 0) & (levels < levels.max())
    inner = (levels == np.roll(levels, 1, axis=0)) & (levels == np.roll(levels, 1, axis=1))
    return bool(levels.max() >= 255 and between.any() and inner[between].mean() < 0.5)
