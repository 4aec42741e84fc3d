"""How pixels and frame times relate to real lengths and times."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Point
from segtrack.errors import InputError


@dataclass(frozen=True)
class Calibration:
    line: tuple[Point, Point] | None = None
    """The ends of something whose length is known. Without it, lengths are in pixels."""
    length: float = 1.0
    unit: str = "m"
    origin: Point | None = None
    """Positions are measured from here, with y upward. Without it, from the top left corner, with y downward."""
    capture_rate: float | None = None
    """The frames per second at which slow-motion footage was shot. Without it, the file's own times count."""

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, [*np.ravel(self.line or ()), *(self.origin or ())])):
            raise InputError("A calibration's points need finite coordinates.")
        if self.line and math.dist(*self.line) < 1:
            raise InputError("The line of known length must be at least one pixel long.")
        for name, value in ("length", self.length), ("capture rate", self.capture_rate):
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"The {name} must be a positive number, not {value!r}.")
        if not self.unit.strip():
            raise InputError("The length needs a unit.")

    @property
    def scale(self) -> float:
        """Units to a pixel."""
        return self.length / math.dist(*self.line) if self.line else 1.0

    @property
    def length_unit(self) -> str:
        return self.unit if self.line else "px"

    def positions(self, pixels: NDArray[np.float64]) -> NDArray[np.float64]:
        """(n, 2) points of the picture, in units."""
        return (pixels if self.origin is None else (pixels - self.origin) * (1, -1)) * self.scale

    def times(self, shown: NDArray[np.float64]) -> NDArray[np.float64]:
        """True seconds for every frame of a video, from the times at which they are shown."""
        return shown if self.capture_rate is None else np.arange(len(shown)) / self.capture_rate
