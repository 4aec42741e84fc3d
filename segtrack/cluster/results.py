"""What every method returns, and may add to."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: NDArray[np.int32] = field(repr=False)
    """Each point's row in `centers`. Noise is -1."""
    centers: NDArray[np.float64]
    """(k, d): the weighted mean of each cluster, unless the method has centres of its own."""

    @property
    def n_clusters(self) -> int:
        return len(self.centers)
