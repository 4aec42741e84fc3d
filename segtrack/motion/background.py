"""What the scene looks like with nothing in it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack_core.backgrounds import Floats, compare_with_background, learn_background

type Bits = NDArray[np.bool_]

# Variances are of the distance between two RGB colours.
_LEAST_VARIANCE = 30.0  # Compression flickers even where the camera has no noise.
_FIRST_VARIANCE = 40.0  # Assumed until a second frame has been seen.
_MOST_DISTANCE = 60.0**2  # Lower, and leaves in the wind stay objects; higher, and a missed object blinds its path.
_MEMORY = 100  # Frames. A shorter one follows the light better, and smears faint objects into the background.
_PATIENCE = 500  # Frames for which something may lie still before it is the background.
_EXPOSURE_PIXELS = 2000


@dataclass(frozen=True)
class Departure:
    """How each pixel of a frame differs from the background; see `compare_with_background`."""

    scores: Floats
    shades: Floats
    tints: Floats


class Background:
    def __init__(self, samples: list[NDArray[np.uint8]]) -> None:
        """Start from the median of some frames, in which whatever moves is outvoted."""
        stack = np.stack(samples)
        self.colors = _middle(stack).astype(np.float32)
        self.last_frame = self.colors.copy()
        self._variances = np.full(stack.shape[1:3], _FIRST_VARIANCE, np.float32)
        self.activity = np.zeros_like(self._variances)
        """The share of the time for which each pixel has lately been covered."""
        if len(samples) > 2:
            squares = np.stack([np.square(sample - self.colors) @ np.ones(3, np.float32) for sample in samples])
            self._variances = np.minimum(2 * _middle(squares), _MOST_DISTANCE)  # A median square is half the mean one.
            self.activity = np.mean(squares > _MOST_DISTANCE / 2, axis=0, dtype=np.float32)
        self._covered_for = np.zeros(stack.shape[1:3], np.int32)
        self._seen = len(samples)

    def match_exposure(self, frame: Floats) -> None:
        """Follow a change of exposure or white balance at once, since it is the same for most pixels."""
        step = 1 + int(np.sqrt(self._variances.size / _EXPOSURE_PIXELS))
        ratios = (frame[::step, ::step] + 1) / (self.colors[::step, ::step] + 1)
        gains = np.median(ratios.reshape(-1, 3), axis=0)
        if np.abs(gains - 1).max() > 0.02:
            np.clip((self.colors + 1) * gains - 1, 0, 255, out=self.colors)

    def compare(self, frame: Floats) -> Departure:
        maps = np.empty((3, *self._variances.shape), np.float32)
        compare_with_background(
            frame.reshape(-1, 3),
            self.colors.reshape(-1, 3),
            self._variances.ravel(),
            _LEAST_VARIANCE,
            *maps.reshape(3, -1),
        )
        return Departure(*maps)

    def learn(self, frame: Floats, covered: Bits, held: Bits) -> None:
        """Learn from the pixels that are not `covered`, and from those that have been for long and are not `held`."""
        cv2.accumulateWeighted(covered.view(np.uint8), self.activity, 1 / _PATIENCE)
        self._seen += 1
        self.last_frame = frame
        self._covered_for += 1
        self._covered_for *= covered & ~held
        rates = ~covered * np.float32(1 / min(self._seen, _MEMORY))
        learn_background(
            frame.reshape(-1, 3), rates.ravel(), _MOST_DISTANCE, self.colors.reshape(-1, 3), self._variances.ravel()
        )
        self.adopt(frame, self._covered_for > _PATIENCE)

    def adopt(self, frame: Floats, where: Bits) -> None:
        if where.any():
            self.colors[where] = frame[where]


def _middle(values: NDArray[np.generic]) -> Floats:
    return np.sort(values, axis=0, kind="stable")[len(values) // 2]
