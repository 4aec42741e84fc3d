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
from segtrack.selecting.evidence import CERTAIN, favor_whole_regions, judge_patches
from segtrack.selecting.hints import Hints, Point
from segtrack.selecting.patches import Patches
from segtrack.settings import SegmentSettings
from segtrack_core.enlarging import enlarge_labels
from segtrack_core.network import evaluate

PATCH_WEIGHTS, PIXEL_WEIGHTS = (Path(__file__).with_name(f"{name}.npz") for name in ("patches", "pixels"))

_CONTEXT = 0.3  # Of a box's size, on each side: the surroundings that its object is told from.
_CLOSE_UP_PIXELS = 110_000
_MOST_MAGNIFICATION = 2
# A clicked object is selected again close up if it and its surroundings cover less than a share of the picture. That
# takes time, so the larger share applies only once there are enough clicks to show that the first result fell short.
_TINY_SHARE, _SMALL_SHARE, _REFINING = 0.06, 0.6, 3
_CLOSE_SAY, _OVERVIEW_SAY = 0.75, 0.35
_STEPS = 12  # Close-ups snap to this many steps across the picture, so that the next click mostly reuses one.
_SPECK_SHARE, _HOLE_SHARE = 0.01, 0.002  # Of the mask's area.
_RGB_SPREAD = 14.0


class Selector:
    """Selects objects in one RGB or RGBA picture, and keeps what it works out about it."""

    def __init__(self, image: NDArray[np.uint8], reduced: RegionTree | None = None) -> None:
        """`reduced` is the tree of `reduce_image(image)` at the default settings, if that is at hand."""
        self._image, self._reduced = image, reduced
        self._whole = Box(0, 0, image.shape[1], image.shape[0])
        self._close_ups = functools.lru_cache(3)(lambda area: patches_of(close_up(image, area)))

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
            mask = self._select_closely(surroundings(hints.box, self._image.shape), hints)
            boxed = np.zeros_like(mask)
            boxed[hints.box.slices] = mask[hints.box.slices] if mask[hints.box.slices].any() else True
            return boxed
        if len(hints.inside) == 0:
            return np.zeros(self._image.shape[:2], np.bool_)
        whole, patches = self._whole, self._overview
        local = hints.within(whole, patches.labels.shape)
        odds = _judge(patches, local)
        rough = np.append(odds > 0, False)[patches.labels]
        local.impose(rough)
        found = Box(
            *np.multiply(
                cv2.boundingRect(rough.view(np.uint8)), (whole.w / rough.shape[1], whole.h / rough.shape[0]) * 2
            )
        )
        area = surroundings(found, self._image.shape, least=(whole.w * whole.h) ** 0.5 / 14, steps=_STEPS)
        share, refining = area.w * area.h / (whole.w * whole.h), len(hints.inside) + len(hints.outside) >= _REFINING
        if share < (_SMALL_SHARE if refining else _TINY_SHARE):
            return self._select_closely(area, hints, np.append(odds, 0)[patches.labels])
        return self._outline(whole, patches, local, odds)

    def _select_closely(
        self, area: Box, hints: Hints, overview: NDArray[np.floating] | None = None
    ) -> NDArray[np.bool_]:
        """The odds from the `overview` count too, since two segmentations seldom make the same mistake."""
        patches = self._close_ups(area)
        local = hints.within(area, patches.labels.shape)
        odds = _judge(patches, local)
        if overview is not None:
            pixels = (patches.positions * patches.unit / patches.labels.shape[::-1] + 0.5) * area[2:] + area[:2]
            x, y = (pixels / self._whole[2:] * overview.shape[::-1]).astype(int).clip(0).T
            blend = _CLOSE_SAY * odds + _OVERVIEW_SAY * overview[y, x].clip(-4, 4)
            odds = np.where(np.abs(odds) == CERTAIN, odds, blend)
        return self._outline(area, patches, local, odds)

    def _outline(
        self, area: Box, patches: Patches, local: Hints, patch_odds: NDArray[np.floating]
    ) -> NDArray[np.bool_]:
        mask = np.zeros(self._image.shape[:2], np.bool_)
        if patches.count:
            odds = judge_pixels(patches, local, patch_odds, functools.partial(evaluate, load_network(PIXEL_WEIGHTS)))
            _paint(_without_specks(odds, local), patches.image, self._image[area.slices], mask[area.slices])
        return mask


def _judge(patches: Patches, hints: Hints) -> NDArray[np.floating]:
    if patches.count == 0:
        return np.empty(0)
    odds = judge_patches(patches, hints, functools.partial(evaluate, load_network(PATCH_WEIGHTS)))
    return favor_whole_regions(patches, hints, odds)


def patches_of(image: NDArray[np.uint8], tree: RegionTree | None = None) -> Patches:
    return Patches(image, tree or build_trees(image, SegmentSettings(), None)[0])


def surroundings(box: Box, shape: tuple[int, ...], share: float = _CONTEXT, least: float = 12, steps: int = 0) -> Box:
    """A box with a margin, in whole pixels."""
    margin, size = max(share * (box.w * box.h) ** 0.5, least), np.array(shape[1::-1] * 2)
    corners = np.array([box.x - margin, box.y - margin, box.x + box.w + margin, box.y + box.h + margin])
    if steps:
        snapped, held = (
            np.round(corners / size * steps),
            np.array([*box[:2], box.x + box.w, box.y + box.h]) / size * steps,
        )
        corners = np.r_[np.minimum(snapped, np.floor(held))[:2], np.maximum(snapped, np.ceil(held))[2:]] * size / steps
    left, top, right, bottom = np.r_[np.floor(corners[:2]), np.ceil(corners[2:])].clip(0, size).astype(int).tolist()
    return Box(left, top, right - left, bottom - top)


def close_up(image: NDArray[np.uint8], area: Box) -> NDArray[np.uint8]:
    return resize_image(image[area.slices], min((_CLOSE_UP_PIXELS / (area.w * area.h)) ** 0.5, _MOST_MAGNIFICATION))


def _without_specks(odds: NDArray[np.float32], hints: Hints) -> NDArray[np.float32]:
    """Drop small separate parts, and fill small holes, unless they were clicked."""
    area = np.count_nonzero(odds > 0)
    stray_share = _SPECK_SHARE if hints.box or len(hints.inside) != 1 else 1  # One click means one piece.
    for side, clicks, share in (odds > 0, hints.inside, stray_share), (odds <= 0, hints.outside, _HOLE_SHARE):
        parts, statistics = (
            np.asarray(table, np.int32) for table in cv2.connectedComponentsWithStats(side.view(np.uint8))[1:3]
        )
        specks = statistics[:, cv2.CC_STAT_AREA] < share * area
        specks[0] = specks[parts[clicks[:, 1], clicks[:, 0]]] = False
        odds = np.where(specks[parts], -odds, odds) if specks.any() else odds
    return odds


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
