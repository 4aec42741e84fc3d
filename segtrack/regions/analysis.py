"""From a picture to its modes, its regions and their tree."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.labels import paint
from segtrack.regions.cues import measure_cues
from segtrack.regions.enlargement import enlarge_tree
from segtrack.regions.tree import RegionTree, color_tree, grow_tree
from segtrack.settings import FilterSettings, Progress, SegmentSettings
from segtrack_core.color_spaces import SPACES, to_pixels, to_points
from segtrack_core.distances import nearest_centers
from segtrack_core.distinct_colors import count_labels, distinct_colors
from segtrack_core.enlarging import enlarge_labels, majority_labels
from segtrack_core.filtering import RADIUS, find_modes, paint_modes
from segtrack_core.mode_seeking import seek_modes
from segtrack_core.profiles import PROFILES
from segtrack_core.region_graph import Cues
from segtrack_core.regions import label_regions, relabel
from segtrack_core.threads import stage

# An image over the first size is merged at the second. The network was fitted on 0.1 to 0.3 megapixels.
_MOST_PIXELS, _REDUCED_PIXELS = 500_000, 300_000
_COLOR_SPREAD = 0.6  # In colour radii. Lower follows fainter edges at full size, and noise too.


class Survey(NamedTuple):
    """All that is worked out about a picture that is small enough to be merged as it is."""

    image: NDArray[np.uint8]
    modes: NDArray[np.int16]
    cues: Cues
    tree: RegionTree


def reduce_image(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The copy at which an RGB or RGBA image is merged: the image itself, unless it is large."""
    pixels = image.shape[0] * image.shape[1]
    return image if pixels <= _MOST_PIXELS else resize_image(image, (_REDUCED_PIXELS / pixels) ** 0.5)


def resize_image(image: NDArray[np.uint8], scale: float) -> NDArray[np.uint8]:
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    if image.shape[2] == 3:
        return np.asarray(cv2.resize(image, size, interpolation=interpolation), np.uint8)
    weighted = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGBA2mRGBA), size, interpolation=interpolation)
    return np.asarray(cv2.cvtColor(weighted, cv2.COLOR_mRGBA2RGBA), np.uint8)


def reduced_settings(options: SegmentSettings, share: float) -> SegmentSettings:
    """For a copy with this share of the pixels: as in a small image, unless the regions are to be larger than that."""
    min_size = max(min(options.min_size, SegmentSettings().min_size), round(options.min_size * share))
    return options.model_copy(update={"min_size": min_size})


def filter_image(image: NDArray[np.uint8], options: FilterSettings, progress: Progress | None) -> NDArray[np.uint8]:
    space = SPACES[options.color_space]
    if options.spatial_radius is None:
        labels, modes = _cluster_colors(image, options, 1, progress)
        return paint(labels, to_pixels(modes, space), image)
    return paint_modes(image, _joint_modes(image, options, progress), space, options.color_radius)


def build_tree(
    image: NDArray[np.uint8], options: SegmentSettings, progress: Progress | None
) -> tuple[RegionTree, Survey | None]:
    """The image's tree, and the survey of its reduced copy. Clusters of colour alone need no survey."""
    if options.spatial_radius is None:
        labels, colors = _cluster_colors(image, options, options.min_size, progress)
        return color_tree(labels, colors, count_labels(labels.ravel(), len(colors))), None
    small = reduce_image(image)
    if small is image:
        found = survey(image, options, progress)
        return found.tree, found

    surveyed, filtered = small.size / (small.size + image.size), 0.85  # Shares of the time, for the progress.
    found = survey(small, reduced_settings(options, small.size / image.size), stage(progress, 0, surveyed))
    modes = _joint_modes(image, options, stage(progress, surveyed, filtered))
    guide = enlarge_labels(found.tree.leaves, found.modes, modes, _COLOR_SPREAD * RADIUS)
    leaves, count = label_regions(modes, options.min_size, guide, stage(progress, filtered, 1))
    del modes
    return enlarge_tree(found.tree, image, leaves, majority_labels(leaves, count, guide)), found


def survey(image: NDArray[np.uint8], options: SegmentSettings, progress: Progress | None = None) -> Survey:
    modes, cues = _joint_modes(image, options, stage(progress, 0, 0.6)), measure_cues(image)
    tree = grow_tree(cues, *label_regions(modes, options.min_size))
    if progress:
        progress(1)
    return Survey(image, modes, cues, tree)


def _joint_modes(image: NDArray[np.uint8], options: FilterSettings, progress: Progress | None) -> NDArray[np.int16]:
    assert options.spatial_radius is not None
    space, profile = SPACES[options.color_space], PROFILES[options.kernel]
    return find_modes(image, space, options.spatial_radius, options.color_radius, profile, progress)


def _cluster_colors(
    image: NDArray[np.uint8], options: FilterSettings, min_size: int, progress: Progress | None
) -> tuple[NDArray[np.int32], NDArray[np.floating]]:
    """Mean shift over colour alone. Returns each pixel's cluster, and the clusters' modes."""
    colors, counts, labels = distinct_colors(image.reshape(-1, image.shape[2]))
    points = to_points(colors, SPACES[options.color_space])
    if len(points) == 0:
        return labels.reshape(image.shape[:2]), points
    modes, clusters = seek_modes(points, counts, options.color_radius, PROFILES[options.kernel], progress)
    sizes = np.bincount(clusters, counts)
    large = modes[sizes >= min(min_size, sizes.max())]
    relabel(labels, nearest_centers(modes, large)[0][clusters] if len(large) < len(modes) else clusters)
    return labels.reshape(image.shape[:2]), large
