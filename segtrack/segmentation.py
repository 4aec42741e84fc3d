"""Mean-shift filtering and segmentation (Comaniciu and Meer, 2002)."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack import labels as label_maps
from segtrack.boxes import Point
from segtrack.errors import InputError
from segtrack.measurements import Measurements, measure_labels
from segtrack.media import to_rgb8
from segtrack.overlays import distinct_colors_for
from segtrack.regions.analysis import Survey, build_tree, filter_image, reduce_image, reduced_settings
from segtrack.regions.tree import RegionTree
from segtrack.settings import FilterSettings, Progress, SegmentSettings
lazy from segtrack.selecting.selector import Selector

VIEWS = {"means": "Mean colours", "borders": "Borders", "distinct": "Distinct colours", "filtered": "Filtered"}
_LEAST_DRAFTED = 1_500_000  # Pixels. A smaller image is finished so soon that a draft would only delay it.


@dataclass(eq=False)
class _Selection:
    """Shared by all levels of one result. Selecting loads SciPy, which a command that only segments can spare."""

    image: NDArray[np.uint8]
    overview: Survey | None

    @cached_property
    def selector(self) -> Selector:
        return Selector(self.image, self.overview)


@dataclass(frozen=True, eq=False)
class Segmentation:
    """Nested regions at every level of detail. Labels run from 0 with no gaps, and transparent pixels are -1."""

    image: NDArray[np.uint8] = field(repr=False)
    """The RGB or RGBA picture that was segmented."""
    settings: SegmentSettings
    _values: NDArray[Any] = field(repr=False)
    _tree: RegionTree = field(repr=False)
    _selection: _Selection = field(repr=False)

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """(H, W), at the detail or the number of regions in `settings`."""
        return self._tree.cut(self._tree.count - self.n_regions)

    @property
    def n_regions(self) -> int:
        tree, wanted = self._tree, self.settings.n_regions
        return tree.count - (tree.merges_for(wanted) if wanted else tree.merges_at(self.settings.detail))

    def at(self, detail: float | None = None, n_regions: int | None = None) -> Segmentation:
        """The same segmentation at another level, at once. Give one of the two.

        A `detail` of 0 is the coarsest, and 1 gives the mean-shift regions. There are fewer than `n_regions` if mean
        shift found fewer, and more if transparency parts the picture into more islands.
        """
        if (detail is None) == (n_regions is None):
            raise InputError("Give either a detail or a number of regions.")
        level = {"n_regions": n_regions, "detail": self.settings.detail if detail is None else detail}
        return replace(self, settings=SegmentSettings.of(**{**dict(self.settings), **level}))

    def cut(self, detail: float | None = None, n_regions: int | None = None) -> NDArray[np.int32]:
        """The labels of `at`. Each region lies within one region of any coarser cut."""
        return self.at(detail, n_regions).labels

    def select(
        self,
        inside: Iterable[Point] = (),
        outside: Iterable[Point] = (),
        box: Iterable[float] | None = None,
        start: ArrayLike | None = None,
    ) -> NDArray[np.bool_]:
        """The mask of the object that holds the `inside` points and none of the `outside` ones, or that fills `box`.

        With `start`, a mask from elsewhere, and no box, the points mend that mask instead. Each given pixel ends up on
        its side, unless it is transparent. The result does not depend on the settings.
        """
        return self._selection.selector.select(inside, outside, box, start)

    def measure(self) -> Measurements:
        """A row for each label."""
        return measure_labels(self.labels, self.n_regions, self._values)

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
                return filter_image(self.image, self.settings, None)
        raise InputError(f"The view must be one of {', '.join(VIEWS)}, not {view!r}.")


def mean_shift_filter(image: ArrayLike, *, progress: Progress | None = None, **settings: Any) -> NDArray[np.uint8]:
    """Give each pixel the colour of its mode, which flattens texture and keeps edges.

    Takes (H, W), (H, W, 3) or (H, W, 4) and the keywords of `FilterSettings`. Returns uint8 RGB or RGBA.
    """
    return filter_image(to_rgb8(image), FilterSettings.of(**settings), progress)


def segment(image: ArrayLike, *, progress: Progress | None = None, **settings: Any) -> Segmentation:
    """Split an image into regions of pixels that climb to the same mode, and merge those into a tree.

    Takes (H, W), (H, W, 3) or (H, W, 4) and the keywords of `SegmentSettings`. Regions are connected, unless
    `spatial_radius` is None: each label is then a cluster of colours. The result refers to `image` without copying it.
    """
    options, picture = SegmentSettings.of(**settings), to_rgb8(image)
    tree, overview = build_tree(picture, options, progress)
    usual = options.model_dump(exclude_defaults=True).keys() <= {"detail", "n_regions"}
    return Segmentation(picture, options, np.asarray(image), tree, _Selection(picture, overview if usual else None))


def draft_segmentation(image: NDArray[np.uint8], **settings: Any) -> Segmentation | None:
    """Something to look at while a large image is segmented: a reduced copy's result. None for a small image."""
    if image.shape[0] * image.shape[1] < _LEAST_DRAFTED:
        return None
    small = reduce_image(image)
    return segment(small, **dict(reduced_settings(SegmentSettings.of(**settings), small.size / image.size)))
