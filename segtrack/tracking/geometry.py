"""Boxes by their centres."""

from segtrack.boxes import Box


def centered(center: tuple[float, float], width: float, height: float) -> Box:
    return Box(center[0] - width / 2, center[1] - height / 2, width, height)


def scaled(box: Box, across: float, down: float) -> Box:
    return centered(box.center, box.w * across, box.h * down)
