"""From the odds of each pixel in a view to a clean mask at the picture's full size."""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.selecting.close_ups import bounds, surroundings
from segtrack.selecting.hints import Hints
from segtrack_core.enlarging import enlarge_labels

_SPECK_SHARE, _HOLE_SHARE = 0.01, 0.002  # Of the mask's area.
_RGB_SPREAD = 14.0  # In levels. Lower follows fainter edges at full size, and noise too.


def without_specks(odds: NDArray[np.float32], hints: Hints) -> NDArray[np.float32]:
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


def fill_mask(
    odds: NDArray[np.float32], picture: NDArray[np.uint8], full: NDArray[np.uint8], mask: NDArray[np.bool_]
) -> None:
    """Fill `mask` for the picture `full`, from the odds for another size of it."""
    if odds.size * 2 > mask.size:
        mask[:] = cv2.resize(odds, mask.shape[::-1], interpolation=cv2.INTER_LINEAR) > 0
    elif (odds > 0).any():
        near = surroundings(bounds(odds > 0), odds.shape, 0, least=3)
        scale = np.divide(mask.shape[::-1], odds.shape[::-1])
        same = Box(*near[:2] * scale, *near[2:] * scale).slices
        labels = (odds[near.slices] > 0).astype(np.int32)
        mask[same] = enlarge_labels(labels, picture[near.slices].copy(), full[same].copy(), _RGB_SPREAD)
