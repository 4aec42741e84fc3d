"""What is known about each sample of a patch, and the first guess at the mask that follows from it."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.mask_looks import Looks, describe, to_lab
from segtrack.tracking.mask_motion import Motion
from segtrack.tracking.mask_patches import Patch, Plane, plane
from segtrack_core.edge_smoothing import edge_links, smooth

# The network was fitted with these numbers, and with those of the looks and the motion. Refit it after a change.
# The log-odds that looks may give, and what is added to them: a part that is dropped is slow to come back.
MOST_LOOKS = 4.0
LOOKS_BIAS = 0.5
# The log-odds that the last shape gives. More is steadier, and keeps mistakes longer.
SHAPE_ODDS = 2.5
# The log-odds fall by one over this distance from that shape, in object sizes. Further lets look-alikes join.
REACH = 0.3
# Evidence is shared over this many samples, and across this change in 8-bit Lab. More fills holes, and rounds corners.
SMOOTHING = 6.0
EDGE_CONTRAST = 15.0
# The guess is clipped to these log-odds, so that the network can overrule it.
MOST_GUESSED = 6.0
GUESS_SCALE = 3.0
"""The guess is the first cue, divided by this. The others are scaled to about the same size."""


class View(NamedTuple):
    """What a patch shows by itself."""

    patch: Patch
    pixels: NDArray[np.uint8]
    features: NDArray[np.float32]
    links: NDArray[np.float32]
    looks: Plane
    smooth_looks: Plane


def view_of(patch: Patch, pixels: NDArray[np.uint8], looks: Looks) -> View:
    lab = to_lab(pixels)
    features, links = describe(lab), edge_links(lab, SMOOTHING, EDGE_CONTRAST)
    odds = looks.odds(features)
    return View(patch, pixels, features, links, odds, smooth(np.clip(odds, -MOST_LOOKS, MOST_LOOKS), links, 2))


def guess(view: View, expected: Plane, odds: Plane) -> Plane:
    """Add looks and nearness to the `expected` shape to other log-odds, and share them out between edges."""
    outside = (expected <= 0.5).view(np.uint8)
    size = math.sqrt(outside.size - np.count_nonzero(outside) + 1)
    distance = np.minimum(plane(cv2.distanceTransform(outside, cv2.DIST_L2, 3)), outside.size) / (REACH * size)
    odds = smooth(plane(odds - np.minimum(distance, 2 * MOST_LOOKS)), view.links, 2) + view.smooth_looks + LOOKS_BIAS
    return np.clip(odds, -MOST_GUESSED, MOST_GUESSED)


def gather_cues(view: View, motion: Motion, box: Box | None, confidence: float, keyframe: Plane) -> NDArray[np.float32]:
    """(rows, columns, 17), the guess first. `keyframe` is a picture of the first mask in its box."""
    shape = 2 * motion.carried - 1
    cues = [
        guess(view, motion.carried, SHAPE_ODDS * motion.trust * shape + motion.odds) / GUESS_SCALE,
        np.clip(view.looks, -8, 8) / 4,
        2 * np.minimum(view.links[0], view.links[1]) - 1,
        shape,
        2 * motion.tenure - 1,
        2 * motion.trust - 1,
        motion.odds / 2,
        *motion.rigid_cues,
        view.smooth_looks / 2,
        *(cue * np.float32(confidence) for cue in _box_cues(view.patch, box, keyframe)),
    ]
    return plane(cv2.merge(cues))


def _box_cues(patch: Patch, box: Box | None, shape: Plane) -> list[Plane]:
    """What the follower's box says: 1 at its centre and down to -2 outside it; and a `shape` stretched over it."""
    if not box:
        return [np.zeros((patch.rows, patch.columns), np.float32)] * 2
    left, top, width, height = patch.in_samples(box)
    across, down = (
        plane(1 - np.minimum(np.abs((np.arange(count) + 0.5 - start) * 2 / side - 1), 3))
        for count, start, side in ((patch.columns, left, width), (patch.rows, top, height))
    )
    step_x, step_y = width / shape.shape[1], height / shape.shape[0]
    to_patch = np.array([[step_x, 0, left + step_x / 2 - 0.5], [0, step_y, top + step_y / 2 - 0.5]])
    stretched = plane(cv2.warpAffine(shape, to_patch, (patch.columns, patch.rows)))
    return [np.minimum(down[:, None], across), 2 * stretched - 1]
