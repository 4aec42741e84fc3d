"""Objects cut out of their picture, to paste elsewhere."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.rasters import fill
from segtrack.states import State


def clipping(picture: NDArray[np.uint8], states: Sequence[State]) -> NDArray[np.uint8]:
    """RGBA, cropped to these visible objects, and transparent black around them."""
    inside = np.zeros(picture.shape[:2], np.uint8)
    for state in states:
        fill(inside, state, 1)
    x, y, width, height = cv2.boundingRect(inside)
    crop = np.s_[y : y + height, x : x + width]
    colors = picture[crop] if picture.shape[2] == 4 else cv2.cvtColor(picture[crop], cv2.COLOR_RGB2RGBA)
    return np.asarray(cv2.bitwise_and(colors, colors, mask=inside[crop]), np.uint8)
