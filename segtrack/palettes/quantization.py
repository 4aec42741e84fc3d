"""Reducing an image to a palette. Its distinct colours are clustered, with their pixel counts as weights."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.errors import InputError
from segtrack.labels import paint
from segtrack.media import to_rgb8
from segtrack.palettes.by_count import count_curve, group_by_count
from segtrack.palettes.by_density import distance_curve, group_by_dbscan, group_by_mean_shift
from segtrack.palettes.colors import Colors, Curve, Grouping
from segtrack.palettes.parsing import MOST_COLORS, ColorLike, parse_colors
from segtrack.settings import Progress, QuantizeSettings
from segtrack_core.color_spaces import SPACES, to_pixels, to_points
from segtrack_core.distances import nearest_centers
from segtrack_core.distinct_colors import count_labels, distinct_colors
from segtrack_core.dithering import dither
from segtrack_core.regions import relabel
from segtrack_core.threads import stage


@dataclass(frozen=True, eq=False)
class Quantization:
    palette: NDArray[np.uint8]
    """(k, 3), by falling share. A palette that was given keeps its order."""
    indices: NDArray[np.int32] = field(repr=False)
    """(H, W): each pixel's row in the palette, or -1 if it is transparent."""
    shares: NDArray[np.float64]
    """Of the visible pixels, for each colour."""
    noise: NDArray[np.bool_] | None = field(repr=False)
    """(H, W): the pixels that DBSCAN put in no cluster. They are painted with the nearest colour."""
    settings: QuantizeSettings
    source: NDArray[np.uint8] = field(repr=False)
    """The RGB or RGBA picture that was reduced."""
    _colors: Colors = field(repr=False)
    _grouping: Grouping = field(repr=False)

    @cached_property
    def image(self) -> NDArray[np.uint8]:
        """The repainted picture, with the source's alpha."""
        return paint(self.indices, self.palette, self.source)

    def mask(self, index: int) -> NDArray[np.bool_]:
        """The pixels of one palette colour, as `Project.add_object` takes them."""
        if index not in range(len(self.palette)):
            raise InputError(f"There is no colour {index} in a palette of {len(self.palette)}.")
        return self.indices == index

    @property
    def found(self) -> dict[str, float]:
        """The values that were chosen for settings left automatic."""
        return self._grouping.found

    @property
    def tree(self) -> NDArray[np.float64] | None:
        """For AGNES and DIANA, the linkage matrix over a summary of the colours, in SciPy's form."""
        return self._grouping.tree

    def curve(self) -> Curve | None:
        """The k-distance curve for DBSCAN, else the criterion against the number of colours. None if all is hidden."""
        values = {**dict(self.settings), **self.found}
        if self._grouping.curve or len(self._colors.points) == 0:
            return self._grouping.curve
        if self.noise is not None:
            return distance_curve(self._colors, values["eps"], values["min_samples"])
        return count_curve(self._colors, self.settings)


def quantize(
    image: ArrayLike,
    n_colors: int | None = 16,
    *,
    pinned: Iterable[ColorLike] = (),
    palette: Iterable[ColorLike] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Quantization:
    """Repaint an image with at most `n_colors`, or with as many as suit it if that is None.

    `pinned` colours are in the palette whatever else is. With `palette`, those colours are used and none is sought.
    A colour is (r, g, b) or text such as "#ff8800". Further keywords are those of `QuantizeSettings`.
    """
    options, picture = QuantizeSettings.of(n_colors=n_colors, **settings), to_rgb8(image)
    space, pins = SPACES[options.color_space], _distinct(pinned)
    pixels, counts, indices = distinct_colors(picture.reshape(-1, picture.shape[2]))
    colors = Colors(to_points(pixels, space), counts)
    if palette is None:
        entries, labels, grouping = _choose(colors, options, pins, stage(progress, 0, 0.8))
    else:
        entries = _checked_palette(palette, pins)
        grouping = Grouping(to_points(entries, space))
        labels = grouping.assign(colors.points)
    noise = None if grouping.noise is None else np.append(grouping.noise, False)[indices].reshape(picture.shape[:2])

    if options.dither and len(entries):
        indices = dither(picture, to_points(entries, space), space, stage(progress, 0.8, 1)).ravel()
        labels, counts = np.arange(len(entries), dtype=np.int32), count_labels(indices, len(entries))
    sizes = np.bincount(labels, counts, len(entries))
    order = np.arange(len(entries)) if palette is not None else _by_share(sizes, pins)
    ranks = np.zeros(len(entries), np.int32)
    ranks[order] = np.arange(len(order))
    relabel(indices, ranks[labels])
    shares = sizes[order] / max(sizes.sum(), 1)
    if progress:
        progress(1)
    return Quantization(
        entries[order], indices.reshape(picture.shape[:2]), shares, noise, options, picture, colors, grouping
    )


def shared_palette(
    images: Iterable[ArrayLike],
    n_colors: int | None = 16,
    *,
    pinned: Iterable[ColorLike] = (),
    progress: Progress | None = None,
    **settings: Any,
) -> NDArray[np.uint8]:
    """One palette for several images, to give to `quantize`. Every visible pixel counts alike.

    Images are taken one at a time, so a generator keeps memory flat.
    """
    options, pins = QuantizeSettings.of(n_colors=n_colors, **settings), _distinct(pinned)
    totals = np.zeros((256, 256, 256), np.int64)
    for picture in map(to_rgb8, images):
        pixels, counts, _ = distinct_colors(picture.reshape(-1, picture.shape[2]))
        totals[*pixels.T] += counts
    present = np.nonzero(totals)
    if len(present[0]) == 0:
        raise InputError("There are no visible pixels to take a palette from.")
    colors = Colors(to_points(np.stack(present, axis=1).astype(np.uint8), SPACES[options.color_space]), totals[present])
    entries, labels, _ = _choose(colors, options, pins, progress)
    return entries[_by_share(np.bincount(labels, colors.counts, len(entries)), pins)]


def _choose(
    colors: Colors, options: QuantizeSettings, pins: NDArray[np.uint8], progress: Progress | None
) -> tuple[NDArray[np.uint8], NDArray[np.int32], Grouping]:
    """The palette, and the entry of each distinct colour."""
    space, most = SPACES[options.color_space], options.n_colors or MOST_COLORS
    if len(pins) > most:
        raise InputError(f"{len(pins)} colours are pinned, but the palette may hold only {most}.")
    if len(colors.points) == 0:
        return pins, np.empty(0, np.int32), Grouping(colors.points)
    if options.method == "dbscan":
        grouping = group_by_dbscan(colors, options, progress)
    elif options.method == "mean_shift":
        grouping = group_by_mean_shift(colors, options, progress)
    else:
        grouping = group_by_count(colors, options, to_points(pins, space), progress)
    entries, rows = np.unique(to_pixels(grouping.centers, space), axis=0, return_inverse=True)  # Two may round to one.
    labels = None if grouping.labels is None else np.append(rows, -1).astype(np.int32)[grouping.labels]
    if len(pins):
        most = max(int(grouping.found.get("n_colors", most)), len(pins))
        entries, labels = _with_pins(entries, pins, colors, space, most), None
    return entries, Grouping(to_points(entries, space), labels).assign(colors.points), grouping


def _with_pins(
    entries: NDArray[np.uint8], pins: NDArray[np.uint8], colors: Colors, space: int, most: int
) -> NDArray[np.uint8]:
    """Put the pins first, and make room by dropping the entries that are then missed least."""
    entries = np.vstack([pins, entries])
    while len(entries) > most:
        points = to_points(entries, space)
        sizes = np.bincount(nearest_centers(colors.points, points)[0], colors.counts, len(entries))
        gaps = ((points[:, None] - points) ** 2).sum(2) + np.diag(np.full(len(points), np.inf))
        entries = np.delete(entries, len(pins) + (sizes * gaps.min(1))[len(pins) :].argmin(), axis=0)
    return entries


def _by_share(sizes: NDArray[Any], pins: NDArray[np.uint8]) -> NDArray[np.intp]:
    """The entries that are used or pinned, the most used first."""
    order = np.argsort(-sizes, kind="stable")
    return order[(sizes[order] > 0) | (order < len(pins))]


def _distinct(colors: Iterable[ColorLike]) -> NDArray[np.uint8]:
    return np.unique(parse_colors(colors), axis=0)


def _checked_palette(palette: Iterable[ColorLike], pins: NDArray[np.uint8]) -> NDArray[np.uint8]:
    given = parse_colors(palette).tolist()
    entries = parse_colors(given + [pin for pin in pins.tolist() if pin not in given])
    if len(entries) == 0:
        raise InputError("The palette has no colours.")
    return entries
