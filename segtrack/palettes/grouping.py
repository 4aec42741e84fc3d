"""Grouping an image's distinct colours by each clustering method, with defaults that suit pictures."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack import cluster
from segtrack.cluster.curves import knee
from segtrack.palettes.parsing import MOST_COLORS
from segtrack.settings import Progress, QuantizeSettings
from segtrack_core.binning import Bins, summarize
from segtrack_core.distances import Cloud, nearest_centers
from segtrack_core.k_means import k_means
from segtrack_core.lloyd import Lloyd
from segtrack_core.seeding import resample

_MOST_POINTS = 100_000  # Colours beyond this many are sampled, for the methods that only place centres.
_COARSE, _FINE = 1500, 8000  # Colours in the summaries for quadratic methods and for linear ones.
_COUNTS = range(2, 17)  # An automatic palette is for people to read, so it is short.
_ALL_KEPT = 8  # An image with at most this many colours is its own automatic palette.
_LEAST_SHARE = 1 / 2000  # Of the pixels, for a dense group to count.
_VISIBLE = 2.3  # The least difference in Lab that people notice.
_PINNED_WEIGHT = 1e6  # Times all the pixels: nothing pulls a centre off a point this heavy.
# k-means stops when a step gains less than this share of the error, which is 0.01 dB.
_TOLERANCE = 2e-3
_SAMPLE_PER_COLOR, _LEAST_SAMPLE = 64, 4096  # For seeding. More is slower, and gains little once all colours polish it.


class Curve(NamedTuple):
    """What an automatic choice was read from."""

    x_label: str
    y_label: str
    x: NDArray[np.number]
    y: NDArray[np.floating]
    chosen: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Grouping:
    centers: NDArray[np.floating]
    labels: NDArray[np.int32] | None = None
    """Each colour's group. Where it is -1, or if there are none, a colour takes the nearest centre."""
    noise: NDArray[np.bool_] | None = None
    curve: Curve | None = None
    tree: NDArray[np.float64] | None = None
    found: dict[str, float] = field(default_factory=dict)
    """The values of the settings that were left automatic."""


@dataclass(frozen=True, eq=False)
class Colors:
    """Distinct colours as points in the chosen space, and their pixel counts."""

    points: NDArray[np.float32]
    counts: NDArray[np.int64]

    def sample(self, most: int) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """Real colours, with weights that stand for all. Rare ones are drawn more often, and weigh less."""
        if len(self.points) <= most:
            return self.points, self.counts.astype(np.float64)
        odds = np.sqrt(self.counts)
        rows, masses = resample(odds, most, np.random.default_rng(0))
        return self.points[rows], masses * odds[rows]

    def summary(self, most: int) -> Bins:
        """Cells that cover every colour, however rare."""
        return summarize(self.points, self.counts, most)


def group_colors(
    colors: Colors, options: QuantizeSettings, pinned: NDArray[np.float32], progress: Progress | None
) -> Grouping:
    if options.method in ("dbscan", "mean_shift"):
        grouping = (_by_dbscan if options.method == "dbscan" else _by_mean_shift)(colors, options, progress)
        return _keep_largest(grouping, colors, options.n_colors or MOST_COLORS)
    if len(colors.points) <= (options.n_colors or _ALL_KEPT):
        return Grouping(colors.points)
    if options.n_colors:
        return _into(options.n_colors, colors, options, pinned, progress)
    curve = count_curve(colors, options)
    count = max(int(curve.chosen[0]), len(pinned))
    return replace(_into(count, colors, options, pinned, progress), curve=curve, found={"n_colors": count})


def count_curve(colors: Colors, options: QuantizeSettings) -> Curve:
    """How the criterion changes with the number of colours."""
    points, weights, _ = colors.summary(_COARSE)
    counts = [count for count in _COUNTS if count <= len(points)] or [1]
    # Kish's effective sample size: at the weight of all pixels, every further group would look worth its cost.
    weights *= weights.sum() / (weights**2).sum()
    choice = cluster.choose_k(points, counts, criterion=options.criterion, sample_weight=weights)
    counts = list(choice.candidates)
    scores, name = np.asarray(choice.scores), options.criterion.replace("_", "-")
    y_label = {"elbow": "Squared error", "bic": "BIC"}.get(name, name.title())
    return Curve("Colours", y_label, np.array(counts), scores, (choice.best, scores[counts.index(choice.best)]))


def _into(
    count: int, colors: Colors, options: QuantizeSettings, pinned: NDArray[np.float32], progress: Progress | None
) -> Grouping:
    if options.method == "kmeans":
        return _by_kmeans(count, colors, pinned, progress)
    if options.method == "kmedoids":
        points, weights = colors.sample(_MOST_POINTS)
        return Grouping(cluster.kmedoids(points, count, sample_weight=weights, progress=progress).centers)
    summary = colors.summary({"gmm": _FINE, "spectral": _COARSE * 2 // 3}.get(options.method, _COARSE))
    count = min(count, len(summary.points))
    common: dict[str, Any] = {"sample_weight": summary.weights, "progress": progress}
    if options.method == "gmm":
        # A flat area is a spike of density. The spread of rounding and binning keeps a group from collapsing on it.
        spread = float(np.mean((colors.points - summary.points[summary.members]) ** 2)) + 1 / 12
        mixture = cluster.gmm(
            summary.points, count, covariance_type=options.covariance_type, reg_covar=spread, **common
        )
        return Grouping(mixture.centers, mixture.predict(colors.points))
    if options.method == "agnes":
        common["linkage"] = options.linkage
    result = getattr(cluster, options.method)(summary.points, count, **common)
    return Grouping(result.centers, result.labels[summary.members], tree=getattr(result, "tree", None))


def _by_kmeans(count: int, colors: Colors, pinned: NDArray[np.float32], progress: Progress | None) -> Grouping:
    def cloud(most: int) -> Cloud:
        points, weights = colors.sample(most)
        anchors = np.full(len(pinned), _PINNED_WEIGHT * weights.sum())
        return Cloud.of(np.concatenate([points.T, pinned.T], axis=1).T, np.concatenate([weights, anchors]))

    rough = cloud(max(_SAMPLE_PER_COLOR * count, _LEAST_SAMPLE))
    centers = k_means(rough, count, np.random.default_rng(0), 100, _TOLERANCE, progress).centers
    return Grouping(Lloyd(cloud(_MOST_POINTS), count, 100, _TOLERANCE).run(centers).centers)


def _by_mean_shift(colors: Colors, options: QuantizeSettings, progress: Progress | None) -> Grouping:
    # Flat artwork has a radius of nothing, which would make a colour of every shade along its edges.
    bandwidth = options.bandwidth or max(
        cluster.estimate_bandwidth(colors.points, 0.08, sample_weight=colors.counts), 6
    )
    result = cluster.mean_shift(colors.points, bandwidth, sample_weight=colors.counts, progress=progress)
    grouping = Grouping(result.centers, result.labels, found={} if options.bandwidth else {"bandwidth": bandwidth})
    sizes = np.bincount(result.labels, colors.counts)
    return _keep_largest(grouping, colors, max(int((sizes >= _LEAST_SHARE * sizes.sum()).sum()), 1))


def _by_dbscan(colors: Colors, options: QuantizeSettings, progress: Progress | None) -> Grouping:
    least = options.min_samples or max(round(_LEAST_SHARE * float(colors.counts.sum())), 1)
    eps = options.eps or _best_eps(colors, least, max(options.n_colors or 0, 2 * _COUNTS[-1]))
    result = cluster.dbscan(colors.points, eps, least, sample_weight=colors.counts, progress=progress)
    found = {name: value for name, value in {"eps": eps, "min_samples": least}.items() if not getattr(options, name)}
    centers = result.centers if result.n_clusters else np.average(colors.points, 0, colors.counts)[None]
    return Grouping(centers, result.labels, noise=result.labels < 0, found=found)


def distance_curve(colors: Colors, eps: float, min_samples: float) -> Curve:
    """The reach that each share of the pixels needs in order to be dense."""
    points, weights = colors.sample(_MOST_POINTS)
    radii = cluster.k_distances(points, min_samples, sample_weight=weights)
    shares = np.linspace(0, 100, len(radii))
    return Curve("Pixels (%)", "Reach", shares, radii, (float(np.interp(eps, radii, shares)), eps))


def _best_eps(colors: Colors, min_samples: int, most: int) -> float:
    """At the knee, a photo's gradients chain into one group. So try other reaches too, and judge their palettes."""
    points, weights = colors.sample(_MOST_POINTS)
    radii = cluster.k_distances(points, min_samples, sample_weight=weights)

    def error(eps: float) -> float:
        result = cluster.dbscan(points, eps, min_samples, sample_weight=weights)
        if not 0 < result.n_clusters <= most:
            return np.inf
        labels = np.where(result.labels < 0, nearest_centers(points, result.centers)[0], result.labels)
        return float(np.average(((points - result.centers[labels]) ** 2).sum(1), weights=weights))

    bend = knee(radii)
    reaches = [
        *(radii[bend] + _VISIBLE * np.array([2, 1, 0.4])),
        *radii[(bend * np.array([1, 0.8, 0.6, 0.4, 0.2])).astype(int)],
    ]
    errors = {eps: error(eps) for eps in dict.fromkeys(math.ceil(max(reach, 0.1) * 100) / 100 for reach in reaches)}
    return next(eps for eps in errors if errors[eps] <= min(errors.values()) + _VISIBLE**2)


def _keep_largest(grouping: Grouping, colors: Colors, most: int) -> Grouping:
    if grouping.labels is None or len(grouping.centers) <= most:
        return grouping
    sizes = np.bincount(grouping.labels + 1, colors.counts)[1:]
    kept, new_labels = np.argsort(-sizes, kind="stable")[:most], np.full(len(sizes) + 1, -1, np.int32)
    new_labels[kept] = np.arange(most)
    return replace(grouping, centers=grouping.centers[kept], labels=new_labels[grouping.labels])
