"""Selecting an object: in an overview of the picture, and again close up if it is small or has a box."""

import functools
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box, Point
from segtrack.masks import mask_in_frame
from segtrack.regions.analysis import Survey, reduce_image, survey
from segtrack.regions.tree import load_network
from segtrack.selecting.border import judge_pixels
from segtrack.selecting.close_ups import close_up, close_up_area, surroundings
from segtrack.selecting.corrections import correct
from segtrack.selecting.evidence import CERTAIN, favor_whole_regions, judge_patches
from segtrack.selecting.hints import Hints
from segtrack.selecting.outline import fill_mask, without_specks
from segtrack.selecting.patches import Patches
from segtrack.settings import SegmentSettings
from segtrack_core.network import evaluate

PATCH_WEIGHTS, PIXEL_WEIGHTS = (Path(__file__).with_name(f"{name}.npz") for name in ("patches", "pixels"))

_CLOSE_SAY, _OVERVIEW_SAY = 0.75, 0.35  # The weights of the two views' odds.


class Selector:
    """Selects objects in one RGB or RGBA picture, and keeps what it works out about it."""

    def __init__(self, image: NDArray[np.uint8], overview: Survey | None = None) -> None:
        """`overview` is the survey of `reduce_image(image)` at the default settings, if that is at hand."""
        self._image, self._survey = image, overview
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
        if hints.box:
            mask = self._select_boxed(hints, hints.box)
        elif start is not None and np.any(start):
            mask = correct(mask_in_frame(start, shape), hints, self._overview, self._select_clicked)
        else:
            mask = self._select_clicked(hints)
        hints.impose(mask)
        if shape[2] == 4:
            mask &= self._image[..., 3] > 0
        return mask

    @functools.cached_property
    def _overview(self) -> Patches:
        return Patches(self._survey) if self._survey else patches_of(reduce_image(self._image))

    def _select_boxed(self, hints: Hints, box: Box) -> NDArray[np.bool_]:
        mask = self._select_closely(surroundings(box, self._image.shape), hints)
        boxed = np.zeros_like(mask)
        boxed[box.slices] = mask[box.slices] if mask[box.slices].any() else True
        return boxed

    def _select_clicked(self, hints: Hints) -> NDArray[np.bool_]:
        if len(hints.inside) == 0:
            return np.zeros(self._image.shape[:2], np.bool_)
        patches = self._overview
        local = hints.within(self._whole, patches.labels.shape)
        odds = _judge(patches, local)
        rough = patches.paint(odds > 0, False)
        local.impose(rough)
        if area := close_up_area(rough, len(hints.inside) + len(hints.outside), self._image.shape):
            return self._select_closely(area, hints, patches.paint(odds, 0))
        return self._outline(self._whole, patches, local, odds)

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
            fill_mask(without_specks(odds, local), patches.image, self._image[area.slices], mask[area.slices])
        return mask


def _judge(patches: Patches, hints: Hints) -> NDArray[np.floating]:
    if patches.count == 0:
        return np.empty(0)
    odds = judge_patches(patches, hints, functools.partial(evaluate, load_network(PATCH_WEIGHTS)))
    return favor_whole_regions(patches, hints, odds)


def patches_of(image: NDArray[np.uint8]) -> Patches:
    return Patches(survey(image, SegmentSettings()))
