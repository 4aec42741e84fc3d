"""Grouping colours by the methods that find their own number of groups: mean shift and DBSCAN."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from segtrack import cluster
from segtrack.cluster.curves import knee
from segtrack.palettes.colors import MOST_AUTOMATIC, Colors, Curve, Grouping
from segtrack.palettes.parsing import MOST_COLORS
from segtrack.settings import Progress, QuantizeSettings
from segtrack_core.binning import group_means
from segtrack_core.threads import map_items, stage

_LEAST_SHARE = 1 / 2000  # Of the pixels, for a dense group to count.
_BANDWIDTH_SHARE = 0.08  # Of the pixels, within the automatic bandwidth. Lower finds more colours.
_LEAST_BANDWIDTH = 6  # Flat artwork has a radius of nothing, which would make a colour of every shade along its edges.
_VISIBLE = 2.3  # The least difference in Lab that people notice.
_MOST_RELATIVES = 4000  # Groups that are sorted into families, which takes quadratic time.
_MUCH_NOISE = 0.15  # Of the pixels. Flat artwork has less, and keeps its exact colours.


def group_by_mean_shift(colors: Colors, options: QuantizeSettings, progress: Progress | None) -> Grouping:
    bandwidth = options.bandwidth or max(
        cluster.estimate_bandwidth(colors.points, _BANDWIDTH_SHARE, sample_weight=colors.counts), _LEAST_BANDWIDTH
    )
    result = cluster.mean_shift(colors.points, bandwidth, sample_weight=colors.counts, progress=progress)
    sizes = np.bincount(result.labels, colors.counts)
    most = np.clip(np.count_nonzero(sizes >= _LEAST_SHARE * sizes.sum()), 1, options.n_colors or MOST_COLORS)
    centers, labels = _keep_largest(result, sizes, int(most))
    return Grouping(centers, labels, found={} if options.bandwidth else {"bandwidth": bandwidth})


def group_by_dbscan(colors: Colors, options: QuantizeSettings, progress: Progress | None) -> Grouping:
    least = options.min_samples or max(round(_LEAST_SHARE * float(colors.counts.sum())), 1)
    searching = 0 if options.eps else 0.8
    eps = options.eps or _best_eps(colors, options, least, stage(progress, 0, searching))
    grouping = _dbscan(colors.points, colors.counts, options, eps, least, stage(progress, searching, 1))
    found = {name: value for name, value in {"eps": eps, "min_samples": least}.items() if not getattr(options, name)}
    return replace(grouping, found=found | grouping.found)


def distance_curve(colors: Colors, eps: float, min_samples: float) -> Curve:
    """The reach that each share of the pixels needs in order to be dense."""
    points, weights = colors.sample()
    radii = cluster.k_distances(points, min_samples, sample_weight=weights)
    shares = np.linspace(0, 100, len(radii))
    return Curve("Pixels (%)", "Reach", shares, radii, (float(np.interp(eps, radii, shares)), eps))


def _dbscan(
    points: NDArray[np.float32],
    weights: NDArray[np.integer | np.floating],
    options: QuantizeSettings,
    eps: float,
    min_samples: int,
    progress: Progress | None = None,
) -> Grouping:
    result = cluster.dbscan(points, eps, min_samples, sample_weight=weights, progress=progress)
    noise = result.labels < 0
    if result.n_clusters == 0:
        return Grouping(np.average(points, 0, weights)[None], result.labels, noise)
    # A reach that nobody could see chops gradients into any number of groups, and the largest are often near twins.
    chopped = options.eps is None and eps < _VISIBLE
    most = options.n_colors or (MOST_AUTOMATIC if chopped else MOST_COLORS)
    grouping = Grouping(result.centers, result.labels, noise)
    if result.n_clusters > most:
        sizes: NDArray[np.number] = np.bincount(result.labels + 1, weights)[1:]
        if chopped:
            sizes = _without_twins(result.centers, np.bincount(grouping.assign(points), weights), most)
        found: dict[str, float] = {"n_colors": most} if chopped and not options.n_colors else {}
        grouping = Grouping(*_keep_largest(result, sizes, most), noise, found=found)
    if weights[noise].sum() > _MUCH_NOISE * weights.sum():
        means = group_means(points, weights, grouping.assign(points), len(grouping.centers))[0]
        grouping = replace(grouping, centers=means)
    return grouping


def _best_eps(colors: Colors, options: QuantizeSettings, min_samples: int, progress: Progress | None) -> float:
    """At the knee, a photo's gradients chain into one group. So try other reaches too, and judge their palettes."""
    points, weights = colors.sample()
    radii = cluster.k_distances(points, min_samples, sample_weight=weights)

    def error(eps: float) -> float:
        grouping = _dbscan(points, weights, options, eps, min_samples)
        return float(np.average(((points - grouping.centers[grouping.assign(points)]) ** 2).sum(1), weights=weights))

    bend = knee(radii)
    above = radii[bend] + _VISIBLE * np.array([2, 1, 0.4])
    below = radii[(bend * np.array([0.8, 0.6, 0.45, 0.3])).astype(int)]
    reaches = np.unique(np.ceil(np.r_[above, below].clip(0.1) * 100) / 100)
    errors = np.array(map_items(error, reaches.tolist(), progress))
    return float(reaches[errors <= errors.min() + _VISIBLE**2].max())


def _without_twins(centers: NDArray[np.float64], sizes: NDArray[np.number], count: int) -> NDArray[np.number]:
    """Sort the groups into `count` families of like colour, and leave only the largest of each its size."""
    order = np.argsort(-sizes, kind="stable")[:_MOST_RELATIVES]
    families = cluster.agnes(centers[order], count, sample_weight=sizes[order]).labels
    return sizes * np.isin(np.arange(len(sizes)), order[np.unique(families, return_index=True)[1]])


def _keep_largest(
    result: cluster.Clustering, sizes: NDArray[np.number], most: int
) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """The centres that are left, and the labels. Those of the other groups become -1."""
    kept, new_labels = np.argsort(-sizes, kind="stable")[:most], np.full(len(sizes) + 1, -1, np.int32)
    new_labels[kept] = np.arange(len(kept))
    return result.centers[kept], new_labels[result.labels]
