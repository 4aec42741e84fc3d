"""Turning a map of labels into pictures and masks. Negative labels are transparent pixels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError
from segtrack.masks import PackedMask
from segtrack_core.region_statistics import region_geometry, region_sums

_BORDER_COLOR = 255, 214, 10


def region_masks(labels: ArrayLike, shape: tuple[int, int]) -> list[PackedMask]:
    """The mask of each label that is in use, in rising order."""
    given = np.asarray(labels)
    if given.shape != shape or given.dtype.kind not in "iu":
        raise InputError(f"Labels must be integers of shape {shape}, not {given.dtype} of shape {given.shape}.")
    if given.max() >= given.size:  # Sparse labels would need a table as long as the highest.
        given = np.where(given < 0, -1, np.unique(given, return_inverse=True)[1])
    dense = np.require(given, np.int32, ["C", "W"])
    geometry, masks = region_geometry(dense, max(int(dense.max()) + 1, 0)), []
    used = np.flatnonzero(geometry[:, 4])
    for label, left, top, right, bottom, area in zip(used.tolist(), *geometry[used, :5].T.tolist(), strict=True):
        # Rows of whole bytes pack several times as fast, and the region has no pixel in the extra columns.
        pixels = dense[top:bottom, left : right + (left - right) % 8] == label
        rows = np.packbits(pixels, axis=1 if pixels.shape[1] % 8 else None)
        masks.append(PackedMask.from_rows(shape, Box(left, top, right - left, bottom - top), area, rows))
    return masks


def mean_colors(labels: NDArray[np.int32], count: int, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    sums = region_sums(labels, count, image)
    return np.rint(sums[:, :3] / sums[:, -1:]).astype(np.uint8)


def paint(labels: NDArray[np.int32], colors: NDArray[np.uint8], image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Give each label its colour, and keep the image's alpha."""
    table = np.zeros((len(colors) + 1, image.shape[2]), np.uint8)
    table[:-1, :3] = colors
    painted = table.take(labels, axis=0)
    painted[..., 3:] = image[..., 3:]
    return painted


def draw_borders(labels: NDArray[np.int32], image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    border = np.zeros(labels.shape, np.bool_)
    border[:, 1:] = labels[:, 1:] != labels[:, :-1]
    border[1:] |= labels[1:] != labels[:-1]
    drawn = image.copy()
    drawn[border, :3] = _BORDER_COLOR
    return drawn
