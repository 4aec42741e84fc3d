"""Reading a choice off a curve."""

import numpy as np
from numpy.typing import NDArray


def knee(values: NDArray[np.floating], positions: NDArray[np.integer] | None = None) -> int:
    """The index at which a curve sags farthest below the line between its ends (Satopää et al., 2011)."""
    along = np.arange(len(values)) if positions is None else positions
    return int(np.argmax(np.interp(along, along[[0, -1]], values[[0, -1]]) - values))
