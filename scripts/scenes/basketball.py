"""A basketball bounces across a court towards the camera, and grows to more than twice its size."""

from collections.abc import Iterator

import numpy as np

from scenes.canvas import Canvas, gradient, mix, noise, ramp, rotate
from scenes.solids import SPHERE, turn

FRAMES = 100
HORIZON = 105
COURT_EDGE = 178


def draw() -> Iterator[Canvas]:
    backdrop = Canvas.blank(640, 360)
    _park(backdrop)
    _court(backdrop)
    for time in np.linspace(0, 1, FRAMES).tolist():
        canvas = backdrop.copy()
        nearness = 1 / (1 - 0.56 * time)
        radius, x, ground = 19 * nearness, 320 + (340 * time - 235) * nearness, HORIZON + 100 * nearness
        phase = (3.4 * time + 0.45) % 1
        height = 4 * phase * (1 - phase) * 5.2 * (1 - 0.5 * time)  # In radii.
        floor = canvas.around(x, ground, radius, reach=4.5)
        spread = 1 + 0.08 * height
        floor.tint(
            0.8 / spread**2 * ramp(floor.blob(0.35 + 0.2 * height, -0.08, spread, 0.26 * spread), 0, 0.8), "#0c1c33"
        )
        _ball(canvas.around(x, ground - radius * (1 + height), radius), spin=9 * time)
        yield canvas


def _park(canvas: Canvas) -> None:
    x, y = canvas.x, canvas.y
    canvas.paint(1, gradient(y, {0: "#5ea4e4", 130: "#d9edf6"}))
    canvas.tint(0.85 * ramp(noise(x / 110, y / 30, 12, octaves=4), 0.1, 1.1), "#ffffff")
    for height, size, dark, light in [(104, 24, "#6f9f96", "#8fb8a0"), (132, 34, "#28603a", "#6ca548")]:
        leaves = noise(x / 6, y / 5, height, octaves=2)
        below = y - height + 0.8 * size * np.abs(noise(x / size, 0, height, octaves=2)) + 2.5 * leaves
        sunlit = 0.6 - below / 90 + 0.25 * noise(x / 22, y / 14, size) + 0.16 * leaves
        canvas.paint(below > 0, mix(dark, light, sunlit))
    canvas.paint(y > COURT_EDGE - 12, mix("#5c9a40", "#8cbf55", ramp(y, COURT_EDGE - 14, COURT_EDGE)))


def _court(canvas: Canvas) -> None:
    away = 400 / (canvas.y - HORIZON).clip(1)
    across = (canvas.x - 320) * away / 400
    side, from_center = np.abs(across + 0.15), np.hypot(across + 0.15, away - 2.6)
    surface = mix("#3c8f7c", "#3573b9", (side < 2.6) & (away < 4.6))
    surface = mix(surface, "#285c9f", from_center < 0.62)
    lines = (np.abs(from_center - 0.62) < 0.02) | ((side < 0.014) & (away < 4.6))
    lines |= np.abs(np.maximum(side - 2.6, (away - 4.6) / 2)) < 0.025
    wear = 1 + 0.05 * noise(across * 3, away * 3, 3, octaves=3) + 0.05 * noise(canvas.x / 1.5, canvas.y / 1.2, 4)
    canvas.paint(canvas.y > COURT_EDGE, mix(surface, "#eef3f6", lines) * wear[..., None])
    canvas.tint(0.1 * canvas.blob(120, 190, 330, 70), "#fff6df")


def _ball(canvas: Canvas, spin: float) -> None:
    body = turn(canvas, SPHERE)
    x, y, z = np.moveaxis(body.normal, -1, 0)
    x, y = rotate(x, y, -spin)
    y, z = rotate(y, z, 0.5 - 0.4 * spin)
    x, z = rotate(x, z, 0.5)
    to_seam = np.minimum(np.minimum(np.abs(x), np.abs(y)), np.abs(np.abs(x) - 0.74 + 0.25 * z**2))
    leather = mix("#f97d22", "#3d1c0e", ramp(to_seam, 0.04, 0.02))
    canvas.paint(body.cover, body.lit(leather, gloss=0.18, ambient=0.3), 1)
