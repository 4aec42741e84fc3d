"""A surface that records both the colour and the object at each point, and the brushes that paint on it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

type Field = NDArray[Any]
"""A value, or a colour in linear light, at each point of a canvas. Anything that broadcasts to that will do."""

SUPERSAMPLING = 3  # Points along a pixel's side. Odd, so that one lies at the centre and gives the pixel its id.
GAMMA = 2.2


@dataclass(frozen=True)
class Canvas:
    x: Field
    y: Field
    colors: Field
    ids: NDArray[np.uint8]
    tilt: float = 0

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        rows, columns = height * SUPERSAMPLING, width * SUPERSAMPLING
        y, x = ((np.float32(axis) + 0.5) / SUPERSAMPLING for axis in np.ogrid[:rows, :columns])
        return cls(x, y, np.zeros((rows, columns, 3), np.float32), np.zeros((rows, columns), np.uint8))

    def copy(self) -> Self:
        return replace(self, colors=self.colors.copy(), ids=self.ids.copy())

    def around(self, x: float, y: float, unit: float, tilt: float = 0, reach: float = 1.5) -> Self:
        """A view with its origin at (x, y), its own unit of length, and axes turned clockwise by `tilt` radians."""
        rows, columns = (
            slice(*(max(0, round((center + side * reach * unit) * SUPERSAMPLING)) for side in (-1, 1)))
            for center in (y, x)
        )
        across, down = (self.x[:, columns] - x) / unit, (self.y[rows] - y) / unit
        return type(self)(*rotate(across, down, -tilt), self.colors[rows, columns], self.ids[rows, columns], tilt)

    def paint(self, cover: Field | float, color: Field | str, object_id: int = 0) -> None:
        """Lay down something solid: it hides the objects behind it."""
        self.tint(cover, color)
        np.copyto(self.ids, object_id, where=np.asarray(cover) > 0.5)

    def tint(self, amount: Field | float, color: Field | str) -> None:
        """Lay down light, haze or shadow: the objects stay."""
        self.colors[:] = mix(self.colors, color, amount)

    def blob(self, x: float, y: float, half_width: float, half_height: float) -> Field:
        """1 at (x, y), fading away in all directions."""
        return np.exp(-(((self.x - x) / half_width) ** 2) - ((self.y - y) / half_height) ** 2)

    def ellipse(self, x: float, y: float, half_width: float, half_height: float) -> Field:
        return np.hypot((self.x - x) / half_width, (self.y - y) / half_height) < 1

    def line(self, start: tuple[float, float], end: tuple[float, float], half_width: float) -> Field:
        x, y, dx, dy = self.x - start[0], self.y - start[1], end[0] - start[0], end[1] - start[1]
        along = np.clip((x * dx + y * dy) / (dx**2 + dy**2), 0, 1)
        return np.hypot(x - along * dx, y - along * dy) < half_width

    def pixels(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """The RGB picture and its object ids."""
        ids = self.ids[SUPERSAMPLING // 2 :: SUPERSAMPLING, SUPERSAMPLING // 2 :: SUPERSAMPLING]
        light = cv2.resize(self.colors, ids.shape[::-1], interpolation=cv2.INTER_AREA)
        return np.rint(255 * light.clip(0, 1) ** (1 / GAMMA)).astype(np.uint8), ids.copy()


def linear(color: Field | str) -> Field:
    return (np.float32(ImageColor.getrgb(color)) / 255) ** GAMMA if isinstance(color, str) else color


def mix(under: Field | str, over: Field | str, amount: Field | float) -> Field:
    under, over = linear(under), linear(over)
    return under + (over - under) * np.clip(amount, 0, 1).astype(np.float32)[..., None]


def gradient(position: Field, stops: dict[float, str]) -> Field:
    channels = np.transpose([ImageColor.getrgb(color) for color in stops.values()]) / 255
    return np.stack([np.interp(position, list(stops), channel) for channel in channels], -1, dtype=np.float32) ** GAMMA


def ramp(position: Field, start: float, stop: float) -> Field:
    """Rises smoothly from 0 at `start` to 1 at `stop`."""
    share = np.clip((position - start) / (stop - start), 0, 1)
    return share * share * (3 - 2 * share)


def rotate(x: Field, y: Field, angle: float) -> tuple[Field, Field]:
    return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)


def noise(x: Field, y: Field | float, seed: int, octaves: int = 1) -> Field:
    """Smooth random values of roughly -1 to 1, with features one unit wide. Each octave adds finer ones."""
    side = 128
    lattice = np.random.default_rng(seed).uniform(-1, 1, (side + 1, side + 1)).astype(np.float32)
    lattice[-1], lattice[:, -1] = lattice[0], lattice[:, 0]
    column, row = np.floor(x).astype(int) % side, np.floor(y).astype(int) % side
    across, down = ramp(x % 1, 0, 1), ramp(y % 1, 0, 1)
    top, bottom = (lattice[r, column] * (1 - across) + lattice[r, column + 1] * across for r in (row, row + 1))
    finer = noise(2.1 * x, 2.1 * y, seed + 1, octaves - 1) / 2 if octaves > 1 else 0
    return top + (bottom - top) * down + finer
