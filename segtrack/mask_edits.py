"""Drawing, combining and tidying masks. Each function gives a new packed mask, or None if no pixel is left.

All of them work inside the mask's box, so the cost follows the size of the object and not that of the frame.
"""

import math
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError
from segtrack.masks import MaskLike, PackedMask, mask_in_frame

type Points = Iterable[tuple[float, float]]

SPECK_SHARE = 0.05
"""Of the largest part. More would also take real parts, such as a foot that shows behind a post."""


def fill_holes(mask: MaskLike, largest: float = math.inf) -> PackedMask | None:
    """Fill the enclosed gaps of up to `largest` pixels. A gap that reaches the edge of the frame is not enclosed."""
    packed = _packed(mask)
    pixels = packed.crop()
    gaps, areas = _parts(np.pad(~pixels, 1, constant_values=True), connectivity=4)
    filled = areas <= largest
    filled[gaps[0, 0]] = False
    return _pack(pixels | filled[gaps[1:-1, 1:-1]], packed.shape, packed.box)


def remove_specks(mask: MaskLike, smallest: float | None = None) -> PackedMask | None:
    """Drop the separate parts of fewer than `smallest` pixels: by default, a twentieth of the largest part."""
    packed = _packed(mask)
    parts, areas = _parts(packed.crop(), connectivity=8)
    kept = areas >= (SPECK_SHARE * areas[1:].max() if smallest is None else smallest)
    kept[0] = False
    return _pack(kept[parts], packed.shape, packed.box)


def grow_mask(mask: MaskLike, pixels: float = 1) -> PackedMask | None:
    """Add everything within this distance of the mask."""
    packed = _packed(mask)
    area = _around(packed, pixels)
    return _pack(_depths(~packed.within(area)) <= pixels, packed.shape, area)


def shrink_mask(mask: MaskLike, pixels: float = 1) -> PackedMask | None:
    """Take away everything within this distance of the background. The edge of the frame is not background."""
    packed = _packed(mask)
    area = _around(packed, pixels)
    return _pack(_depths(packed.within(area)) > pixels, packed.shape, area)


def union(mask: PackedMask | None, other: PackedMask | None) -> PackedMask | None:
    if not mask or not other:
        return mask or other
    area = mask.box.union(other.box)
    return _pack(mask.within(area) | other.within(area), mask.shape, area)


def difference(mask: PackedMask | None, other: PackedMask | None) -> PackedMask | None:
    if not mask or not other or not mask.box.intersection(other.box):
        return mask
    return _pack(mask.crop() & ~other.within(mask.box), mask.shape, mask.box)


def covers(mask: PackedMask, point: tuple[float, float]) -> bool:
    x, y = math.floor(point[0] - mask.box.x), math.floor(point[1] - mask.box.y)
    return 0 <= x < mask.box.w and 0 <= y < mask.box.h and bool(mask.crop()[y, x])


def stroke_mask(shape: tuple[int, int], points: Points, width: float) -> PackedMask | None:
    """What a round brush covers on its way through the pixels that hold these (x, y) points."""
    path = np.floor(_checked(points)).astype(np.int32)
    reach = math.ceil(_distance(width) / 2)
    # A brush whose middle is just outside the frame still paints inside it.
    low = np.maximum(path.min(0) - reach, -reach)
    high = np.minimum(path.max(0) + reach + 1, np.add(shape[::-1], reach))
    area = Box.between(low.tolist(), high.tolist())
    if (high <= low).any() or not (inside := area.clipped(shape)):
        return None
    unpainted = np.ones((high - low)[::-1], np.uint8)
    cv2.polylines(unpainted, [np.vstack([path[:1], path]) - low], isClosed=False, color=(0,))
    return _pack(_depths(unpainted.view(np.bool_))[_slices(inside, area)] <= width / 2, shape, inside)


def polygon_mask(shape: tuple[int, int], corners: Points, *, even_odd: bool = False) -> PackedMask | None:
    """The pixels whose centres the polygon winds around: with `even_odd`, an odd number of times.

    OpenCV's own filling adds half a pixel on every side.
    """
    points = _checked(corners)
    low, high = np.floor(points.min(0)).astype(int), np.ceil(points.max(0)).astype(int)
    if not (area := Box.between(low.tolist(), high.tolist()).clipped(shape)):
        return None
    height, width = int(area.h), int(area.w)
    points -= area.x + 0.5, area.y + 0.5
    # One entry for each edge and each row of pixels that it crosses.
    steps, first_rows = np.roll(points, -1, axis=0) - points, np.ceil(points[:, 1]).clip(0, height).astype(int)
    next_rows = np.roll(first_rows, -1)
    counts = np.abs(next_rows - first_rows)
    edges = np.repeat(np.arange(len(points)), counts)
    rows = np.arange(len(edges)) + (np.minimum(first_rows, next_rows) + counts - counts.cumsum())[edges]
    (x, y), (run, rise) = points[edges].T, steps[edges].T
    crossings = np.zeros((height, width + 1), np.int16)
    columns = np.ceil(x + (rows - y) * run / rise).clip(0, width).astype(int)
    np.add.at(crossings, (rows, columns), np.sign(rise).astype(np.int16))
    turns = crossings[:, :width].cumsum(axis=1, dtype=np.int16)
    return _pack((turns & 1 if even_odd else turns) != 0, shape, area)


def _packed(mask: MaskLike) -> PackedMask:
    if isinstance(mask, PackedMask):
        return mask
    if len(shape := np.shape(mask)) != 2:
        raise InputError(f"A mask has shape (height, width), not {shape}.")
    return mask_in_frame(mask, shape)


def _checked(points: Points) -> NDArray[np.float64]:
    given = np.array(list(points), float)
    if given.shape[1:] != (2,) or not np.isfinite(given).all():
        raise InputError("Points must be a list of finite (x, y) pairs.")
    return given


def _distance(pixels: float) -> float:
    if not 0 <= pixels < math.inf:
        raise InputError(f"A distance is a number of pixels from 0 up, not {pixels}.")
    return pixels


def _pack(pixels: NDArray[np.bool_], shape: tuple[int, int], area: Box) -> PackedMask | None:
    return PackedMask.pack(pixels, shape, (int(area.x), int(area.y)))


def _around(mask: PackedMask, pixels: float) -> Box:
    x, y, width, height = mask.box
    margin = math.ceil(_distance(pixels))
    return Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin).clipped(mask.shape) or mask.box


def _slices(part: Box, area: Box) -> tuple[slice, slice]:
    """Of a picture of `area`."""
    return Box(part.x - area.x, part.y - area.y, part.w, part.h).slices


def _depths(pixels: NDArray[np.bool_]) -> NDArray[np.float32]:
    """How far each pixel is from the nearest false one."""
    if pixels.all():
        return np.full(pixels.shape, np.inf, np.float32)
    return np.asarray(cv2.distanceTransform(pixels.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE), np.float32)


def _parts(pixels: NDArray[np.bool_], connectivity: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A map of the connected parts, numbered from 1, and the area of each number."""
    _, parts, statistics, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8), connectivity=connectivity)
    return np.asarray(parts, np.int32), np.asarray(statistics, np.int32)[:, cv2.CC_STAT_AREA]
