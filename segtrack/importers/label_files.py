"""What the pixels of a label image mean. Zero, black, transparent pixels and DAVIS's void are no object."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence
lazy from tifffile import PHOTOMETRIC, TiffFile

from segtrack.exporters.davis import PALETTE, VOID
from segtrack.labels import masks_by_label
from segtrack.masks import PackedMask
from segtrack.media.depth import Pixels, to_rgb8
from segtrack.media.failures import unreadable
from segtrack.media.formats import image_format
from segtrack.media.images import open_pages
from segtrack.media.pillow_pages import open_unguarded

type Ids = NDArray[np.integer]

_WHITE, _GRAY_STEP = 255, 0x010101
_FEW_SHADES = 4  # More than this, outside flat areas, are a soft edge or a photo. Fewer may be thin objects.
_MARGIN = 32  # How far lossy compression moves black and white.
_MOST_BLENDED = 0.1  # The share of a mask that soft edges may cover. More would let dark photos through.
_LEAST_FLAT = 0.1  # The share of the pixels of deep labels that is flat. A sensor's noise leaves less.
_NO_MASK = "it is not a mask, since its shades blend as in a photo or a JPEG"


def label_pages(path: Path) -> Iterator[Ids]:
    """The ids in each page, upright. A colour has the same id in every file."""
    if (plugin := image_format(path)) in (None, "Heif"):
        raise unreadable(path, "it is not a label image in a format that segtrack reads")
    if plugin == "Tiff" and not _has_palette(path):  # Pillow reads few of the integer types that arrays are saved in.
        with closing(open_pages(path)) as pages:
            for index, _ in enumerate(pages.survey()):
                yield _ids(pages.read(index), path)
        return
    # Not `read_image`, which applies palettes and profiles, and so changes the ids.
    with closing(open_unguarded(path, str(plugin))) as image:
        for page in map(ImageOps.exif_transpose, [image] if plugin == "Jpeg" else ImageSequence.Iterator(image)):
            if page.mode == "P" and not _is_packed_gray(page):
                yield _indices(page)
            else:
                is_gray = page.mode[0] in "IF" or page.mode == "L"
                yield _ids(np.asarray(page if is_gray else page.convert("RGBA")), path)


def masks_by_id(ids: Ids) -> dict[int, PackedMask]:
    """In rising order."""
    x, y, width, height = cv2.boundingRect((ids > 0).view(np.uint8))
    if not width:
        return {}
    labels = ids[y : y + height, x : x + width].astype(np.promote_types(ids.dtype, np.int32)) - 1
    return {label + 1: mask for label, mask in masks_by_label(labels, (ids.shape[0], ids.shape[1]), (x, y)).items()}


def _has_palette(path: Path) -> bool:
    with TiffFile(path) as file:
        return file.pages.first.photometric == PHOTOMETRIC.PALETTE


def _is_packed_gray(image: Image.Image) -> bool:
    """Whether a palette only makes a grey picture smaller, so that its order means nothing."""
    colors = np.reshape(image.getpalette() or [], (-1, 3))
    used = colors[np.flatnonzero(image.histogram()[: len(colors)])]
    return not np.ptp(used, axis=1).any() and len(np.unique(used)) == len(used) and (used == _WHITE).any().item()


def _indices(image: Image.Image) -> Ids:
    ids, is_voc = np.asarray(image), bytes((image.getpalette() or [])[:9]) == PALETTE[:9]
    return ids * (ids != VOID) if is_voc else ids


def _ids(pixels: Pixels, path: Path) -> Ids:
    if pixels.ndim == 3:
        return _color_ids(pixels if pixels.dtype == np.uint8 else to_rgb8(pixels), path)
    if pixels.dtype == np.uint8:
        return _gray_ids(pixels, path)
    if pixels.dtype.kind == "f" and (pixels % 1).any():
        raise unreadable(path, "its values are not whole numbers")
    ids: Pixels = pixels.astype(np.int32 if pixels.itemsize < 4 else np.int64)
    if _is_shaded(ids, ids > 0) and _flat(ids)[ids > 0].mean() < _LEAST_FLAT < (ids > 0).mean():
        raise unreadable(path, _NO_MASK)
    return ids


def _gray_ids(gray: NDArray[np.uint8], path: Path) -> Ids:
    if not _is_shaded(gray, (gray > 0) & (gray < _WHITE)):
        return gray
    has_white = gray.max() > _WHITE - _MARGIN
    blended = (gray >= _MARGIN) & (gray <= _WHITE - _MARGIN) if has_white else gray > 0
    if blended.mean() > _MOST_BLENDED:
        raise unreadable(path, _NO_MASK)
    return np.where(gray > _WHITE // 2, _WHITE, 0) if has_white else gray  # Without white, these are thin objects.


def _color_ids(pixels: NDArray[np.uint8], path: Path) -> Ids:
    red, green, blue, *alpha = pixels.transpose(2, 0, 1)
    is_gray = np.array_equal(red, green) and np.array_equal(green, blue)
    ids = red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue
    if alpha and alpha[0].min() == 0:  # A painted layer, or the cut-out of one object.
        opaque = alpha[0] > alpha[0].max() // 2
        return opaque.view(np.uint8) if _is_shaded(ids, opaque) else opaque * (ids + 1)
    if is_gray:
        return _gray_ids(red, path).astype(np.int32) * _GRAY_STEP
    ids[ids == int.from_bytes(PALETTE[-3:])] = 0
    if _is_shaded(ids, ids > 0):
        raise unreadable(path, _NO_MASK)
    return ids


def _is_shaded(ids: Ids, among: NDArray[np.bool_]) -> bool:
    """Whether most of these pixels, or most of their values, lie outside flat areas."""
    if (count := _distinct(ids[among])) <= _FEW_SHADES:
        return False
    flat = ids[_flat(ids) & among]
    return bool(2 * len(flat) < np.count_nonzero(among) or 2 * _distinct(flat) < count)


def _distinct(values: Ids) -> int:
    """Labels come in runs, and only the end of each needs sorting."""
    return len(np.unique(np.r_[values[:-1][values[:-1] != values[1:]], values[-1:]]))


def _flat(ids: Ids) -> NDArray[np.bool_]:
    return (ids == np.roll(ids, 1, axis=0)) & (ids == np.roll(ids, 1, axis=1))
