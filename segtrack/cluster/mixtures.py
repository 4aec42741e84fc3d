"""Gaussian mixture models."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.cluster.centroids import fit_centers
from segtrack.cluster.inputs import Sample, one_of, positive_number, whole_number
from segtrack.cluster.results import Clustering
from segtrack.errors import InputError
from segtrack.settings import Progress
from segtrack_core.distances import as_planes
from segtrack_core.mixture import COVARIANCE_TYPES, Mixture, classify, fit_mixture
from segtrack_core.threads import stage

_START_STEPS, _START_TOLERANCE = 20, 1e-2  # The k-means start need not be exact.
_FINEST_VARIANCE = 1e-13  # Of shrunk points: what single precision resolves.


@dataclass(frozen=True, eq=False)
class GaussianMixture(Clustering):
    """`centers` are the components' means, and `labels` each point's likeliest component."""

    weights: NDArray[np.float64]
    """Each component's share."""
    covariances: NDArray[np.float64] = field(repr=False)
    """(k, d, d), whatever the covariance type."""
    log_likelihood: float
    """Summed over the weighted points."""
    bic: float
    """The Bayesian information criterion. Lower is better."""
    _sample: Sample = field(repr=False)

    def memberships(self, points: ArrayLike | None = None) -> NDArray[np.float32]:
        """(n, k): the probability of each component, for the fitted points or for others."""
        rows = self._sample.points if points is None else Sample.of(points).points
        return self._classify(rows, soft=True)[2].T[: len(rows)]

    def predict(self, points: ArrayLike) -> NDArray[np.int32]:
        """The likeliest component of other points."""
        rows = Sample.of(points).points
        return self._classify(rows, soft=False)[0][: len(rows)]

    def _classify(self, rows: NDArray[np.float64], soft: bool) -> tuple[NDArray[Any], ...]:
        sample = self._sample
        if rows.shape[1] != self.centers.shape[1]:
            raise InputError(f"The mixture has {self.centers.shape[1]} dimensions, not {rows.shape[1]}.")
        mixture = Mixture(self.weights, sample.shrink(self.centers), self.covariances / sample.scale**2)
        return classify(as_planes(sample.shrink(rows)), mixture, soft)


def gmm(
    points: ArrayLike,
    n_components: int,
    *,
    sample_weight: ArrayLike | None = None,
    covariance_type: str = "full",
    reg_covar: float | None = None,
    n_init: int = 1,
    max_iter: int = 100,
    tol: float = 1e-3,
    random_state: int | None = 0,
    progress: Progress | None = None,
) -> GaussianMixture:
    """Fit Gaussians of "full", "diag" or "spherical" covariance, from `n_init` k-means starts.

    `reg_covar` is added to every variance, so that none is singular. It defaults to a millionth of the least variance
    along any axis. Iteration stops when the mean log-likelihood gains less than `tol`.
    """
    sample, random = Sample.of(points, sample_weight), np.random.default_rng(random_state)
    count, starts = sample.check_count(n_components, "n_components"), whole_number(n_init, "n_init")
    steps, tolerance = whole_number(max_iter, "max_iter"), positive_number(tol, "tol", or_zero=True)
    one_of(covariance_type, "covariance_type", COVARIANCE_TYPES)
    cloud = sample.cloud
    if reg_covar is None:
        variances = np.einsum("ij,ij,j->i", cloud.planes, cloud.planes, cloud.weights) / cloud.weights.sum()
        floor = 1e-6 * float(variances.min(where=variances > _FINEST_VARIANCE, initial=1))
    else:
        floor = positive_number(reg_covar, "reg_covar", or_zero=True) / sample.scale**2
    results, labels = [], np.zeros(len(cloud.weights), np.int32)
    for start in range(starts):
        labels[: len(sample)] = fit_centers(sample, count, random, _START_STEPS, _START_TOLERANCE).labels
        part = stage(progress, start / starts, (start + 1) / starts)
        mixture = fit_mixture(cloud, labels, covariance_type, max(floor, _FINEST_VARIANCE), steps, tolerance, part)
        results.append(_describe(sample, mixture, covariance_type))
    return max(results, key=lambda result: result.log_likelihood)


def _describe(sample: Sample, mixture: Mixture, covariance_type: str) -> GaussianMixture:
    labels, densities, _ = classify(sample.cloud.planes, mixture)
    (count, dimensions), mass = mixture.means.shape, sample.weights.sum()
    likelihood = float((densities[: len(sample)] * sample.weights).sum() - mass * dimensions * np.log(sample.scale))
    per_covariance = {"full": dimensions * (dimensions + 1) // 2, "diag": dimensions, "spherical": 1}[covariance_type]
    parameters = count * (per_covariance + dimensions + 1) - 1
    return GaussianMixture(
        labels[: len(sample)],
        sample.restore(mixture.means),
        mixture.shares,
        mixture.covariances * sample.scale**2,
        likelihood,
        float(parameters * np.log(mass) - 2 * likelihood),
        sample,
    )
