"""Smoothing that stops at a picture's edges: the recursive domain transform of Gastal and Oliveira (2011)."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel
from segtrack_core.elementary import exp
from segtrack_core.lanes import LANES, load, padded, sqrt, store


def edge_links(guide: NDArray[np.float32], reach: float, contrast: float) -> NDArray[np.float32]:
    """How strongly each pixel of an (H, W, 3) guide is tied to the one on its left and the one above, as (2, H, W).

    A tie weakens by a factor of e over `reach` pixels, and over a change in colour of `contrast`.
    """
    shape = 2, *guide.shape[:2]
    links = np.zeros(padded(int(np.prod(shape))), np.float32)
    _link(guide, links, 1 / reach, 1 / contrast)
    return links[: np.prod(shape)].reshape(shape)


@kernel
def _link(guide: NDArray[np.float32], links: NDArray[np.float32], per_pixel: float, per_color: float) -> None:
    height, width, _ = guide.shape
    colors, count = guide.reshape(-1), height * width
    for side, step in enumerate((1, width)):
        here, there, squares = colors[3 * step :], colors, links[side * count + step :]
        for at in range(count - step):
            first, second = here[3 * at] - there[3 * at], here[3 * at + 1] - there[3 * at + 1]
            third = here[3 * at + 2] - there[3 * at + 2]
            squares[at] = first * first + second * second + third * third
    for at in range(0, len(links), LANES):
        store(links, at, exp(sqrt(load(links, at)) * -per_color - per_pixel))


@kernel
def smooth(values: NDArray[np.float32], links: NDArray[np.float32], rounds: int) -> NDArray[np.float32]:
    """Sweep along the rows and the columns, both ways, `rounds` times."""
    result = values.copy()
    height, width = result.shape
    for _ in range(rounds):
        # Rows are swept side by side, since each step has to wait for the one before it.
        for top in range(0, height, 8):
            rows, ties = result[top : top + 8], links[0, top : top + 8]
            for x in range(width - 1):
                for y in range(len(rows)):
                    rows[y, x + 1] += ties[y, x + 1] * (rows[y, x] - rows[y, x + 1])
            for x in range(width - 1, 0, -1):
                for y in range(len(rows)):
                    rows[y, x - 1] += ties[y, x] * (rows[y, x] - rows[y, x - 1])
        for y in range(1, height):
            for x in range(width):
                result[y, x] += links[1, y, x] * (result[y - 1, x] - result[y, x])
        for y in range(height - 1, 0, -1):
            for x in range(width):
                result[y - 1, x] += links[1, y, x] * (result[y, x] - result[y - 1, x])
    return result
