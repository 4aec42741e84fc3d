"""Shadows in full sun. They are as dark as a dark object, so each even stretch must show that it is the ground."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.motion.background import Bits
from segtrack_core.backgrounds import Floats

type Color = NDArray[np.float64]

_SHADES = 0.12, 0.55  # Of the ground's brightness. In anything darker, compression leaves neither hue nor pattern.
_EVEN_SHADE, _EVEN_TINT = 0.2, 8.0  # The widest range among neighbours: as a share of the shade, and in levels.
_LEAST_HUE_AREA, _LEAST_PATTERN_AREA = 20, 150  # The pixels that it takes to judge each.
# What the sky alone lights, from white to clear blue: each channel's share over red's.
_SKYLIGHTS = 1.8 ** (np.linspace(0, 1, 8)[:, None] * (0, 0.35, 1))
_COLOR_ERROR, _NOISE = 0.04, 2.0  # As a share of the brightness, and in levels.
# How far from grey the ground must be for its hue to count, and its shadow. Lower takes navy on asphalt for shadow.
_VIVID_GROUND, _VIVID_SHADOW = 0.22, 0.05
_PATTERN_SIDE = 17
_CORRELATION, _CHANCE = 0.3, 9.0  # A pattern shows through from this correlation, and this many times that of noise.
_CLEAR_PATTERN, _TRACE = 4.0, 0.15  # A pattern of this variance is hidden if it correlates less than this.
_FAINT_PATTERN, _OWN_PATTERN = 0.5, 2.0  # The least variance that survives compression, and the most that it may gain.
_SAME_COLOR = 0.18  # Of its brightness. More takes in thin limbs of a shadow, and eats into a dark object beside it.
_PENUMBRA = 2  # In pixels.
_NEAR, _ONES = np.ones((3, 3), np.uint8), np.ones(3, np.float32)


def hard_shadows(frame: Floats, ground: Floats, shades: Floats, changed: Bits) -> Bits:
    """Which of the `changed` pixels are the `ground` in deep shade."""
    shadows = np.zeros_like(changed)
    for window, stretch in _even_stretches(frame, ground, shades, changed):
        if shadows[window][stretch].all():
            continue
        color, lit = _mean(frame[window], stretch), _mean(ground[window], stretch)
        if _is_skylit(color, lit) and _is_ground(frame[window], ground[window], stretch, color, lit):
            seeds = np.zeros_like(changed)
            seeds[window] = stretch
            shadows |= _spread(seeds, frame, ground, color, lit, changed)
    return shadows


def _even_stretches(
    frame: Floats, ground: Floats, shades: Floats, changed: Bits
) -> Iterator[tuple[tuple[slice, slice], Bits]]:
    """Dark areas over which the light does not vary, the largest first, each inside its box."""
    smooth = cv2.medianBlur(shades, 3)
    even = changed & (smooth > _SHADES[0]) & (smooth < _SHADES[1]) & (_range(smooth) < _EVEN_SHADE * smooth + 0.02)
    least_area = _LEAST_HUE_AREA if _is_vivid(_mean(ground, even)) else _LEAST_PATTERN_AREA
    if np.count_nonzero(even) < least_area:
        return
    for channel, lit in zip(cv2.split(frame), cv2.split(ground), strict=True):
        even &= _range(cv2.blur(channel - lit * shades, (3, 3))) < _EVEN_TINT
    _, labels, table, _ = cv2.connectedComponentsWithStats(even.view(np.uint8), connectivity=4)
    for label, (x, y, width, height, area) in sorted(enumerate(table[1:].tolist(), 1), key=lambda row: -row[1][4]):
        if area >= least_area:
            window = np.s_[y : y + height, x : x + width]
            yield window, labels[window] == label


def _is_skylit(color: Color, lit: Color) -> bool:
    options = lit * _SKYLIGHTS
    options *= (options @ color / (np.square(options).sum(axis=1) + 1))[:, None]
    return bool(np.linalg.norm(options - color, axis=1).min() < _COLOR_ERROR * math.hypot(*color) + _NOISE)


def _is_ground(frame: Floats, ground: Floats, stretch: Bits, color: Color, lit: Color) -> bool:
    """Whether the ground's pattern shows, or else its hue does and the pattern is too faint to tell."""
    expected, keeps_hue = _pattern(ground, stretch) * color.sum() / lit.sum(), _keeps_hue(color, lit)
    if (wanted := expected.var()) < _FAINT_PATTERN and not keeps_hue:
        return False
    seen = _pattern(frame, stretch)
    correlation = seen @ expected / np.sqrt((seen @ seen) * (expected @ expected) + 1e-3)
    if keeps_hue:
        return bool(correlation > _TRACE or wanted < _CLEAR_PATTERN)
    has_own_pattern = seen.var() > _OWN_PATTERN * wanted
    return bool(correlation > max(_CORRELATION, _CHANCE / np.sqrt(len(seen))) and not has_own_pattern)


def _keeps_hue(color: Color, lit: Color) -> bool:
    hue = lit - lit.mean()
    return _is_vivid(lit) and bool(color @ hue / math.hypot(*hue) > _VIVID_SHADOW * math.hypot(*color) + _NOISE)


def _is_vivid(color: Color) -> bool:
    return math.hypot(*(color - sum(color) / 3)) > _VIVID_GROUND * math.hypot(*color)


def _mean(picture: Floats, where: Bits) -> Color:
    return np.array(cv2.mean(picture, where.view(np.uint8))[:3])


def _pattern(picture: Floats, stretch: Bits) -> Floats:
    """Each pixel's brightness, less that of the stretch around it."""
    gray, weights, size = picture @ _ONES / 3, stretch.astype(np.float32), (_PATTERN_SIDE, _PATTERN_SIDE)
    return np.asarray(gray[stretch] - cv2.blur(gray * weights, size)[stretch] / cv2.blur(weights, size)[stretch])


def _spread(seeds: Bits, frame: Floats, ground: Floats, color: Color, lit: Color, changed: Bits) -> Bits:
    """Add what touches the seeds and is dimmed as they are, and then the rim in which that fades into the light."""
    shaded = cv2.transform(ground, np.diag(color / (lit + 1)))
    excess, sunlight, tolerance = frame - shaded, ground - shaded, _SAME_COLOR * math.hypot(*color) + 2 * _NOISE
    labels = cv2.connectedComponents((seeds | (changed & (_dot(excess, excess) < tolerance**2))).view(np.uint8))[1]
    shadow = (labels == labels[seeds][0]).view(np.uint8)
    sunny = np.clip(_dot(excess, sunlight) / (_dot(sunlight, sunlight) + 1), 0, 1)
    rest = excess - sunlight * sunny[..., None]
    fades = changed & (_dot(rest, rest) < np.square(tolerance * (1 + sunny)))
    for _ in range(_PENUMBRA):
        shadow |= cv2.dilate(shadow, _NEAR) & fades
    return np.asarray(shadow > 0)


def _dot(first: cv2.typing.MatLike, second: cv2.typing.MatLike) -> Floats:
    return np.asarray((first * second) @ _ONES, np.float32)


def _range(values: cv2.typing.MatLike) -> Floats:
    return np.asarray(cv2.morphologyEx(values, cv2.MORPH_GRADIENT, _NEAR), np.float32)
