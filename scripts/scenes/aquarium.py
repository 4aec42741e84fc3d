"""Three fish swim through a tank. The orange one is hidden for a moment behind a rock."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scenes.canvas import Canvas, gradient, mix, noise, ramp
from scenes.solids import turn

FRAMES = 125
WEEDS = [(28, 170), (48, 215), (70, 140), (92, 95), (560, 105), (584, 180), (606, 225), (626, 150)]  # x and height.


def draw() -> Iterator[Canvas]:
    backdrop = Canvas.blank(640, 360)
    _water(backdrop)
    rock = Canvas.blank(640, 360)
    _rock(rock)
    in_front = rock.ids > 0
    for time in np.linspace(0, 1, FRAMES).tolist():
        canvas = backdrop.copy()
        for x, height in WEEDS:
            _weed(canvas, x, height, time)
        swimmers = [  # The start and end of each one's way, its size, how stout it is, and its colours.
            ((85, 228), (545, 212), 33, 0.52, "#ff7518", "#ffa23d"),
            ((545, 62), (125, 98), 32, 0.68, "#ffd61f", "#ffe96b"),
            ((165, 305), (450, 296), 27, 0.46, "#e0359c", "#f57cc4"),
        ]
        for object_id, (start, end, size, girth, color, fin_color) in enumerate(swimmers, 1):
            heading = math.copysign(1, end[0] - start[0])
            wave = 8 * time + 2 * object_id
            x, y = (first + (last - first) * time for first, last in zip(start, end, strict=True))
            view = canvas.around(x, y + 11 * math.sin(wave), size, heading * (math.pi / 2 + 0.18 * math.cos(wave)), 1.8)
            _fish(view, girth, color, fin_color, beat=math.sin(7 * wave), object_id=object_id)
            if object_id == 1:
                canvas.colors[in_front], canvas.ids[in_front] = rock.colors[in_front], 0
        yield canvas


def _water(canvas: Canvas) -> None:
    x, y = canvas.x, canvas.y
    canvas.paint(1, gradient(y, {0: "#35b3d4", 110: "#1785bb", 290: "#0f558f"}))
    for height, color in [(235, "#13609a"), (268, "#0e4c82")]:
        canvas.paint(y > height + 26 * noise(x / 60, 0, height, octaves=4), color)
    rays = ramp(noise(17 * (x - 120) / (y + 330), 0, 5, octaves=2), -0.2, 1.2)
    canvas.tint(0.2 * rays * ramp(y, 310, -60), "#c4f4f7")
    ripples = ramp(np.abs(noise(x / 30, y / 6, 6, octaves=2)), 0.3, 0)
    sand = gradient(y + 7 * ripples + 4 * noise(x / 1.5, y / 1.5, 7), {285: "#3e7f9f", 320: "#9ab5ab", 370: "#e2d6ac"})
    canvas.paint(y > 296 + 8 * noise(x / 130, 0, 8, octaves=2), sand)
    canvas.tint(0.75 * canvas.blob(350, 323, 115, 13), "#1d4459")


def _rock(canvas: Canvas) -> None:
    """Its id only marks what it covers."""
    for x, y, size, tilt in [(322, 252, 108, 0.05), (392, 307, 30, 1.2), (258, 311, 23, -1.3)]:
        view = canvas.around(x, y, size, tilt)
        crags = noise(view.x * 3.5, view.y * 3.5, size, octaves=4)
        body = turn(replace(view, x=view.x + 0.045 * crags, y=view.y + 0.03 * crags), {-0.92: 0, 0.1: 0.62, 0.95: 0})
        stone = mix("#66798c", "#5f9a72", ramp(crags - view.y, 0.2, 1.3))
        buried = canvas.around(x, y, size).y * size + y > 324 + 3 * crags
        view.paint(body.cover & ~buried, body.lit(stone, gloss=0, ambient=0.22, bumps=0.2 * crags), 1)


def _weed(canvas: Canvas, x: float, height: float, time: float) -> None:
    view = canvas.around(x, 338 - height / 2, height / 2, reach=1)
    rise = ((1 - view.y[:, :1]) / 2).clip(0, 1)
    offset = view.x * height / 2 - 11 * rise * np.sin(6 * rise - 5 * time + x)
    blade = np.abs(offset) < 7 * np.sin(np.pi * (0.12 + 0.88 * rise)).clip(0) ** 0.7
    view.paint(blade, mix("#0f5c4c", "#4dba6b", 0.7 * rise + 0.25 * (offset < 0)))


def _fish(canvas: Canvas, girth: float, color: str, fin_color: str, beat: float, object_id: int) -> None:
    """The nose points up the canvas's y axis."""
    back, along = -canvas.x * math.copysign(1, canvas.tilt), canvas.y
    fins = mix(fin_color, color, 0.5 + 0.4 * np.sin(26 * np.arctan2(back, along - 0.3)))
    tail = (along - 0.75) / (0.66 + 0.1 * beat)
    canvas.paint((np.abs(back) < 0.06 + 0.5 * tail) & (tail < 0.8 + 0.9 * back**2) & (tail < 1.05), fins, object_id)
    swept = along - 0.45 * np.abs(back)
    canvas.paint(np.hypot((back - 0.08) / (girth + 0.17), (swept + 0.1) / 0.55) < 1, fins, object_id)
    body = turn(canvas, {-1: 0, -0.7: 0.68 * girth, -0.15: girth, 0.45: 0.66 * girth, 0.8: 0.27 * girth, 1: 0})
    scales = mix(color, fin_color, ramp(back, 0, -girth) + 0.12 * np.sin(32 * along + 2 * np.sin(24 * back)))
    canvas.paint(body.cover, body.lit(scales, ambient=0.45), object_id)
    canvas.tint(
        0.7 * (np.hypot((back + 0.12 + 0.2 * along) / 0.11, (along + 0.08) / (0.22 + 0.03 * beat)) < 1), fin_color
    )
    canvas.tint(np.hypot(back - 0.11, along + 0.64) < 0.115, "#fff8e8")
    canvas.tint(np.hypot(back - 0.11, along + 0.655) < 0.075, "#15151f")
