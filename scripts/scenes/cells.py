"""Stained cells on a microscope slide."""

import numpy as np

from scenes.canvas import Canvas, Field, gradient, mix, noise, ramp

CELLS = 34
WHITE_CELLS = 5  # Large, and so placed first.


def draw() -> Canvas:
    canvas = Canvas.blank(720, 480)
    unevenness = 0.06 * noise(canvas.x / 30, canvas.y / 30, 1, octaves=3)
    canvas.paint(1, mix("#e2d8de", "#fdf8f2", canvas.blob(350, 230, 430, 340) + unevenness))
    random = np.random.default_rng(4)
    placed: list[tuple[float, float, float]] = []
    while len(placed) < CELLS:
        large = len(placed) < WHITE_CELLS
        radius = random.uniform(48, 60) if large else random.uniform(27, 35)
        x, y = random.uniform((radius, radius), (720 - radius, 480 - radius))
        if all(np.hypot(x - u, y - v) > 1.12 * (radius + r) for u, v, r in placed):
            placed.append((x, y, radius))
            view = canvas.around(x, y, radius, tilt=random.uniform(0, 2 * np.pi))
            (_white_cell if large else _red_cell)(view, len(placed))
    return canvas


def _outline(canvas: Canvas, seed: int) -> Field:
    """The distance from the centre, as a share of the distance to a gently uneven membrane. Adds its halo."""
    distance = np.hypot(canvas.x * 1.05, canvas.y) * (1 + 0.06 * noise(canvas.x * 1.3, canvas.y * 1.3, seed))
    canvas.tint(0.7 * np.exp(-(((distance - 1.04) / 0.07) ** 2)) * (canvas.ids == 0), "#ffffff")
    return distance


def _red_cell(canvas: Canvas, object_id: int) -> None:
    distance = _outline(canvas, object_id)
    mottle = 0.06 * noise(canvas.x * 5, canvas.y * 5, object_id, octaves=2) * (1 - distance)
    color = gradient(
        distance + 2 * mottle, {0.1: "#f3bdbd", 0.4: "#eb9ca2", 0.7: "#de7080", 0.9: "#dc6c7d", 1: "#c4566b"}
    )
    canvas.paint(distance < 1, mix(color, "#c75a80", 0.08 * (object_id % 4)), object_id)


def _white_cell(canvas: Canvas, object_id: int) -> None:
    x, y = canvas.x, canvas.y
    distance = _outline(canvas, object_id)
    plasma = gradient(distance, {0.5: "#cdbbe8", 0.9: "#b5a3de", 1: "#8f7cc6"})
    granules = ramp(noise(x * 19, y * 19, object_id), 0.35, 0.9)
    canvas.paint(distance < 1, mix(plasma, "#9366b8", 0.55 * granules), object_id)
    lobes = sum(
        canvas.blob(0.42 * np.cos(a), 0.42 * np.sin(a), 0.3, 0.3) for a in np.linspace(0, 3.6, 3 + object_id % 3)
    )
    nucleus = ramp(lobes + 0.1 * noise(x * 4, y * 4, object_id), 0.42, 0.52)
    canvas.tint(nucleus, mix("#43227f", "#7547ad", 0.4 + 0.35 * noise(x * 8, y * 8, object_id, octaves=3)))
