"""Four hot-air balloons over hills at dawn."""

import numpy as np

from scenes.canvas import Canvas, gradient, mix, noise, ramp
from scenes.solids import turn

ENVELOPE = {-1: 0, -0.75: 0.62, -0.15: 0.93, 0.35: 0.74, 0.75: 0.4, 1.02: 0.17}
GORES = 9  # Strips of cloth on the side that we see.


def draw() -> Canvas:
    canvas = Canvas.blank(720, 480)
    _sky(canvas)
    _hills(canvas)
    _balloon(canvas.around(88, 232, 30), "#7a4bc4", "#a680e0", 1)
    _balloon(canvas.around(622, 112, 44, tilt=0.03), "#0d9c8a", "#45c9ac", 2)
    _balloon(canvas.around(478, 218, 66, tilt=0.02), "#ffb81c", "#ffd94d", 3)
    _balloon(canvas.around(255, 152, 108, tilt=-0.03), "#de2535", "#f75a3c", 4)
    return canvas


def _sky(canvas: Canvas) -> None:
    x, y = canvas.x, canvas.y
    canvas.paint(1, gradient(y, {0: "#3f80cc", 140: "#7fb5e4", 260: "#cfdde8", 345: "#ffe2bb"}))
    canvas.tint(0.75 * canvas.blob(40, 320, 240, 85), "#fff1cc")
    clouds = noise((x + 0.8 * y) / 170, y / 38, 23, octaves=5)
    canvas.tint(0.6 * ramp(clouds, 0.15, 1.3) * ramp(y, 10, 170), "#fff7ee")


def _hills(canvas: Canvas) -> None:
    x, y = canvas.x, canvas.y
    ridges = [  # The height of each, how jagged it is, and its colours at the top and in the mist below.
        (328, 6, "#98a7c9", "#d5d2d8"),
        (360, 5, "#6f90ae", "#aec0c8"),
        (394, 3, "#487f80", "#86ac9f"),
        (424, 2, "#3f7d4c", "#6c9e60"),
        (458, 1, "#25573a", "#2f6338"),
    ]
    for index, (height, octaves, top, mist) in enumerate(ridges):
        below = y - height - 22 * noise(x / (95 + 25 * index), 0, 40 + 7 * index, octaves)
        treetops = 0.7 * index * np.abs(noise(x / 4, 0, index, octaves=2))
        woods = 0.03 * index * noise(x / 7, y / 4, index, octaves=2)
        canvas.paint(below + treetops > 0, mix(top, mist, ramp(below, -10, 65) + woods))


def _balloon(canvas: Canvas, color: str, second_color: str, object_id: int) -> None:
    x, y = canvas.x, canvas.y
    for side in (-1, -0.35, 0.35, 1):
        canvas.paint(canvas.line((0.16 * side, 1), (0.095 * side, 1.2), 0.007), "#43342b", object_id)
    wicker = mix("#b07c45", "#5a381c", ramp(x, -0.12, 0.12) + 0.15 * np.sin(y * 170))
    canvas.paint((np.abs(y - 1.27) < 0.08) & (np.abs(x) < 0.11 - 0.15 * (y - 1.2)), wicker, object_id)
    envelope = turn(canvas, ENVELOPE)
    gore, across = np.divmod((envelope.longitude / np.pi + 0.5) * GORES, 1)
    cloth = mix(mix(color, second_color, gore % 2), "#3a2a35", 0.7 * (y > 0.9 - 0.03 * np.cos(envelope.longitude)))
    billow = 0.16 * (0.5 - across) - 0.5 * np.abs(across - 0.5) ** 3
    canvas.paint(envelope.cover, envelope.lit(cloth, gloss=0.1, ambient=0.33, bumps=billow), object_id)
