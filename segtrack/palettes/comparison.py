"""Trying a method on a picture, to set it beside others."""

import math
import time
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.palettes.quantization import Quantization, quantize


class Trial(NamedTuple):
    result: Quantization
    error: float
    seconds: float


def try_method(image: NDArray[np.uint8], method: str, **keywords: Any) -> Trial:
    """Quantise twice and time the second run, since the first may compile kernels or load them."""
    keywords["method"] = method
    quantize(image, **keywords)
    start = time.perf_counter()
    result = quantize(image, **keywords)
    seconds = time.perf_counter() - start
    return Trial(result, rms_error(result), seconds)


def rms_error(result: Quantization) -> float:
    """The root-mean-square difference from the source, in 8-bit RGB levels, over the visible pixels."""
    visible = (result.indices >= 0).view(np.uint8)
    squares = cv2.norm(np.ascontiguousarray(result.source), result.image, cv2.NORM_L2SQR, visible)
    return math.sqrt(squares / (3 * max(int(np.count_nonzero(visible)), 1)))
