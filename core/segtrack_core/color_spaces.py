"""Conversion between 8-bit sRGB and the spaces in which colours are compared (D65 white).

Converted colours are planes: float32 of shape (3, n), with n padded to a whole number of lanes.
"""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.elementary import cube_root
from segtrack_core.lanes import LANES, Lanes, load, maximum, minimum, padded, store, where

RGB, LAB, LUV = range(3)
SPACES = {"rgb": RGB, "lab": LAB, "luv": LUV}

_TO_XYZ = np.array([[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]])
_FROM_XYZ = np.linalg.inv(_TO_XYZ)
_WHITE = _TO_XYZ.sum(1)
_WHITE_U, _WHITE_V = (4, 9) * _WHITE[:2] / (_WHITE @ (1, 15, 3))
_KNEE = 6 / 29  # Where CIE's lightness curve turns from a line into a cube root.
_TINY = 1e-9  # Keeps black's chromaticity finite.


def _linear(levels: NDArray[np.floating]) -> NDArray[np.float32]:
    shares = levels / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4).astype(np.float32)


_LINEAR = _linear(np.arange(256.0))
_LIGHT_STEPS = 16383  # Five steps to the darkest sRGB level, so that every colour survives a round trip.
_LEVELS = np.searchsorted(_linear(np.arange(255) + 0.5), np.linspace(0, 1, _LIGHT_STEPS + 1)).astype(np.uint8)


def to_points(pixels: NDArray[np.uint8], space: int) -> NDArray[np.float32]:
    """Convert (n, 3) or (n, 4) pixels to (n, 3) coordinates."""
    planes = np.zeros((3, padded(len(pixels))), np.float32)
    encode(np.ascontiguousarray(pixels), space, planes)
    return planes[:, : len(pixels)].T


def to_pixels(points: NDArray[np.floating], space: int) -> NDArray[np.uint8]:
    """Convert (n, 3) coordinates to (n, 3) pixels, clipping those that sRGB cannot show."""
    planes = np.zeros((3, padded(len(points))), np.float32)
    planes[:, : len(points)] = points.T
    pixels = np.empty((len(points), 3), np.uint8)
    decode(planes, space, pixels)
    return pixels


@kernel
def encode(pixels: NDArray[np.uint8], space: int, planes: NDArray[np.float32]) -> None:
    """Fill `planes` from (n, 3) or (n, 4) pixels."""
    if space == RGB:
        for index in range(len(pixels)):
            for channel in range(3):
                planes[channel, index] = pixels[index, channel]
        return
    for index in range(len(pixels)):
        for channel in range(3):
            planes[channel, index] = _LINEAR[pixels[index, channel]]
    for index in range(0, len(pixels), LANES):
        x, y, z = _multiply(_TO_XYZ, load_color(planes, index))
        compressed = _compress(y)
        lightness = compressed * 116 - 16
        if space == LAB:
            first = (_compress(x / _WHITE[0]) - compressed) * 500
            second = (compressed - _compress(z / _WHITE[2])) * 200
        else:
            spread = x + y * 15 + z * 3 + _TINY
            first = lightness * 13 * (x * 4 / spread - _WHITE_U)
            second = lightness * 13 * (y * 9 / spread - _WHITE_V)
        _store_color(planes, index, (lightness, first, second))


@kernel
def decode(planes: NDArray[np.float32], space: int, pixels: NDArray[np.uint8]) -> None:
    """Fill the colour channels of (n, 3) or (n, 4) `pixels`. Overwrites `planes`."""
    for index in range(0, len(pixels), LANES):
        color = load_color(planes, index)
        if space == RGB:
            _store_color(planes, index, _ready_to_truncate(color, 1, 255))
            continue
        lightness, first, second = color
        compressed = (lightness + 16) / 116
        y = _expand(compressed)
        if space == LAB:
            x = _expand(compressed + first / 500) * _WHITE[0]
            z = _expand(compressed - second / 200) * _WHITE[2]
        else:
            scale = maximum(lightness * 13, _TINY)
            u, v = first / scale + _WHITE_U, maximum(second / scale + _WHITE_V, _TINY)
            x, z = y * 9 * u / (v * 4), y * (12 - u * 3 - v * 20) / (v * 4)
        _store_color(planes, index, _ready_to_truncate(_multiply(_FROM_XYZ, (x, y, z)), _LIGHT_STEPS, _LIGHT_STEPS))
    for index in range(len(pixels)):
        for channel in range(3):
            level = unsigned(planes[channel, index])
            pixels[index, channel] = level if space == RGB else _LEVELS[level]


@inlined
def load_color(planes: NDArray[np.generic], index: int) -> tuple[Lanes, Lanes, Lanes]:
    """The three channels from a flat index of an array whose last two axes are channel and position."""
    stride = planes.shape[-1]
    return load(planes, index), load(planes, index + stride), load(planes, index + 2 * stride)


@inlined
def _store_color(planes: NDArray[np.float32], index: int, color: tuple[Lanes, Lanes, Lanes]) -> None:
    for channel in range(3):
        store(planes, index + channel * planes.shape[1], color[channel])


@inlined
def _multiply(matrix: NDArray[np.float64], color: tuple[Lanes, Lanes, Lanes]) -> tuple[Lanes, Lanes, Lanes]:
    a, b, c = color
    return (
        a * matrix[0, 0] + b * matrix[0, 1] + c * matrix[0, 2],
        a * matrix[1, 0] + b * matrix[1, 1] + c * matrix[1, 2],
        a * matrix[2, 0] + b * matrix[2, 1] + c * matrix[2, 2],
    )


@inlined
def _ready_to_truncate(color: tuple[Lanes, Lanes, Lanes], scale: float, most: float) -> tuple[Lanes, Lanes, Lanes]:
    return (
        minimum(maximum(color[0] * scale + 0.5, 0), most),
        minimum(maximum(color[1] * scale + 0.5, 0), most),
        minimum(maximum(color[2] * scale + 0.5, 0), most),
    )


@inlined
def _compress(light: Lanes) -> Lanes:
    return where(light > _KNEE**3, cube_root(light), light * (1 / (3 * _KNEE**2)) + 4 / 29)


@inlined
def _expand(value: Lanes) -> Lanes:
    return where(value > _KNEE, value * value * value, (value - 4 / 29) * (3 * _KNEE**2))
