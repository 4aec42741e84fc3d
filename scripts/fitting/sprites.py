"""Cut-outs of photos that move, bend and turn, for made-up clips."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

type Picture = NDArray[np.uint8]
type Series = NDArray[np.float64]
"""A value, or a row of them, for each frame."""

FRAMES = 44
GRID = 8  # Bending is worked out at every so many pixels.


def wander(random: np.random.Generator, spread: float, period: float = 50, count: int = 1) -> Series:
    """(FRAMES, count): smooth random swings from 0, of about this size and this many frames."""
    rates, phases = 2 * np.pi / period * np.exp(random.normal(0, 0.5, (2, count))), random.uniform(0, 7, (2, count))
    swings = (np.sin(np.arange(FRAMES)[:, None, None] * rates + phases) * random.normal(0, spread, (2, count))).sum(1)
    return swings - swings[0]


def mirrored_out(picture: Picture, mask: NDArray[np.bool_]) -> Picture:
    """The masked pixels, mirrored across their outline to fill the picture."""
    nearest = distance_transform_edt(~mask, return_distances=False, return_indices=True)
    mirror = np.clip(2 * nearest - np.indices(mask.shape), 0, np.array(mask.shape)[:, None, None] - 1)
    return picture[tuple(np.where(mask[tuple(mirror)], mirror, nearest))]


@dataclass
class Sprite:
    texture: Picture
    alpha: Picture
    poses: Series
    """(FRAMES, 2, 3): from the texture's pixels to the frame's."""
    bends: Series | None = None
    """(FRAMES, 2, 4, 4): shifts of a coarse grid over the sprite, in the frame's pixels."""
    slides: Series | None = None
    """How far the texture has slid under the outline, as on a body that turns."""
    lights: Series | None = None
    """(FRAMES, 5, 5, 3): the gain of each colour, on a coarse grid over the sprite."""
    blur: float = 0
    is_target: bool = False

    def draw(self, frame: int, canvas: Picture, truth: Picture) -> None:
        height, width = self.alpha.shape
        corners = cv2.transform(
            np.array([[[0, 0], [width, 0], [0, height], [width, height]]], float), self.poses[frame]
        )
        room = 2 + (0 if self.bends is None else np.abs(self.bends).max())
        low, high = corners[0].min(0) - room, corners[0].max(0) + room
        (left, top), (right, bottom) = np.clip([low, high], 0, canvas.shape[1::-1]).astype(int)
        if min(right - left, bottom - top) < 2:
            return
        places = np.dstack(np.meshgrid(np.arange(left, right), np.arange(top, bottom))).astype(np.float32)
        if self.bends is not None:
            nodes = ((places - low) / (high - low) * 3).astype(np.float32)
            grid = np.dstack(self.bends[frame]).astype(np.float32)
            field = cv2.remap(grid, nodes[::GRID, ::GRID], None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
            places += cv2.resize(field, None, fx=GRID, fy=GRID)[: bottom - top, : right - left]
        sources = cv2.transform(places, cv2.invertAffineTransform(self.poses[frame]))
        alpha = cv2.remap(self.alpha, sources, None, cv2.INTER_LINEAR)
        if self.slides is not None:
            sources += self.slides[frame].astype(np.float32)
        colors = cv2.remap(self.texture, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        if self.lights is not None:
            gains = cv2.resize(self.lights[frame].astype(np.float32), alpha.shape[::-1])
            colors = cv2.multiply(colors, gains, dtype=cv2.CV_8U)
        area = np.s_[top:bottom, left:right]
        truth[area][alpha > 127] = self.is_target
        if self.blur:
            alpha, colors = (cv2.GaussianBlur(each, (0, 0), self.blur) for each in (alpha, colors))
        share = alpha.astype(np.float32) / 255
        canvas[area] = cv2.blendLinear(colors, canvas[area], share, 1 - share)


def poses(pivot: object, places: Series, angles: Series | float = 0, scales: Series | float = 1) -> Series:
    """Turn and scale a sprite about a pivot in its texture, and put that at `places`."""
    angles = np.broadcast_to(angles, (FRAMES, 1))[:, 0]
    turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    linear = turns * np.broadcast_to(scales, (FRAMES, 2))[:, None]
    return np.dstack([linear, places - linear @ np.asarray(pivot, float)])
