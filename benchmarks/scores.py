"""The published measures of accuracy, each from its definition."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from scipy.stats import entropy

from segtrack import Box

type Mask = NDArray[np.bool_]
MOVING, UNJUDGED = 255, (85, 170)
"""CDnet's labels. The others, still ground and shadow, count as background."""


def region_scores(labels: NDArray[np.integer], drawings: Sequence[NDArray[np.integer]]) -> NDArray[np.float64]:
    """Covering, Rand index and variation of information in bits (Arbeláez et al. 2011), for each drawing: (n, 3)."""
    pixels, columns, rows = labels.size, int(labels.max()) + 1, []
    for drawing in drawings:
        cells = drawing.astype(np.intp) * columns + labels
        both = np.bincount(cells.ravel(), minlength=(int(drawing.max()) + 1) * columns).reshape(-1, columns)
        drawn, found = both.sum(1), both.sum(0)
        best_overlaps = (both / np.maximum(drawn[:, None] + found - both, 1)).max(1)
        disputed_pairs = drawn @ drawn + found @ found - 2 * np.vdot(both, both)
        variation = 2 * entropy(both[both > 0], base=2) - entropy(drawn, base=2) - entropy(found, base=2)
        rows.append((drawn @ best_overlaps / pixels, 1 - disputed_pairs / (pixels * (pixels - 1)), variation))
    return np.array(rows)


def mask_iou(mask: Mask | None, truth: Mask) -> float:
    """DAVIS's J. It is 1 where there is nothing to find and nothing is found."""
    mask = np.zeros_like(truth) if mask is None else mask
    either = np.count_nonzero(mask | truth)
    return np.count_nonzero(mask & truth) / either if either else 1.0


def box_ious(found: Sequence[Box | None], truths: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([box.iou(Box(*truth)) if box else 0 for box, truth in zip(found, truths, strict=True)], float)


def success(found: Sequence[Box | None], truths: NDArray[np.float64]) -> float:
    """The area under the success curve (Wu, Lim and Yang 2013), after the first frame, whose box was given.

    A lost object is judged by its last box. Frames whose true box is NaN are left out.
    """
    overlaps = box_ious(list(accumulate(found, lambda last, box: box or last)), truths)[1:]
    return float(np.mean(overlaps[np.isfinite(truths[1:, 0]), None] > np.linspace(0, 1, 21)))


def motion_scores(masks: Mask, labels: NDArray[np.uint8]) -> tuple[float, float, float]:
    """Precision, recall and F-measure over all judged pixels."""
    found, moving = masks & ~np.isin(labels, UNJUDGED), labels == MOVING
    hits, claimed, wanted = map(np.count_nonzero, (found & moving, found, moving))
    return hits / max(claimed, 1), hits / max(wanted, 1), 2 * hits / max(claimed + wanted, 1)


def mode_color(image: NDArray[np.uint8], y: int, x: int, radius: int, color_radius: float) -> NDArray[np.float64]:
    """The colour at which exact mean shift from a pixel stops, with a uniform kernel in a square window."""
    color = image[y, x].astype(float)
    for _ in range(200):  # Rounding the position can make a path circle for ever.
        top, left = max(y - radius, 0), max(x - radius, 0)
        window = image[top : y + radius + 1, left : x + radius + 1]
        rows, columns = np.nonzero(np.linalg.norm(window - color, axis=2) <= color_radius)
        if not len(rows):
            break
        before = y, x, *color
        y, x, color = round(top + rows.mean()), round(left + columns.mean()), window[rows, columns].mean(0)
        if (y, x, *color) == before:
            break
    return color
