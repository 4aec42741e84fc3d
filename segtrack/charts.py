"""What a plot shows, ready for any toolkit to draw."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Dots(NamedTuple):
    points: NDArray[np.floating]
    """(n, 2)."""
    color: str
    """A hex code."""
    size: float


class Curve(NamedTuple):
    pieces: tuple[NDArray[np.floating], ...]
    """Each is (n, 2). Nothing joins one to the next."""
    color: str
    """A hex code."""
    dashed: bool = False


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    ticks: tuple[float, ...] = ()

    @classmethod
    def over(cls, label: str, values: NDArray[np.number], ticks: int = 5) -> Axis:
        """Holds the finite `values` with a margin, and has about this many round ticks."""
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 0)
        span = high - low or 1
        marks: tuple[float, ...] = ()
        if ticks:
            unit = 10 ** math.floor(math.log10(span / ticks))
            step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= span / ticks)
            marks = tuple(step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1))
        return cls(label, low - span / 20, high + span / 20, marks)


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    lines: tuple[NDArray[np.floating], ...] = ()
    """Each is (n, 2)."""
    dots: tuple[Dots, ...] = ()
    curves: tuple[Curve, ...] = ()
    """Lines with colours of their own."""
    mark: tuple[float, float] | None = None
    """A point to ring."""
    level: float | None = None
    """A height to rule across."""


def thinned(points: NDArray[np.floating], step: int) -> NDArray[np.floating]:
    """The lowest and the highest of every `step` points, and both ends, so that no peak goes missing."""
    if step <= 2:
        return points
    starts = np.arange(0, len(points), step)
    groups = np.pad(points[:, 1], (0, -len(points) % step), "edge").reshape(-1, step)
    return points[np.unique([0, *(starts + groups.argmin(1)), *(starts + groups.argmax(1)), len(points) - 1])]
