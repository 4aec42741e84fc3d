"""A quick segmentation to look at while that of a large image is made."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.regions.analysis import reduce_image, reduced_min_size
from segtrack.segmentation import Segmentation, segment
from segtrack.settings import SegmentSettings

_LEAST_PIXELS = 1_500_000  # A smaller image is finished so soon that a draft would only delay it.


def draft_segmentation(image: NDArray[np.uint8], **settings: Any) -> Segmentation | None:
    """The segmentation of a reduced copy, which has the same large regions. None unless the image is large."""
    if image.shape[0] * image.shape[1] < _LEAST_PIXELS:
        return None
    small = reduce_image(image)
    settings["min_size"] = reduced_min_size(SegmentSettings.of(**settings), small.size / image.size)
    return segment(small, **settings)
