"""Rescaling points, so that no axis rules the distances by its units alone."""

import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.cluster.inputs import Sample, whole_number
from segtrack.errors import InputError

_FLAT = 1e-12  # A direction with less than this share of the widest one's spread holds only rounding.


def standardize(points: ArrayLike, *, sample_weight: ArrayLike | None = None) -> NDArray[np.float64]:
    """Give each axis a mean of 0 and a variance of 1. A constant axis becomes 0."""
    centered, shares = _center(points, sample_weight)
    spreads = np.sqrt(np.einsum("ij,ij,i->j", centered, centered, shares))
    return centered / np.where(spreads > 0, spreads, np.inf)


def whiten(
    points: ArrayLike, n_components: float | None = None, *, sample_weight: ArrayLike | None = None
) -> NDArray[np.float64]:
    """Turn the points onto their principal components, widest first, and give each a variance of 1.

    `n_components` keeps that many or, between 0 and 1, enough to hold that share of the variance.
    A component without variance becomes 0.
    """
    centered, shares = _center(points, sample_weight)
    _, spreads, axes = np.linalg.svd(np.linalg.qr(centered * np.sqrt(shares)[:, None], "r"), full_matrices=False)
    if n_components is None:
        count = len(axes)
    elif isinstance(n_components, numbers.Real) and 0 < n_components < 1:
        count = int(np.searchsorted(np.cumsum(spreads**2), n_components * (spreads**2).sum())) + 1
    elif (count := whole_number(n_components, "n_components, unless it is a share,")) > len(axes):  # type: ignore[arg-type]
        raise InputError(f"n_components is {count}, but the points have only {len(axes)} components.")
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]  # The solver may flip any axis.
    return centered @ (axes.T / np.where(spreads > _FLAT * spreads[0], spreads, np.inf))[:, :count]


def _center(points: ArrayLike, sample_weight: ArrayLike | None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The points less their mean, and each one's share of the weight."""
    sample = Sample.of(points, sample_weight)
    # Measured from one of the points, a constant axis is exactly zero.
    offsets, shares = sample.points - sample.points[sample.weights.argmax()], sample.weights / sample.weights.sum()
    return offsets - np.einsum("i,ij", shares, offsets), shares
