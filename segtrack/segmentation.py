"""Mean-shift filtering and segmentation (Comaniciu and Meer, 2002)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack import labels as label_maps
from segtrack.boxes import box_in_frame
from segtrack.errors import InputError
from segtrack.media import to_rgb8
from segtrack.overlays import distinct_colors_for
from segtrack.settings import FilterSettings, Progress, SegmentSettings
from segtrack_core.color_spaces import SPACES, to_pixels, to_points
from segtrack_core.distances import nearest_centers
from segtrack_core.distinct_colors import distinct_colors
from segtrack_core.filtering import find_modes, paint_modes
from segtrack_core.mode_seeking import seek_modes
from segtrack_core.profiles import PROFILES
from segtrack_core.regions import label_regions, relabel
from segtrack_core.threads import stage

VIEWS = {"means": "Mean colours", "borders": "Borders", "distinct": "Distinct colours", "filtered": "Filtered"}

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Segmentation:
    image: NDArray[np.uint8] = field(repr=False)
    """The RGB or RGBA picture that was segmented."""
    labels: NDArray[np.int32] = field(repr=False)
    """(H, W), from 0 to `n_regions` - 1. Transparent pixels are -1."""
    n_regions: int
    settings: SegmentSettings

    def select(
        self, inside: Iterable[Point] = (), outside: Iterable[Point] = (), box: Iterable[float] | None = None
    ) -> NDArray[np.bool_]:
        """The regions under the `inside` points or mostly within `box`, less those under the `outside` points."""
        chosen = np.zeros(self.n_regions + 1, np.bool_)
        if box is not None:
            within = self.labels[box_in_frame(box, self.labels.shape).slices]
            held, areas = (np.bincount(part[part >= 0], minlength=len(chosen)) for part in (within, self.labels))
            chosen = 2 * held > areas
        for points, side in (inside, True), (outside, False):
            for x, y in points:
                if not (0 <= x < self.labels.shape[1] and 0 <= y < self.labels.shape[0]):
                    raise InputError(f"The point {x:g},{y:g} is outside the image.")
                chosen[self.labels[int(y), int(x)]] = side
        chosen[-1] = False
        return chosen[self.labels]

    def render(self, view: str = "means") -> NDArray[np.uint8]:
        """A picture of the regions: one of `VIEWS`."""
        match view:
            case "means":
                colors = label_maps.mean_colors(self.labels, self.n_regions, self.image)
                return label_maps.paint(self.labels, colors, self.image)
            case "distinct":
                return label_maps.paint(self.labels, distinct_colors_for(self.n_regions), self.image)
            case "borders":
                return label_maps.draw_borders(self.labels, self.image)
            case "filtered":
                return _filter(self.image, self.settings, None)
        raise InputError(f"The view must be one of {', '.join(VIEWS)}, not {view!r}.")


def mean_shift_filter(image: ArrayLike, *, progress: Progress | None = None, **settings: Any) -> NDArray[np.uint8]:
    """Give each pixel the colour of its mode, which flattens texture and keeps edges.

    Takes (H, W), (H, W, 3) or (H, W, 4) and the keywords of `FilterSettings`. Returns uint8 RGB or RGBA.
    """
    return _filter(to_rgb8(image), FilterSettings.of(**settings), progress)


def segment(image: ArrayLike, *, progress: Progress | None = None, **settings: Any) -> Segmentation:
    """Split an image into regions of pixels that climb to the same mode.

    Takes (H, W), (H, W, 3) or (H, W, 4) and the keywords of `SegmentSettings`. Regions are connected, unless
    `spatial_radius` is None: each label is then a cluster of colours.
    """
    options, picture = SegmentSettings.of(**settings), to_rgb8(image)
    if options.spatial_radius is None:
        labels, colors = _cluster_colors(picture, options, options.min_size, progress)
        return Segmentation(picture, labels, len(colors), options)
    modes = _joint_modes(picture, options, stage(progress, 0, 0.85))
    return Segmentation(picture, *label_regions(modes, options.min_size, stage(progress, 0.85, 1)), options)


def _filter(image: NDArray[np.uint8], options: FilterSettings, progress: Progress | None) -> NDArray[np.uint8]:
    if options.spatial_radius is None:
        return label_maps.paint(*_cluster_colors(image, options, 1, progress), image)
    modes = _joint_modes(image, options, progress)
    return paint_modes(image, modes, SPACES[options.color_space], options.color_radius)


def _joint_modes(image: NDArray[np.uint8], options: FilterSettings, progress: Progress | None) -> NDArray[np.int16]:
    assert options.spatial_radius is not None
    space, profile = SPACES[options.color_space], PROFILES[options.kernel]
    return find_modes(image, space, options.spatial_radius, options.color_radius, profile, progress)


def _cluster_colors(
    image: NDArray[np.uint8], options: FilterSettings, min_size: int, progress: Progress | None
) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Mean shift over colour alone. Returns each pixel's cluster, and the clusters' colours."""
    colors, counts, labels = distinct_colors(image.reshape(-1, image.shape[2]))
    if len(colors):
        space = SPACES[options.color_space]
        points = to_points(colors, space)
        modes, clusters = seek_modes(points, counts, options.color_radius, PROFILES[options.kernel], progress)
        sizes = np.bincount(clusters, counts)
        large = modes[sizes >= min(min_size, sizes.max())]
        relabel(labels, nearest_centers(modes, large)[0][clusters] if len(large) < len(modes) else clusters)
        colors = to_pixels(large, space)
    return labels.reshape(image.shape[:2]), colors
