"""Conversion to sRGB of HDR and wide-gamut pixels, which video, HEIF and AVIF describe by ITU-T H.273 codes."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import cv2

from segtrack.media.depth import Pixels, bands

PQ, HLG = 16, 18
# HDR's diffuse white, in cd/m² (ITU-R BT.2408).
REFERENCE_WHITE = 203
# Light up to this share of diffuse white is kept as it is. Higher is brighter, but leaves less room for highlights.
KNEE = 0.3

_WHITE = (0.3127, 0.3290)
_SRGB = ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060))
_BT2020 = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))
_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
_WIDE_GAMUTS = {9: _BT2020, 11: _P3, 12: _P3}


class Signal(NamedTuple):
    """Standard-range curves and the broadcast primaries are shown as sRGB, as players show them."""

    primaries: int = 1
    transfer: int = 13

    @property
    def is_srgb(self) -> bool:
        return self.primaries not in _WIDE_GAMUTS and self.transfer not in (PQ, HLG)

    def to_srgb(self, pixels: Pixels, dtype: type[np.uint8 | np.uint16] | None = None) -> Pixels:
        """Convert 8- or 16-bit RGB or RGBA, by default to the same depth."""
        if self.is_srgb or pixels.ndim == 2:
            return pixels
        converted = np.empty(pixels.shape, dtype or pixels.dtype)
        to_light, to_code = _light_table(self.transfer, pixels.itemsize), _srgb_table(converted.dtype)
        matrix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(_WIDE_GAMUTS.get(self.primaries, _SRGB)))
        for rows in bands(pixels.shape):
            # Saturating integer arithmetic clips what lies outside sRGB.
            light: Pixels = cv2.transform(to_light.take(pixels[rows, :, :3]), matrix)
            converted[rows, :, :3] = to_code.take(light)
        converted[..., 3:] = pixels[..., 3:] >> 8 * (pixels.itemsize - converted.itemsize)
        return converted


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.float64]:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _WHITE)]).T
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


@cache
def _light_table(transfer: int, code_bytes: int) -> NDArray[np.uint16]:
    """From a code to linear light, with HDR's highlights rolled off. The curves are those of ITU-R BT.2100."""
    code = np.linspace(0, 1, 256**code_bytes)
    if transfer == PQ:
        root = code ** (1 / 78.84375)
        light = _rolled_off(
            10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
        )
    elif transfer == HLG:
        scene = np.where(code <= 0.5, code**2 / 3, (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        light = _rolled_off(1000 * scene**1.2)
    else:
        light = np.where(code <= 0.04045, code / 12.92, ((code + 0.055) / 1.055) ** 2.4)
    return np.rint(light * 65535).astype(np.uint16)


def _rolled_off(luminance: NDArray[np.float64]) -> NDArray[np.float64]:
    light = luminance / REFERENCE_WHITE
    excess = np.maximum(light - KNEE, 0)
    return np.minimum(light, KNEE) + excess / (1 + excess / (1 - KNEE))


@cache
def _srgb_table(dtype: np.dtype[Any]) -> Pixels:
    light = np.linspace(0, 1, 65536)
    code = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.rint(code * np.iinfo(dtype).max).astype(dtype)
