"""Round things, as if turned on a lathe and lit from the upper left."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from scenes.canvas import Canvas, Field, linear, rotate

type Profile = dict[float, float]
"""The radius at each of a few heights, from top to bottom."""

SPHERE: Profile = {-1: 0, 0: 1, 1: 0}

LIGHT = np.float32([-0.52, -0.6, 0.61])
HIGHLIGHT = np.float32([-0.29, -0.335, 0.897])  # Halfway between the light and the viewer.


@dataclass(frozen=True)
class Solid:
    cover: Field
    normal: Field
    longitude: Field
    """From -π/2 at the left edge to π/2 at the right."""

    def lit(self, color: Field | str, gloss: float = 0.3, ambient: float = 0.2, bumps: Field | float = 0) -> Field:
        facing = self.normal @ LIGHT + bumps
        diffuse = ambient + (1.15 - ambient) * np.clip(0.15 + 0.85 * facing, 0, 1) ** 1.3
        bounce = 0.18 * np.clip(self.normal[..., 1] + 0.3 * self.normal[..., 0], 0, 1) ** 2
        glint = np.clip(self.normal @ HIGHLIGHT + 0.15 * bumps, 0, 1)
        shine = gloss * (glint**110 + 0.13 * glint**12 + 0.12 * (1 - self.normal[..., 2]) ** 3)
        return linear(color) * (diffuse + bounce)[..., None] + shine[..., None]


def turn(canvas: Canvas, profile: Profile) -> Solid:
    """The solid made by turning `profile` about the canvas's y axis."""
    # The square of the radius stays smooth where the outline closes, though the radius itself does not.
    squared = CubicSpline(list(profile), np.square(list(profile.values())))
    depth_squared = squared(canvas.y) - canvas.x**2
    depth = np.sqrt(depth_squared.clip(1e-9))
    normal = np.stack([*rotate(canvas.x, -squared(canvas.y, 1) / 2, canvas.tilt), depth], -1)
    cover = (depth_squared > 0) & (canvas.y > min(profile)) & (canvas.y < max(profile))
    return Solid(cover, normal / np.linalg.norm(normal, axis=-1, keepdims=True), np.arctan2(canvas.x, depth))
