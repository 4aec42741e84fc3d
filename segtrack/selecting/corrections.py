"""Mending an existing mask with clicks, and leaving the rest of it exactly as it is."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.masks import PackedMask
from segtrack.selecting.hints import Hints
from segtrack.selecting.patches import Patches

_GROUP_LEVEL = 3  # A click overrules what the mask says about its group at this one of the patches' levels.
_ANCHORS = 12  # Patches on each side that stand for the mask. About as many as the network has seen clicks.


def correct(
    start: PackedMask, hints: Hints, patches: Patches, select: Callable[[Hints], NDArray[np.bool_]]
) -> NDArray[np.bool_]:
    """Select with some of the mask's own patches as further clicks, and take only the changes that touch a real one."""
    mask = start.unpack()
    wrong = Hints(hints.inside[~mask[*hints.inside.T[::-1]]], hints.outside[mask[*hints.outside.T[::-1]]])
    clicks = np.vstack([wrong.inside, wrong.outside])
    if len(clicks) == 0 or patches.count == 0:
        return mask
    scale = np.divide(mask.shape[::-1], patches.labels.shape[::-1])
    small = cv2.resize(mask.view(np.uint8), patches.labels.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    groups = patches.paint(patches.groups[_GROUP_LEVEL], -1)
    disputed = np.isin(groups, groups[*((clicks + 0.5) / scale).astype(int).T[::-1]])
    anchors = []
    for side, clicked in (small, hints.inside), (1 - small, hints.outside):
        depths = cv2.distanceTransform(side, cv2.DIST_L2, 3)
        spots = np.argwhere((depths > min(3, depths.max() / 2)) & (depths < patches.unit / 12) & ~disputed)[:, ::-1]
        chosen = spots[np.random.default_rng(0).permutation(len(spots))[:_ANCHORS]]
        anchors.append(np.vstack([clicked, ((chosen + 0.5) * scale).astype(np.int64)]))
    selected = select(Hints(anchors[0], anchors[1]))
    hints.impose(selected)

    return mask ^ _clicked_changes(selected ^ mask, clicks, round(scale[0]))


def _clicked_changes(changes: NDArray[np.bool_], clicks: NDArray[np.int64], radius: int) -> NDArray[np.bool_]:
    """Opening by `radius` parts a real change from the thin disagreements that run along the whole border."""
    square = np.ones((2 * radius + 1,) * 2, np.uint8)
    cores = cv2.morphologyEx(changes.view(np.uint8), cv2.MORPH_OPEN, square)
    cores[*clicks.T[::-1]] = 1
    for x, y in clicks.tolist():
        if cores[y, x] == 1:
            cv2.floodFill(cores, None, (x, y), 2)
    return changes & (cv2.dilate(cores, square) == 2)
