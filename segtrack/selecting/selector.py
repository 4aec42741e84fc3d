"""Choosing the part and the scale of a picture to select in, and bringing the result back to full size."""

import functools
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box
from segtrack.masks import mask_in_frame
from segtrack.regions.analysis import build_trees, reduce_image, resize_image
from segtrack.regions.tree import RegionTree, load_network
from segtrack.selecting.border import judge_pixels
from segtrack.selecting.corrections import correct
from segtrack.selecting.evidence import judge_patches
from segtrack.selecting.hints import Hints, Point
from segtrack.selecting.patches import Patches
from segtrack.settings import SegmentSettings
from segtrack_core.enlarging import enlarge_labels
from segtrack_core.network import evaluate

PATCH_WEIGHTS, PIXEL_WEIGHTS = (Path(__file__).with_name(f"{name}.npz") for name in ("patches", "pixels"))

_CONTEXT = 0.3  # Of a box's size, on each side: the surroundings that its object is told from.
_CLOSE_UP_PIXELS = 110_000
_MOST_MAGNIFICATION = 2
_SMALL_SHARE = 1 / 100  # In a reduced picture, an object whose box covers less than this is selected again close up.
_SPECK_SHARE = 0.03  # A separate part that is smaller than this share of the mask, and holds no click, is dropped.
_RGB_SPREAD = 14.0


class Selector:
    """Selects objects in one RGB or RGBA picture, and keeps what it works out about it."""

    def __init__(self, image: NDArray[np.uint8], reduced: RegionTree | None = None) -> None:
        """`reduced` is the tree of `reduce_image(image)` at the default settings, if that is at hand."""
        self._image, self._reduced = image, reduced
        self._whole = Box(0, 0, image.shape[1], image.shape[0])
        self._close_up: tuple[Box, Patches] | None = None

    def select(
        self,
        inside: Iterable[Point] = (),
        outside: Iterable[Point] = (),
        box: Iterable[float] | None = None,
        start: ArrayLike | None = None,
    ) -> NDArray[np.bool_]:
        shape = self._image.shape
        hints = Hints.checked(shape, inside, outside, box)
        if start is not None and hints.box is None and np.any(start):
            mask = correct(mask_in_frame(start, shape), hints, self._overview, self._select)
        else:
            mask = self._select(hints)
        hints.impose(mask)
        if shape[2] == 4:
            mask &= self._image[..., 3] > 0
        return mask

    @functools.cached_property
    def _overview(self) -> Patches:
        return patches_of(reduce_image(self._image), self._reduced)

    def _select(self, hints: Hints) -> NDArray[np.bool_]:
        if hints.box:
            area = surroundings(hints.box, self._image.shape)
            mask = self._select_in(area, self._closely(area), hints)
            boxed = np.zeros_like(mask)
            boxed[hints.box.slices] = mask[hints.box.slices] if mask[hints.box.slices].any() else True
            return boxed
        if len(hints.inside) == 0:
            return np.zeros(self._image.shape[:2], np.bool_)
        mask = self._select_in(self._whole, self._overview, hints)
        if self._overview.labels.shape == mask.shape:
            return mask
        hints.impose(mask)
        found = Box(*cv2.boundingRect(mask.view(np.uint8)))
        if found.w * found.h > _SMALL_SHARE * mask.size:
            return mask
        area = surroundings(found, mask.shape, 1.5, least=mask.size**0.5 / 30)
        return self._select_in(area, self._closely(area), hints)

    def _closely(self, area: Box) -> Patches:
        known = self._close_up
        if known is None or known[0] != area:
            known = self._close_up = area, patches_of(close_up(self._image, area))
        return known[1]

    def _select_in(self, area: Box, patches: Patches, hints: Hints) -> NDArray[np.bool_]:
        mask = np.zeros(self._image.shape[:2], np.bool_)
        if patches.count:
            local = hints.within(area, patches.labels.shape)
            odds = judge_patches(patches, local, functools.partial(evaluate, load_network(PATCH_WEIGHTS)))
            odds = judge_pixels(patches, local, odds, functools.partial(evaluate, load_network(PIXEL_WEIGHTS)))
            _paint(_without_specks(odds, local), patches.image, self._image[area.slices], mask[area.slices])
        return mask


def patches_of(image: NDArray[np.uint8], tree: RegionTree | None = None) -> Patches:
    return Patches(image, tree or build_trees(image, SegmentSettings(), None)[0])


def surroundings(box: Box, shape: tuple[int, ...], share: float = _CONTEXT, least: float = 12) -> Box:
    """A box with a margin, in whole pixels."""
    margin = max(share * (box.w * box.h) ** 0.5, least)
    corners = np.round([box.x - margin, box.y - margin, box.x + box.w + margin, box.y + box.h + margin]).astype(int)
    left, top, right, bottom = corners.clip(0, shape[1::-1] * 2).tolist()
    return Box(left, top, right - left, bottom - top)


def close_up(image: NDArray[np.uint8], area: Box) -> NDArray[np.uint8]:
    return resize_image(image[area.slices], min((_CLOSE_UP_PIXELS / (area.w * area.h)) ** 0.5, _MOST_MAGNIFICATION))


def _without_specks(odds: NDArray[np.float32], hints: Hints) -> NDArray[np.float32]:
    count, parts, statistics, _ = cv2.connectedComponentsWithStats((odds > 0).view(np.uint8))
    areas = statistics[:, cv2.CC_STAT_AREA]
    specks = areas < _SPECK_SHARE * areas[1:].sum()
    specks[0] = specks[parts[hints.inside[:, 1], hints.inside[:, 0]]] = False
    return np.where(specks[parts], -odds, odds) if specks.any() else odds


def _paint(
    odds: NDArray[np.float32], picture: NDArray[np.uint8], full: NDArray[np.uint8], mask: NDArray[np.bool_]
) -> None:
    """Fill `mask` for the picture `full`, from the odds for another size of it."""
    if odds.size * 2 > mask.size:
        mask[:] = cv2.resize(odds, mask.shape[::-1], interpolation=cv2.INTER_LINEAR) > 0
    elif (odds > 0).any():
        near = surroundings(Box(*cv2.boundingRect((odds > 0).view(np.uint8))), odds.shape, 0, least=3)
        scale = np.divide(mask.shape[::-1], odds.shape[::-1])
        same = Box(*near[:2] * scale, *near[2:] * scale).slices
        labels = (odds[near.slices] > 0).astype(np.int32)
        mask[same] = enlarge_labels(labels, picture[near.slices].copy(), full[same].copy(), _RGB_SPREAD)
