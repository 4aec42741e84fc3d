"""Area, position, outline and mean colour of regions and objects."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    angle: NDArray[np.float64]
    """The direction of the long axis, as `PackedMask.angle` gives it."""

    def columns(self) -> dict[str, NDArray[Any]]:
        """The same as a table, less the angle."""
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
    centroids = geometry[:, 5:7] / areas[:, None] + corner + 0.5
    return Measurements(areas, centroids, boxes, region_perimeters(labels, count), means, _angles(geometry))


def _angles(geometry: NDArray[np.int64]) -> NDArray[np.float64]:
    left, top, _, _, area, x, y, xx, xy, yy = geometry.T
    # From the box's corner, while the sums are still exact: rounding would give a round shape a direction.
    xx, xy, yy = (
        xx - left * (2 * x - left * area),
        xy - left * y - top * (x - left * area),
        yy - top * (2 * y - top * area),
    )
    x, y = (x - left * area).astype(float), (y - top * area).astype(float)
    return np.degrees(np.arctan2(2 * (xy - x * y / area), (xx - x * x / area) - (yy - y * y / area)) / 2)


def measure_mask(mask: PackedMask, image: NDArray[Any]) -> Measurements:
    """One row, for an object's mask in its frame."""
    return measure_labels(mask.crop().astype(np.int32) - 1, 1, image[mask.box.slices], (mask.box.x, mask.box.y))


def measure_masks(masks: Sequence[PackedMask], image: NDArray[Any]) -> Measurements:
    """A row for each of one or more masks, which may overlap."""
    if len(masks) < _MANY_MASKS:
        rows = [vars(measure_mask(mask, image)).values() for mask in masks]
        return Measurements(*map(np.concatenate, zip(*rows, strict=True)))
    labels = np.full(image.shape[:2], -1, np.int32)
    for row, mask in enumerate(masks):
        labels[mask.box.slices][mask.crop()] = row
    with np.errstate(invalid="ignore"):  # A mask may be wholly covered.
        together = measure_labels(labels, len(masks), image)
    for row in np.flatnonzero(together.area != [mask.area for mask in masks]).tolist():
        for name, alone in vars(measure_mask(masks[row], image)).items():
            getattr(together, name)[row] = alone[0]
    return together
