"""Deciding each pixel near the object's border, and near the clicks.

The fitted network depends on the order and meaning of these features, so a change here needs a new fit.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from segtrack.regions.cues import blur
from segtrack.selecting.evidence import Judge, word_odds
from segtrack.selecting.hints import Hints
from segtrack.selecting.patches import Patches
from segtrack_core.distances import nearest_centers
from segtrack_core.local_votes import local_votes

type Plane = NDArray[Any]

_BAND = 4  # Pixels to each side of a doubtful patch or a border.
_DOUBT = 0.15
_SURE, _SMOOTHING = 4, 0.8  # Odds up to this are averaged over this many pixels. More loses thin parts.
_CLICK_REACH = 14
_MARGIN = 20
_COARSE = 3  # The second window is this many times as wide.


class Band(NamedTuple):
    area: tuple[slice, slice]
    odds: Plane
    """Of each pixel in the area, from its patch."""
    open: NDArray[np.bool_]
    """The pixels in the area that are to be judged."""
    features: NDArray[np.float32]


def judge_pixels(patches: Patches, hints: Hints, patch_odds: Plane, judge: Judge) -> NDArray[np.float32]:
    """The log-odds that each pixel belongs to the object."""
    band, odds = describe_band(patches, hints, patch_odds), np.full(patches.labels.shape, -9, np.float32)
    band.odds[band.open] = judge(band.features)
    odds[band.area] = blur(band.odds.clip(-_SURE, _SURE), _SMOOTHING)
    return odds


def describe_band(patches: Patches, hints: Hints, patch_odds: Plane) -> Band:
    patch_beliefs = np.append(expit(patch_odds), 0).astype(np.float32)
    possible = patch_beliefs[patches.labels] > _DOUBT
    hints.impose(possible)
    x, y, width, height = cv2.boundingRect(possible.view(np.uint8))
    left, top = max(x - _MARGIN, 0), max(y - _MARGIN, 0)
    area = np.s_[top : y + height + _MARGIN, left : x + width + _MARGIN]
    labels, lab = patches.labels[area], patches.lab[area]
    beliefs = patch_beliefs[labels]
    clicks = [points - (left, top) for points in (hints.inside, hints.outside)]

    square = np.ones((2 * _BAND + 1,) * 2, np.uint8)
    open = ((cv2.dilate(beliefs, square) > _DOUBT) & (cv2.erode(beliefs, square) < 1 - _DOUBT)).view(np.uint8)
    for point in np.vstack(clicks).tolist():
        cv2.circle(open, point, _CLICK_REACH, 1, cv2.FILLED)
    rows, columns = np.nonzero(open)
    places, flat = np.stack([columns, rows], 1), rows * open.shape[1] + columns
    colors = lab.reshape(-1, 3).take(flat, axis=0)

    odds = np.append(patch_odds, -9).astype(np.float32).clip(-9, 9)[labels]
    words = word_odds(
        patches.palettes, patch_beliefs[:-1] ** 2 * patches.areas, (1 - patch_beliefs[:-1]) ** 2 * patches.areas
    )
    by_color = words.astype(np.float32)[patches.words[area]]
    solid = (beliefs > 0.5).astype(np.float32)
    planes = [
        odds,
        beliefs,
        blur(beliefs, 1),
        blur(beliefs, 2.5),
        blur(solid, 1.3),
        blur(solid, 5),
        by_color,
        blur(by_color, 1),
    ]
    features = [plane.take(flat) for plane in planes]
    features += _blend_features(lab, beliefs, flat, colors)
    size = -(-open.shape[1] // _COARSE), -(-open.shape[0] // _COARSE)
    small: list[Plane] = [cv2.resize(plane, size, interpolation=cv2.INTER_NEAREST_EXACT) for plane in (lab, beliefs)]
    for votes in local_votes(lab, beliefs, places, colors), local_votes(small[0], small[1], places // _COARSE, colors):
        logs = np.log(votes.T + 0.2)
        features += [*logs, logs[0] - logs[1], logs[2] - logs[3]]
    for points in clicks:
        features += _click_features(lab, points, places, colors)
    return Band(area, odds, open.view(np.bool_), np.ascontiguousarray(np.array(features, np.float32).T))


def _blend_features(lab: Plane, beliefs: Plane, flat: NDArray[np.intp], colors: Plane) -> list[Plane]:
    """Where a pixel's colour lies between the mean colours inside and outside nearby."""
    means, channels = [], cv2.split(lab)
    for weights in beliefs**2, (1 - beliefs) ** 2:
        sums = (
            cv2.blur(cv2.merge([*(plane * weights for plane in channels), weights]), (9, 9))
            .reshape(-1, 4)
            .take(flat, axis=0)
        )
        means.append((sums[:, :3] + 1e-3 * colors) / (sums[:, 3:] + 1e-3))
    span, smooth = means[0] - means[1], blur(lab, 1).reshape(-1, 3).take(flat, axis=0)
    length = np.einsum("ij,ij->i", span, span) + 4
    along = [
        np.tanh(2 * np.einsum("ij,ij->i", color - (means[0] + means[1]) / 2, span) / length)
        for color in (colors, smooth)
    ]
    return [*along, np.log(length), np.tanh(span[:, 0] / 20), np.tanh((colors[:, 0] - smooth[:, 0]) / 8), colors[:, 0]]


def _click_features(lab: Plane, clicks: NDArray[np.int64], places: Plane, colors: Plane) -> list[Plane]:
    """How near one side's nearest click is, in place and in place and colour."""
    clicks = clicks[((clicks >= 0) & (clicks < lab.shape[1::-1])).all(1)]
    if len(clicks) == 0:
        return [np.zeros(len(places))] * 3
    nearest, squares = nearest_centers(places, clicks.astype(np.float32))
    offsets = colors - lab[clicks[:, 1], clicks[:, 0]][nearest]
    unlike = np.einsum("ij,ij->i", offsets, offsets)
    return [np.exp(-squares / 12), np.exp(-squares / 150), np.exp(-squares / 300 - unlike / 150)]
