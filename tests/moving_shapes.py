"""Frames with plain shapes at known places, for the tests of tracking."""

import numpy as np

GREEN, RED, BLUE = (40, 140, 60), (255, 0, 0), (30, 60, 230)
SHAPE = 120, 200


def ground(color=GREEN, shape=SHAPE, seed=0):
    noise = np.random.default_rng(seed).integers(-6, 7, (*shape, 1))
    return np.clip(noise + color, 0, 255).astype(np.uint8)


def disc(x, y, radius=12, shape=SHAPE):
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    return np.hypot(columns + 0.5 - x, rows + 0.5 - y) < radius


def square(x, y, radius=12, shape=SHAPE):
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    return np.maximum(abs(columns + 0.5 - x), abs(rows + 0.5 - y)) < radius


def box_around(x, y, radius=12):
    return x - radius, y - radius, 2 * radius, 2 * radius


def painted(frame, mask, color=RED):
    return np.where(mask[..., None], np.uint8(color), frame)


def overlap(mask, truth):
    return (mask & truth).sum() / (mask | truth).sum()
