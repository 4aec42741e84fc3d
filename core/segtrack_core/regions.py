"""Joining the pixels' modes into connected regions of a minimum size.

Bands of rows are labelled on their own, which bounds memory and uses all cores. The seams are then closed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.filtering import ABSENT, RADIUS
from segtrack_core.threads import Progress, even_ranges, map_items
from segtrack_core.union_find import find, number_sets, unite

# Neighbours join when their modes are this close, as a share of the colour radius. Higher gives fewer regions,
# but lets them leak through soft edges.
JOIN = 0.09
_BAND_ROWS = 192


class _Band(NamedTuple):
    sums: NDArray[np.float64]
    """For each region, the sums of its three channels and its pixel count."""
    borders: NDArray[np.int32]
    """Pairs of touching regions, one of them too small. A pair may repeat."""


def label_regions(
    modes: NDArray[np.int16], min_size: int, guide: NDArray[np.int32] | None = None, progress: Progress | None = None
) -> tuple[NDArray[np.int32], int]:
    """Label 4-connected regions from 0, in the order of their first pixels, and count them. Absent pixels get -1.

    Pixels with different values in `guide` do not join. A region under `min_size` joins the neighbour of the nearest
    mean colour, if it has a neighbour.
    """
    labels = np.empty(modes.shape[:2], np.int32)
    zones = np.zeros_like(labels) if guide is None else guide
    rows = [slice(*piece) for piece in even_ranges(len(modes), _BAND_ROWS)]
    limit = int((JOIN * RADIUS) ** 2)
    bands = map_items(lambda band: _label_band(modes[band], zones[band], labels[band], limit, min_size), rows, progress)

    offsets = np.cumsum([0] + [len(band.sums) for band in bands]).tolist()
    parents = np.arange(offsets[-1], dtype=np.int32)
    borders = [band.borders + offset for band, offset in zip(bands, offsets, strict=False)]
    for index, band in enumerate(rows[1:]):
        seam = slice(band.start - 1, band.start + 1)
        borders.append(
            _close_seam(modes[seam], zones[seam], labels[seam], offsets[index], offsets[index + 1], limit, parents)
        )
    sums = np.concatenate([band.sums for band in bands])
    _absorb_small(parents, sums, np.concatenate(borders), np.zeros(len(parents), np.bool_), min_size)
    count = number_sets(parents)
    map_items(lambda index: relabel(labels[rows[index]].ravel(), parents[offsets[index] :]), range(len(rows)))
    return labels, count


def _label_band(
    modes: NDArray[np.int16], zones: NDArray[np.int32], labels: NDArray[np.int32], limit: int, min_size: int
) -> _Band:
    _connect(modes, zones, limit, labels.ravel())
    count = number_sets(labels.ravel())
    sums = np.zeros((count, 4))
    borders = _survey(modes, labels, sums)
    # A region at a seam may yet grow, so it must wait. The spare entry takes the label -1.
    waiting = np.zeros(count + 1, np.bool_)
    waiting[labels[[0, -1]]] = True
    parents = np.arange(count, dtype=np.int32)
    borders = borders[: _absorb_small(parents, sums, borders, waiting, min_size)]
    sums = sums[parents == np.arange(count)]
    number_sets(parents)
    relabel(labels.ravel(), parents)
    return _Band(sums, parents[borders])


@kernel
def relabel(labels: NDArray[np.int32], new_labels: NDArray[np.int32]) -> None:
    """Look up each label that is not negative, in place."""
    for index in range(len(labels)):
        if labels[index] >= 0:
            labels[index] = new_labels[unsigned(labels[index])]


@inlined
def _alike(colors: NDArray[np.int16], zones: NDArray[np.int32], first: int, second: int, limit: int) -> bool:
    distance = 0
    for channel in range(3):
        distance += (colors[unsigned(first), channel] - colors[unsigned(second), channel]) ** 2
    return (distance <= limit) & (zones[unsigned(first)] == zones[unsigned(second)])


@kernel
def _connect(modes: NDArray[np.int16], zones: NDArray[np.int32], limit: int, parents: NDArray[np.int32]) -> None:
    height, width = modes.shape[:2]
    colors, zone_of = modes.reshape(-1, 3), zones.reshape(-1)
    for y in range(height):
        for x in range(width):
            pixel = y * width + x
            root = parents[pixel - 1] if x > 0 and _alike(colors, zone_of, pixel, pixel - 1, limit) else pixel
            parents[pixel] = -1 if colors[pixel, 0] == ABSENT else root
            if (
                y > 0
                and parents[pixel - width] != parents[pixel]
                and _alike(colors, zone_of, pixel, pixel - width, limit)
            ):
                parents[pixel] = unite(parents, root, pixel - width)


@kernel
def _survey(modes: NDArray[np.int16], labels: NDArray[np.int32], sums: NDArray[np.float64]) -> NDArray[np.int32]:
    """Add up each region, and list the pairs that touch."""
    borders, count = np.empty((2 * labels.size + 1, 2), np.int32), 0
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            if label < 0:
                continue
            for channel in range(3):
                sums[label, channel] += modes[y, x, channel]
            sums[label, 3] += 1
            left, above = labels[y, max(x - 1, 0)], labels[max(y - 1, 0), x]
            corner = labels[max(y - 1, 0), max(x - 1, 0)]
            # Skip a pair that the pixel above, or to the left, has just listed.
            borders[count, 0], borders[count, 1] = label, left
            count += (left != label) & (left >= 0) & ((above != label) | (corner != left) | (y == 0))
            borders[count, 0], borders[count, 1] = label, above
            count += (above != label) & (above >= 0) & ((left != label) | (corner != above) | (x == 0))
    return borders[:count]


@kernel
def _close_seam(
    modes: NDArray[np.int16],
    zones: NDArray[np.int32],
    labels: NDArray[np.int32],
    upper_offset: int,
    lower_offset: int,
    limit: int,
    parents: NDArray[np.int32],
) -> NDArray[np.int32]:
    """Join the like pixels of two rows from different bands, and list the other pairs."""
    width, colors, zone_of = modes.shape[1], modes.reshape(-1, 3), zones.reshape(-1)
    borders, count = np.empty((width, 2), np.int32), 0
    for x in range(width):
        if min(labels[0, x], labels[1, x]) >= 0:
            upper, lower = labels[0, x] + upper_offset, labels[1, x] + lower_offset
            if _alike(colors, zone_of, x, x + width, limit):
                unite(parents, upper, lower)
            else:
                borders[count, 0], borders[count, 1] = upper, lower
                count += 1
    return borders[:count]


@kernel
def _absorb_small(
    parents: NDArray[np.int32],
    sums: NDArray[np.float64],
    borders: NDArray[np.int32],
    waiting: NDArray[np.bool_],
    min_size: int,
) -> int:
    """Join small regions to their most similar neighbours, in rounds, leaving the totals with the roots.

    Moves the borders that still matter to the front, and returns how many there are.
    """
    means, nearest = np.empty((len(parents), 4), np.float32), np.empty(len(parents), np.int32)
    count, joined = len(borders), True
    while joined:
        for region in range(len(parents)):
            root = find(parents, region)
            parents[region], nearest[region] = root, -1
            if root != region and sums[region, 3] > 0:
                waiting[root] |= waiting[region]
                for field in range(4):
                    sums[root, field] += sums[region, field]
                sums[region, 3] = 0
        for region in range(len(parents)):
            for channel in range(3 * (parents[region] == region)):
                means[region, channel] = sums[region, channel] / sums[region, 3]
            means[region, 3] = np.inf  # The distance to the nearest neighbour so far.
        kept = 0
        for border in range(count):
            first, second = unsigned(parents[borders[border, 0]]), unsigned(parents[borders[border, 1]])
            if first == second or min(sums[first, 3], sums[second, 3]) >= min_size:
                continue
            borders[kept, 0], borders[kept, 1] = first, second
            kept += 1
            distance = np.float32(0)
            for channel in range(3):
                distance += (means[first, channel] - means[second, channel]) ** 2
            for region, other in (first, second), (second, first):
                nearest[region] = other if distance < means[region, 3] else nearest[region]
                means[region, 3] = min(distance, means[region, 3])
        count, joined = kept, False
        for region in range(len(parents)):
            if nearest[region] >= 0 and sums[region, 3] < min_size and not waiting[region]:
                unite(parents, region, nearest[region])
                joined = True
    return count
