"""The small fitted network that weighs all the cues to a mask together: a U-Net (Ronneberger et al., 2015)."""

import functools
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.tracking.mask_cues import GUESS_SCALE
from segtrack.tracking.mask_patches import Plane, plane
from segtrack_core.convolution import convolve

WEIGHTS = Path(__file__).with_name("masks.npz")
# How often the resolution is halved. At the coarsest level, the network sees most of the patch at once.
LEVELS = 4

type Weights = Mapping[str, NDArray[np.float32]]
"""Each layer's weights as (side, side, inputs, outputs) under its name, and its biases under that name and "_bias"."""


@functools.cache
def fitted_weights() -> Weights:
    with np.load(WEIGHTS) as file:
        return {name: plane(weights) for name, weights in file.items()}


def mask_odds(weights: Weights, cues: NDArray[np.float32]) -> Plane:
    """The log-odds of each sample, given what `gather_cues` found. The network corrects the guess among those."""

    def layer(name: str, values: NDArray[np.float32]) -> NDArray[np.float32]:
        side = len(weights[name])
        if side == 3:
            values = plane(cv2.copyMakeBorder(values, 1, 1, 1, 1, cv2.BORDER_CONSTANT))
        return convolve(values, weights[name], weights[f"{name}_bias"], 2 if side == 2 else 1)

    levels = [layer("first", cues)]
    for level in range(LEVELS):
        levels.append(layer(f"across{level}", layer(f"down{level}", levels[-1])))
    values = levels.pop()
    for level, finer in reversed(list(enumerate(levels))):
        finer += plane(cv2.resize(values, finer.shape[1::-1]))
        values = layer(f"up{level}", finer)
    return GUESS_SCALE * cues[..., 0] + values @ weights["last"].ravel() + weights["last_bias"]
