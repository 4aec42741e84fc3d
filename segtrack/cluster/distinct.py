"""Reducing a sample to the points that matter, so that weights and repeated points are one and the same."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segtrack.cluster.inputs import Sample, check_size
from segtrack_core.binning import distinct_points, group_means
from segtrack_core.distances import nearest_centers

_LIGHTEST = 1e-18  # Of the heaviest weight: single precision still holds a product of two.


@dataclass(frozen=True, eq=False)
class Distinct:
    """A sample's distinct points of positive weight."""

    sample: Sample
    rows: NDArray[np.intp]
    """Where each first appears in the sample."""
    points: NDArray[np.float64]
    """Shrunk."""
    weights: NDArray[np.float64]
    _members: NDArray[np.int32]

    @classmethod
    def of(cls, sample: Sample) -> Distinct:
        present = np.flatnonzero(sample.weights)
        # Adding zero turns -0 into 0.
        points, weights, members = distinct_points(sample.points[present] + 0.0, sample.weights[present])
        rows = present[np.diff(np.maximum.accumulate(members), prepend=-1) > 0]
        return cls(sample, rows, sample.shrink(points), np.maximum(weights, _LIGHTEST * weights.max()), members)

    def __len__(self) -> int:
        return len(self.rows)

    def check_size(self, most: int, method: str) -> None:
        check_size(len(self), most, method, "distinct points")

    def members(self) -> NDArray[np.int32]:
        """The distinct point that stands for each point of the sample. For one without weight, it is the nearest."""
        absent, members = self.sample.weights == 0, np.empty(len(self.sample), np.int32)
        members[~absent] = self._members
        if absent.any():
            members[absent] = nearest_centers(self.sample.shrink(self.sample.points[absent]), self.points)[0]
        return members

    def means(self, labels: NDArray[np.int32]) -> NDArray[np.float64]:
        """The centre of each cluster of distinct points, in the sample's own units."""
        return group_means(self.sample.points[self.rows], self.weights, labels, int(labels.max()) + 1)[0]
