"""Turning a map of labels into pictures and masks. Negative labels are transparent pixels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError
from segtrack.masks import PackedMask
from segtrack_core.region_statistics import pack_regions, region_geometry, region_sums

_BORDER_COLOR = 255, 214, 10
_MOST_DIRECT_LABELS = 1 << 18


def region_masks(labels: ArrayLike, shape: tuple[int, int]) -> list[PackedMask]:
    """The mask of each label that is in use, in rising order."""
    given = np.asarray(labels)
    if given.shape != shape or given.dtype.kind not in "iu":
        raise InputError(f"Labels must be integers of shape {shape}, not {given.dtype} of shape {given.shape}.")
    return list(masks_by_label(given, shape).values())


def masks_by_label(
    labels: NDArray[np.integer], shape: tuple[int, int], origin: tuple[int, int] = (0, 0)
) -> dict[int, PackedMask]:
    """The same by label, from a crop whose corner is at (x, y) `origin` in a frame of `shape`."""
    count = max(int(labels.max()) + 1, 0)
    names = None
    if count > _MOST_DIRECT_LABELS:  # The tables would be as long as the highest label.
        run_starts = np.r_[labels[:, 0], labels[:, 1:][labels[:, 1:] != labels[:, :-1]]]
        names = np.unique(run_starts[run_starts >= 0])
        labels, count = np.searchsorted(names, labels, "right") - 1, len(names)
    dense = np.require(labels, np.int32, ["C", "W"])
    geometry = region_geometry(dense, count)
    sides = geometry[:, 2:4] - geometry[:, :2]
    ends = np.r_[0, np.cumsum((sides[:, 0] + 7) // 8 * sides[:, 1])]
    bits, used = np.zeros(ends[-1], np.uint8), np.flatnonzero(geometry[:, 4])
    pack_regions(dense, geometry, ends, bits)
    table = np.column_stack([geometry[used, :2] + origin, sides[used], geometry[used, 4], ends[used], ends[used + 1]])
    return {
        label: PackedMask.from_rows(shape, Box(x, y, width, height), area, bits[start:stop])
        for label, (x, y, width, height, area, start, stop) in zip(
            (used if names is None else names).tolist(), table.tolist(), strict=True
        )
    }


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
