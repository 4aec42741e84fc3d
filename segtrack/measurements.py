"""Area, position, outline and mean colour of regions and objects."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.masks import PackedMask
from segtrack_core.region_statistics import region_geometry, region_perimeters, region_sums

# From this many masks on, one pass over the whole frame is quicker than a pass over each.
_MANY_MASKS = 200


@dataclass(frozen=True, eq=False)
class Measurements:
    """One row for each region, in pixels. As in boxes, the centre of pixel (0, 0) is at (0.5, 0.5)."""

    area: NDArray[np.int64]
    centroid: NDArray[np.float64]
    """(n, 2): x and y."""
    box: NDArray[np.int64]
    """(n, 4): x, y, width and height."""
    perimeter: NDArray[np.float64]
    """Holes included. True for round shapes; a rectangle along the axes reads about 5% short."""
    mean_color: NDArray[np.float64]
    """(n, 1) for a grey image, else (n, 3), in the image's own values."""

    def columns(self) -> dict[str, NDArray[Any]]:
        """The same as a table."""
        means = ["mean"] if self.mean_color.shape[1] == 1 else ["mean_red", "mean_green", "mean_blue"]
        names = ["area", "centroid_x", "centroid_y", "x", "y", "width", "height", "perimeter", *means]
        return dict(
            zip(names, [self.area, *self.centroid.T, *self.box.T, self.perimeter, *self.mean_color.T], strict=True)
        )


def measure_labels(
    labels: NDArray[np.int32], count: int, image: NDArray[Any], origin: tuple[float, float] = (0, 0)
) -> Measurements:
    """Measure labels 0 to `count` - 1, whose corner is at `origin` in the frame."""
    geometry = region_geometry(labels, count)
    areas, corner = geometry[:, 4], np.array(origin, np.int64)
    values = np.ascontiguousarray(np.atleast_3d(image), None if image.dtype in (np.uint8, np.uint16) else np.float64)
    means = region_sums(labels, count, values)[:, : min(values.shape[2], 3)] / areas[:, None]
    boxes = np.hstack([geometry[:, :2] + corner, geometry[:, 2:4] - geometry[:, :2]])
    return Measurements(
        areas, geometry[:, 5:] / areas[:, None] + corner + 0.5, boxes, region_perimeters(labels, count), means
    )


def measure_mask(mask: PackedMask, image: NDArray[Any]) -> Measurements:
    """One row, for an object's mask in its frame."""
    return measure_labels(mask.crop().astype(np.int32) - 1, 1, image[mask.box.slices], (mask.box.x, mask.box.y))


def measure_masks(masks: Sequence[PackedMask], image: NDArray[Any]) -> Measurements:
    """A row for each of some masks, which may overlap."""
    labels = np.full(image.shape[:2] if len(masks) >= _MANY_MASKS else (0, 0), -1, np.int32)
    for row, mask in enumerate(masks if labels.size else ()):
        labels[mask.box.slices][mask.crop()] = row
    with np.errstate(invalid="ignore"):
        together = measure_labels(labels, len(masks), image[: len(labels)])
    for row in np.flatnonzero(together.area != [mask.area for mask in masks]).tolist():  # Not drawn, or covered.
        alone = measure_mask(masks[row], image)
        for column in fields(alone):
            getattr(together, column.name)[row] = getattr(alone, column.name)[0]
    return together
