"""Gaussian mixtures over weighted points, fitted by expectation-maximisation (Dempster, Laird and Rubin, 1977)."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.binning import group_means
from segtrack_core.compiler import inlined, kernel
from segtrack_core.distances import Cloud, map_planes
from segtrack_core.elementary import exp, log
from segtrack_core.lanes import LANES, Lanes, bits, load, maximum, splat, store, total, where
from segtrack_core.threads import Progress

COVARIANCE_TYPES = "full", "diag", "spherical"
_NEGLIGIBLE = 1e-7  # A membership too small to count.
_FLATTEST = 1e-6  # The least eigenvalue of a correlation matrix that single precision can tell from zero.


class Mixture(NamedTuple):
    shares: NDArray[np.float64]
    means: NDArray[np.float64]
    covariances: NDArray[np.float64]
    """(k, d, d), whatever the type."""


def fit_mixture(
    cloud: Cloud,
    labels: NDArray[np.int32],
    covariance_type: str,
    floor: float,
    steps: int,
    tolerance: float,
    progress: Progress | None = None,
) -> Mixture:
    """Start from a partition with no empty part, and stop when the mean log-likelihood gains less than `tolerance`.

    `floor` is added to every variance.
    """
    means = group_means(cloud.planes.T, cloud.weights, labels, int(labels.max()) + 1)[0].astype(np.float32)
    mass, before = cloud.weights.sum(dtype=np.float64), -np.inf
    terms = means, np.zeros((len(means), len(cloud.planes), len(cloud.planes)), np.float32), means[:, 0].copy()
    for step in range(steps + 1):
        expect = partial(_expect, *cloud, *terms, labels if step == 0 else labels[:0])
        parts = map_planes(expect, cloud.planes, 2 * terms[1].size + 16 * len(means))
        mixture = _maximize(np.sum([part[0] for part in parts], axis=0), terms[0], covariance_type, floor)
        likelihood = sum(part[1] for part in parts) / mass if step else -np.inf
        if step and abs(likelihood - before) < tolerance:
            break
        terms, before = _terms(mixture), likelihood
        if progress:
            progress(step / steps)
    return mixture


def classify(
    planes: NDArray[np.float32], mixture: Mixture, soft: bool = False
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """Each point's likeliest component, its log density, and if `soft` its memberships as (k, n) planes."""
    labels, densities = np.empty(planes.shape[1], np.int32), np.empty(planes.shape[1], np.float32)
    memberships = np.empty((len(mixture.means) * soft, planes.shape[1]), np.float32)
    job = partial(_classify, planes, *_terms(mixture), labels, densities, memberships)
    map_planes(job, planes, mixture.covariances.size + 16 * len(mixture.means))
    return labels, densities, memberships


def _maximize(
    moments: NDArray[np.float64], origins: NDArray[np.float32], covariance_type: str, floor: float
) -> Mixture:
    """`moments` holds the lower triangle of the weighted products of each component's offsets, and of a last 1."""
    masses = moments[:, -1, -1] + 1e-15 * moments[:, -1, -1].sum()
    moments = (moments + np.tril(moments, -1).swapaxes(1, 2)) / masses[:, None, None]
    shifts, identity = moments[:, -1, :-1], np.eye(origins.shape[1])
    covariances = moments[:, :-1, :-1] - shifts[:, :, None] * shifts[:, None, :]
    variances = np.maximum(np.diagonal(covariances, axis1=1, axis2=2), 0) + floor
    if covariance_type == "full":
        scales = np.sqrt(variances[:, :, None] * variances[:, None, :])
        values, vectors = np.linalg.eigh((covariances + floor * identity) / scales)
        covariances = scales * (vectors * np.maximum(values, _FLATTEST)[:, None] @ vectors.swapaxes(1, 2))
    else:
        covariances = identity * (variances if covariance_type == "diag" else variances.mean(1, keepdims=True))[:, None]
    return Mixture(masses / masses.sum(), origins + shifts, covariances)


def _terms(mixture: Mixture) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]:
    """Means, triangular whitening matrices, and the log of each weighted component's peak."""
    whitening = np.linalg.inv(np.linalg.cholesky(mixture.covariances))
    peaks = np.log(mixture.shares) + np.log(np.diagonal(whitening, axis1=1, axis2=2) / np.sqrt(2 * np.pi)).sum(1)
    return mixture.means.astype(np.float32), whitening.astype(np.float32), peaks.astype(np.float32)


@inlined
def _memberships(
    planes: NDArray[np.float32],
    index: int,
    means: NDArray[np.float32],
    whitening: NDArray[np.float32],
    peaks: NDArray[np.float32],
    offsets: NDArray[np.float32],
    shares: NDArray[np.float32],
) -> tuple[Lanes, Lanes]:
    """Fill `offsets` from each mean and `shares` of each component. Returns the likeliest, and the log density."""
    best, label = splat(np.float32(-np.inf)), splat(np.int32(0))
    for component in range(len(means)):
        first, distance = component * offsets.shape[1], splat(np.float32(0))
        for row in range(len(planes)):
            offset = load(planes, row * planes.shape[1] + index) - means[component, row]
            store(offsets, (first + row) * LANES, offset)
            whitened = offset * whitening[component, row, row]
            for column in range(row):
                whitened += load(offsets, (first + column) * LANES) * whitening[component, row, column]
            distance += whitened * whitened
        score = maximum(peaks[component] - distance * 0.5, -1e30)
        store(shares, component * LANES, score)
        best, label = maximum(score, best), where(score > best, component, label)
    mass = splat(np.float32(0))
    for component in range(len(means)):
        store(shares, component * LANES, exp(maximum(load(shares, component * LANES) - best, -40)))
        mass += load(shares, component * LANES)
    scale = 1 / mass
    for component in range(len(means)):
        store(shares, component * LANES, load(shares, component * LANES) * scale)
    return label, best + log(mass)


@kernel
def _expect(
    planes: NDArray[np.float32],
    weights: NDArray[np.float32],
    means: NDArray[np.float32],
    whitening: NDArray[np.float32],
    peaks: NDArray[np.float32],
    labels: NDArray[np.int32],
    start: int,
    stop: int,
) -> tuple[NDArray[np.float64], float]:
    """The moments about each mean, and the log-likelihood. Any `labels` take the place of the memberships."""
    size, likelihood = len(planes) + 1, 0.0
    offsets, shares = np.ones((len(means), size, LANES), np.float32), np.empty((len(means), LANES), np.float32)
    sums = np.zeros((len(means), size, size, LANES), np.float32)
    for index in range(start, stop, LANES):
        _, density = _memberships(planes, index, means, whitening, peaks, offsets, shares)
        weight = load(weights, index)
        likelihood += total(density * weight)
        for component in range(len(means)):
            share = load(shares, component * LANES)
            if len(labels):
                share = where(load(labels, index) == component, splat(np.float32(1)), 0)
            for row in range(size if bits(share > _NEGLIGIBLE) else 0):
                weighted = load(offsets, (component * size + row) * LANES) * (share * weight)
                for column in range(row + 1):
                    cell = ((component * size + row) * size + column) * LANES
                    store(sums, cell, load(sums, cell) + weighted * load(offsets, (component * size + column) * LANES))
    moments = np.empty(len(means) * size * size)
    for cell in range(len(moments)):
        moments[cell] = total(load(sums, cell * LANES))
    return moments.reshape(len(means), size, size), likelihood


@kernel
def _classify(
    planes: NDArray[np.float32],
    means: NDArray[np.float32],
    whitening: NDArray[np.float32],
    peaks: NDArray[np.float32],
    labels: NDArray[np.int32],
    densities: NDArray[np.float32],
    memberships: NDArray[np.float32],
    start: int,
    stop: int,
) -> None:
    offsets, shares = np.empty((len(means), len(planes), LANES), np.float32), np.empty((len(means), LANES), np.float32)
    for index in range(start, stop, LANES):
        label, density = _memberships(planes, index, means, whitening, peaks, offsets, shares)
        store(labels, index, label)
        store(densities, index, density)
        for component in range(len(memberships)):
            store(memberships, component * planes.shape[1] + index, load(shares, component * LANES))
