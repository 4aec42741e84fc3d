"""A still life: a vase and five fruits on a wooden table."""

import numpy as np

from scenes.canvas import Canvas, gradient, mix, noise, ramp
from scenes.solids import SPHERE, turn

TABLE_EDGE = 285


def draw() -> Canvas:
    canvas = Canvas.blank(720, 480)
    _room(canvas)
    for x, y, size in [(300, 335, 70), (455, 358, 62), (160, 388, 66), (575, 402, 62), (300, 432, 60), (438, 438, 38)]:
        floor = canvas.around(x, y, size, reach=3.5)
        floor.tint(0.72 * ramp(floor.blob(0.7, -0.14, 1.25, 0.33), 0, 0.8), "#24130c")
        floor.tint(0.9 * floor.blob(0.08, -0.04, 0.62, 0.13), "#120906")
    _vase(canvas.around(300, 195, 140), 1)
    _pear(canvas.around(458, 268, 92, tilt=0.1), 2)
    _orange(canvas.around(160, 323, 68), 3)
    _apple(canvas.around(575, 342, 66, tilt=0.14), 4)
    _lemon(canvas.around(298, 390, 60, tilt=1.42), 5)
    _plum(canvas.around(438, 404, 37, tilt=0.5), 6)
    return canvas


def _room(canvas: Canvas) -> None:
    x, y = canvas.x, canvas.y
    plaster = 0.035 * noise(x / 40, y / 40, 1, octaves=4)
    canvas.paint(1, mix("#a39a8c", "#f3ead9", canvas.blob(170, 90, 520, 380) + plaster))
    canvas.tint(0.3 * ramp(y, TABLE_EDGE - 45, TABLE_EDGE + 15), "#5d5346")
    across, away = (x - 360) / (y + 250), 640 / (y + 250)
    grain = noise(across * 2.5, away * 110 + 1.6 * noise(across * 4, away * 12, 2), 3, octaves=3)
    canvas.paint(y > TABLE_EDGE, mix("#6a4229", "#a9764a", 0.1 + 0.7 * canvas.blob(230, 420, 480, 200) + 0.16 * grain))


def _vase(canvas: Canvas, object_id: int) -> None:
    body = turn(canvas, {-1: 0.25, -0.85: 0.19, -0.6: 0.19, -0.3: 0.38, 0.15: 0.58, 0.6: 0.51, 1.1: 0.2})
    level = canvas.y - 0.07 * np.cos(body.longitude)  # Seen from a little above, a ring sags in the middle.
    glaze = gradient(
        level + 0.07 * noise(body.longitude * 7, level * 2, 4, 2), {-1: "#3f9bbd", 0.1: "#2273ad", 1: "#1b4b8f"}
    )
    canvas.paint(body.cover & (level < 0.95), body.lit(glaze, gloss=0.8), object_id)
    canvas.paint(canvas.ellipse(0, -1, 0.26, 0.055), "#63b0cb", object_id)
    canvas.tint(canvas.ellipse(0, -1, 0.215, 0.036), mix("#0c2740", "#205b80", ramp(canvas.x, -0.1, 0.25)))


def _pear(canvas: Canvas, object_id: int) -> None:
    x, y = canvas.x, canvas.y
    canvas.paint(canvas.line((0, -0.9), (0.1, -1.22), 0.028), "#4d331a", object_id)
    body = turn(canvas, {-0.95: 0, -0.72: 0.27, -0.35: 0.38, 0.05: 0.58, 0.42: 0.69, 0.8: 0.53, 1: 0})
    skin = mix("#8db52f", "#cfc842", 0.35 + 0.4 * y + 0.25 * noise(x * 3, y * 3, 5, octaves=2))
    skin = mix(skin, "#6d6a22", 0.5 * ramp(noise(x * 45, y * 45, 6), 0.6, 0.9))
    canvas.paint(body.cover, body.lit(skin, gloss=0.22), object_id)


def _orange(canvas: Canvas, object_id: int) -> None:
    body = turn(canvas, {-0.96: 0, 0: 1, 0.96: 0})
    peel = noise(canvas.x * 30, canvas.y * 30, 7)
    canvas.paint(body.cover, body.lit("#ff8c14", ambient=0.25, bumps=0.04 * peel), object_id)
    canvas.tint(0.55 * canvas.blob(0.15, -0.72, 0.16, 0.09), "#a34a08")
    canvas.tint(canvas.ellipse(0.15, -0.72, 0.06, 0.036), "#55601f")


def _apple(canvas: Canvas, object_id: int) -> None:
    body = turn(canvas, {-0.9: 0, -0.75: 0.66, -0.2: 1, 0.4: 0.88, 0.8: 0.53, 0.94: 0})
    streaks = noise(body.longitude * 12, canvas.y * 1.4, 8, octaves=3)
    skin = mix("#c8182a", "#ec7a3a", 0.1 + 0.1 * streaks + 0.7 * canvas.blob(0, -0.7, 0.45, 0.22))
    canvas.paint(body.cover, body.lit(skin, gloss=0.6), object_id)
    canvas.tint(0.95 * canvas.blob(-0.02, -0.66, 0.2, 0.08), "#3d1608")
    canvas.paint(canvas.line((0, -0.67), (0.1, -1.1), 0.034), "#46301a", object_id)


def _lemon(canvas: Canvas, object_id: int) -> None:
    body = turn(canvas, {-1.12: 0, -1.02: 0.15, -0.9: 0.28, -0.55: 0.61, 0: 0.74, 0.55: 0.62, 0.9: 0.3, 1.05: 0})
    peel = noise(canvas.x * 28, canvas.y * 28, 9)
    canvas.paint(body.cover, body.lit("#fcdc2c", ambient=0.28, bumps=0.035 * peel), object_id)


def _plum(canvas: Canvas, object_id: int) -> None:
    body = turn(canvas, SPHERE)
    skin = mix("#632a78", "#8465a8", 0.3 + 0.25 * noise(canvas.x * 3, canvas.y * 3, 10, octaves=3))
    crease = np.exp(-(((body.longitude - 0.4) / 0.08) ** 2))
    canvas.paint(body.cover, body.lit(mix(skin, "#2b0f38", 0.6 * crease), gloss=0.45), object_id)
