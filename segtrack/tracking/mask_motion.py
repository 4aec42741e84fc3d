"""What motion says about a mask: where its pixels went, and which others move as they do."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.tracking.mask_patches import Plane, plane

# Patches with more samples than this have their flow found at half resolution, which is three times as quick.
FINE_FLOW_SAMPLES = 8000
# The side of the blocks that flow matches, their spacing, and that of the flow which checks it. Closer is slower.
BLOCK, STRIDE, CHECK_STRIDE = 6, 3, 5
# Flow that misses its start by this many samples, followed back and forth, is half trusted.
ROUND_TRIP = 1.5
# The background's motion is fitted to one sample in so many each way, and needs this many of them.
FIT_STEP = 6
LEAST_FITTED = 20
# Motion against the background is counted in a square of bins, which are narrower for slow motion.
BINS = 32
BINS_PER_ROOT_SAMPLE = 4.0
# Added to each bin's count, so that a rare motion says little.
PRIOR_COUNT = 3.0
# How far the background's larger area is discounted, from 0 to 1. More regains lost limbs, and leaks more.
BALANCE = 0.7
MOST_ODDS = 3.0


class Motion(NamedTuple):
    carried: Plane
    """The last frame's chances, moved to where their pixels are now."""
    trust: Plane
    """From 0 to 1. It is low where pixels were hidden, or the flow is wrong."""
    odds: Plane
    """The log-odds that a sample is the object, by how it moves."""
    shift: tuple[float, float]
    """The object's mean motion, in samples."""


def follow_motion(before: NDArray[np.uint8], after: NDArray[np.uint8], chances: Plane) -> Motion:
    """Compare two grey patches of one size. `chances` outlines the object in the first."""
    back, forth = _flow(after, before, STRIDE), _flow(before, after, CHECK_STRIDE)
    columns, rows = (np.arange(count, dtype=np.float32) for count in after.shape[::-1])
    places = plane(cv2.merge(np.meshgrid(columns, rows)))
    sources = places + back

    def fetched(values: Plane) -> Plane:
        return plane(cv2.remap(values, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    carried, miss = fetched(chances), fetched(forth) + back
    trust = plane(1 / (1 + (miss[..., 0] ** 2 + miss[..., 1] ** 2) / ROUND_TRIP**2))
    across, down, *_ = cv2.mean(back, (carried > 0.5).view(np.uint8))
    return Motion(carried, trust, _odds(places, sources, carried, trust), (-across, -down))


def _flow(start: NDArray[np.uint8], end: NDArray[np.uint8], stride: int) -> NDArray[np.float32]:
    """Dense inverse search (Kroeger, Timofte, Dai and Van Gool, 2016)."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(int(start.size > FINE_FLOW_SAMPLES))
    search.setPatchSize(BLOCK)
    search.setPatchStride(stride)
    return plane(search.calc(start, end, None))  # type: ignore[call-overload]


def _odds(places: Plane, sources: Plane, carried: Plane, trust: Plane) -> Plane:
    """Compare histograms of the object's and the background's motion, less an affine fit to the background's."""
    grid = np.s_[::FIT_STEP, ::FIT_STEP]
    behind = (carried[grid] < 0.1) & (trust[grid] > 0.5)
    if np.count_nonzero(behind) < LEAST_FITTED:
        return np.zeros_like(trust)
    camera, _ = cv2.estimateAffine2D(
        places[grid][behind], sources[grid][behind], ransacReprojThreshold=1, maxIters=100, refineIters=3
    )
    if camera is None:
        return np.zeros_like(trust)
    # Flow is smooth, so every other sample tells as much.
    half = np.s_[::2, ::2]
    across, down = cv2.split(sources[half] - cv2.transform(places[half], camera))
    stretch = BINS_PER_ROOT_SAMPLE / np.sqrt(np.sqrt(across**2 + down**2) + 1e-3)
    column, row = (np.clip(part * stretch + (BINS + 1) / 2, 0, BINS - 1).astype(np.intp) for part in (across, down))
    bins, weights = row * BINS + column, 4 * trust[half]
    inside, outside = (
        cv2.GaussianBlur(np.bincount(bins.ravel(), part.ravel(), BINS**2).reshape(BINS, BINS), (0, 0), 1) + PRIOR_COUNT
        for part in (weights * carried[half], weights * (1 - carried[half]))
    )
    odds = np.clip(np.log(inside / outside) + BALANCE * np.log(outside.sum() / inside.sum()), -MOST_ODDS, MOST_ODDS)
    return plane(cv2.resize(plane(odds).take(bins), trust.shape[::-1])) * trust
