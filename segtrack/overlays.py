"""The colours in which objects and regions are shown."""

import colorsys

import numpy as np
from numpy.typing import NDArray

_GOLDEN = 0.6180339887  # Steps of this share of the colour wheel keep any run of hues far apart.
_REGION_COLORS = 251


def object_color(object_id: int) -> tuple[int, int, int]:
    """A bright colour that differs clearly from those of nearby ids."""
    hue, shade = (0.92 + _GOLDEN * (object_id - 1)) % 1, (object_id - 1) // 5 % 3
    red, green, blue = colorsys.hsv_to_rgb(hue, (0.8, 0.5, 0.9)[shade], (1, 0.95, 0.75)[shade])
    return round(255 * red), round(255 * green), round(255 * blue)


def distinct_colors_for(count: int) -> NDArray[np.uint8]:
    """(count, 3) colours, for labels from 0."""
    colors = np.array([object_color(label + 1) for label in range(_REGION_COLORS)], np.uint8)
    return colors[np.arange(count) % _REGION_COLORS]
