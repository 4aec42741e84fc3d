"""An image's distinct colours, and what a method makes of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.binning import Bins, summarize
from segtrack_core.distances import nearest_centers
from segtrack_core.seeding import resample

MOST_AUTOMATIC = 16  # An automatic palette is for people to read, so it is short.
_MOST_POINTS = 100_000  # Colours beyond this many are sampled, for the methods that only place centres.


class Curve(NamedTuple):
    """What an automatic choice was read from."""

    x_label: str
    y_label: str
    x: NDArray[np.number]
    y: NDArray[np.floating]
    chosen: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Grouping:
    centers: NDArray[np.floating]
    labels: NDArray[np.int32] | None = None
    """Each colour's group. Where it is -1, or if there are none, a colour takes the nearest centre."""
    noise: NDArray[np.bool_] | None = None
    curve: Curve | None = None
    tree: NDArray[np.float64] | None = None
    found: dict[str, float] = field(default_factory=dict)
    """The values of the settings that were left automatic."""

    def assign(self, points: NDArray[np.float32]) -> NDArray[np.int32]:
        """The centre that paints each of the colours that were grouped."""
        if self.labels is None:
            return nearest_centers(points, self.centers)[0]
        labels, loose = self.labels.copy(), self.labels < 0
        labels[loose] = nearest_centers(points[loose], self.centers)[0]
        return labels


@dataclass(frozen=True, eq=False)
class Colors:
    """Distinct colours as points in the chosen space, and their pixel counts."""

    points: NDArray[np.float32]
    counts: NDArray[np.int64]

    def sample(self, most: int = _MOST_POINTS) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """Real colours, with weights that stand for all. Rare ones are drawn more often, and weigh less."""
        if len(self.points) <= most:
            return self.points, self.counts.astype(np.float64)
        odds = np.sqrt(self.counts)
        rows, masses = resample(odds, most, np.random.default_rng(0))
        return self.points[rows], masses * odds[rows]

    def summary(self, most: int) -> Bins:
        """Cells that cover every colour, however rare."""
        return summarize(self.points, self.counts, most)
