"""How widely the clusters of weighted points spread."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel, unsigned


def scatters(
    points: NDArray[np.float64], weights: NDArray[np.float64], labels: NDArray[np.intp], count: int
) -> tuple[float, float]:
    """The weighted sums of squares within `count` clusters and between them. Weights are positive."""
    anchors, shifts = np.zeros((2, count, points.shape[1]))
    masses, squares = np.zeros((2, count))
    points, weights = (np.require(array, None, ["C", "W"]) for array in (points, weights))  # One specialisation.
    _add_up(points, weights, labels, anchors, shifts, masses, squares)
    means = anchors - anchors[0] + shifts / masses[:, None]
    means -= np.average(means, 0, masses)
    return float(squares.sum()), float(np.einsum("ij,ij,i", means, means, masses))


@kernel
def _add_up(
    points: NDArray[np.float64],
    weights: NDArray[np.float64],
    labels: NDArray[np.intp],
    anchors: NDArray[np.float64],
    shifts: NDArray[np.float64],
    masses: NDArray[np.float64],
    squares: NDArray[np.float64],
) -> None:
    """Measured from its first point, a cluster of equal points has no scatter at all."""
    for row in range(len(points)):
        label = unsigned(labels[row])
        for axis in range(points.shape[1]):
            if masses[label] == 0:
                anchors[label, axis] = points[row, axis]
            shifts[label, axis] += weights[row] * (points[row, axis] - anchors[label, axis])
        masses[label] += weights[row]
    for row in range(len(points)):
        label, square = unsigned(labels[row]), 0.0
        for axis in range(points.shape[1]):
            square += (points[row, axis] - anchors[label, axis] - shifts[label, axis] / masses[label]) ** 2
        squares[label] += weights[row] * square
