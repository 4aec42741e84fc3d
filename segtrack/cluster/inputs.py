"""Checking the points, weights and parameters that every method takes."""

import numbers
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.errors import InputError
from segtrack_core.distances import Cloud


@dataclass(frozen=True, eq=False)
class Sample:
    """Finite (n, d) points, and weights that are not negative nor all zero."""

    points: NDArray[np.float64]
    weights: NDArray[np.float64]

    @classmethod
    def of(cls, points: ArrayLike, sample_weight: ArrayLike | None = None) -> Sample:
        rows = _finite(points, "points")
        if rows.size == 0:
            raise InputError("There are no points to cluster.")
        if rows.ndim != 2:
            raise InputError(f"Points must have shape (n, d), not {rows.shape}.")
        weights = np.ones(len(rows)) if sample_weight is None else _finite(sample_weight, "weights")
        if weights.shape != (len(rows),):
            raise InputError(f"There are {len(rows)} points, but the weights have shape {weights.shape}.")
        if weights.min() < 0 or weights.max() == 0:
            raise InputError("Weights must not be negative, nor all zero.")
        return cls(rows, weights)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def origin(self) -> NDArray[np.float64]:
        return np.einsum("i,ij", self.weights / self.weights.sum(), self.points)

    @cached_property
    def scale(self) -> float:
        """A power of two near the points' extent."""
        centered = self.points - self.origin
        return float(2.0 ** np.frexp(max(centered.max(), -centered.min()))[1])

    def shrink(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        """Move and scale into -1..1, where the kernels' single precision loses least."""
        return (points - self.origin) / self.scale

    def restore(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        return points.astype(np.float64) * self.scale + self.origin

    @cached_property
    def cloud(self) -> Cloud:
        """The shrunk points, with weights of at most 1."""
        return Cloud.of(self.shrink(self.points), self.weights / self.weights.max())

    def check_count(self, count: int, name: str = "n_clusters") -> int:
        if whole_number(count, name) > len(self):
            raise InputError(f"{name} is {count}, but there are only {len(self)} points.")
        return int(count)


def check_size(size: int, most: int, method: str, unit: str = "points") -> None:
    """Refuse at once what a method of quadratic cost could not finish."""
    if size > most:
        raise InputError(f"{method} takes at most {most:,} {unit}, not {size:,}.")


def whole_number(value: int, name: str) -> int:
    if not isinstance(value, numbers.Integral) or value < 1:
        raise InputError(f"{name} must be a whole number from 1, not {value!r}.")
    return int(value)


def positive_number(value: float, name: str, or_zero: bool = False) -> float:
    if not isinstance(value, numbers.Real) or not (0 < float(value) < np.inf or (or_zero and value == 0)):
        raise InputError(f"{name} must be a positive number{' or zero' * or_zero}, not {value!r}.")
    return float(value)


def one_of(value: str, name: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def _finite(values: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        array = np.asarray(values, np.float64)
    except TypeError, ValueError:
        raise InputError(f"The {name} must be an array of numbers.") from None
    if not np.isfinite(array).all():
        raise InputError(f"The {name} hold NaN or infinity.")
    return array
