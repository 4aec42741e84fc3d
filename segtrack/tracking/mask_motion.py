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
# An affine motion is fitted to at most so many samples, and needs this many. With fewer, it is their mean shift.
MOST_FITTED, LEAST_FITTED = 400, 20
# Motion against the background is counted in a square of bins, which are narrower for slow motion.
BINS = 32
BINS_PER_ROOT_SAMPLE = 4.0
# Added to each bin's count, so that a rare motion says little.
PRIOR_COUNT = 3.0
# How far the background's larger area is discounted, from 0 to 1. More regains lost limbs, and leaks more.
BALANCE = 0.7
MOST_ODDS = 3.0


class Memory(NamedTuple):
    """A patch of the last frame."""

    pixels: NDArray[np.uint8]
    chances: Plane
    tenure: Plane
    """From 0 to 1: how long each sample has been a part of the object, on the whole."""


class Motion(NamedTuple):
    carried: Plane
    """The last frame's chances, moved to where their pixels are now."""
    tenure: Plane
    """Moved likewise."""
    trust: Plane
    """From 0 to 1. It is low where pixels were hidden, or the flow is wrong."""
    odds: Plane
    """The log-odds that a sample is the object, by how it moves."""
    rigid_cues: list[Plane]
    """How well each sample is explained if it moved with the background as a whole, and if with the object."""
    shift: tuple[float, float]
    """The object's mean motion, in samples."""


def follow_motion(memory: Memory, pixels: NDArray[np.uint8]) -> Motion:
    """Compare the last frame's patch with one of the same size in this frame."""
    before, after = _gray(memory.pixels), _gray(pixels)
    back, forth = _flow(after, before, STRIDE), _flow(before, after, CHECK_STRIDE)
    columns, rows = (np.arange(count, dtype=np.float32) for count in after.shape[::-1])
    places = plane(cv2.merge(np.meshgrid(columns, rows)))
    sources = places + back
    stacked = cv2.merge([forth, memory.chances, memory.tenure])
    fetched = cv2.remap(stacked, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    miss_x, miss_y, carried, tenure = map(plane, cv2.split(fetched))
    trust = plane(1 / (1 + ((miss_x + back[..., 0]) ** 2 + (miss_y + back[..., 1]) ** 2) / ROUND_TRIP**2))
    across, down, *_ = cv2.mean(back, (carried > 0.5).view(np.uint8))

    camera = _affine(places, sources, (carried < 0.1) & (trust > 0.5))
    body = _affine(places, sources, (carried * tenure > 0.5 * np.max(carried * tenure)) & (trust > 0.3))
    against_camera, against_body = (sources - plane(cv2.transform(places, each)) for each in (camera, body))
    cues = [
        *_rigid_cues(memory, pixels, camera, against_camera),
        *_rigid_cues(memory, pixels, body, against_body),
        _speed(against_camera - against_body),
    ]
    return Motion(carried, tenure, trust, _odds(against_camera, carried, trust), cues, (-across, -down))


def _gray(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def _flow(start: NDArray[np.uint8], end: NDArray[np.uint8], stride: int) -> NDArray[np.float32]:
    """Dense inverse search (Kroeger, Timofte, Dai and Van Gool, 2016)."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(int(start.size > FINE_FLOW_SAMPLES))
    search.setPatchSize(BLOCK)
    search.setPatchStride(stride)
    return plane(search.calc(start, end, None))  # type: ignore[call-overload]


def _affine(places: Plane, sources: Plane, chosen: NDArray[np.bool_]) -> Plane:
    """The 2x3 map from places to sources that most of the chosen samples agree on."""
    indices = np.flatnonzero(chosen)
    starts, ends = (each.reshape(-1, 2)[indices[:: 1 + len(indices) // MOST_FITTED]] for each in (places, sources))
    if len(starts) >= LEAST_FITTED:
        fit, _ = cv2.estimateAffine2D(starts, ends, ransacReprojThreshold=1, maxIters=60, refineIters=3)
        if fit is not None and np.isfinite(fit).all():
            return plane(fit)
    return plane(np.column_stack([np.eye(2), (ends - starts).sum(0) / max(len(starts), 1)]))


def _rigid_cues(memory: Memory, pixels: NDArray[np.uint8], affine: Plane, remainder: Plane) -> list[Plane]:
    """The flow that an affine motion leaves over, the change of colour under it, and the chances that it carries."""
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, pixels.shape[1::-1]
    expected, chances = (
        cv2.warpAffine(values, affine, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for values in (memory.pixels[..., :3], memory.chances)
    )
    change = _gray(np.asarray(cv2.absdiff(expected, pixels[..., :3]), np.uint8))
    return [_speed(remainder), plane(np.sqrt(plane(change)) / 4 - 1), plane(chances) * 2 - 1]


def _speed(flow: Plane) -> Plane:
    """On a scale from -1 to 3, which is finest for slow motion."""
    return np.minimum(np.sqrt(np.sqrt(flow[..., 0] ** 2 + flow[..., 1] ** 2)), 4) - 1


def _odds(flow: Plane, carried: Plane, trust: Plane) -> Plane:
    """Compare histograms of the object's and the background's motion."""
    half = np.s_[::2, ::2]  # Flow is smooth, so every other sample tells as much.
    across, down = cv2.split(flow[half])
    stretch = BINS_PER_ROOT_SAMPLE / np.sqrt(np.sqrt(across**2 + down**2) + 1e-3)
    column, row = (np.clip(part * stretch + (BINS + 1) / 2, 0, BINS - 1).astype(np.intp) for part in (across, down))
    bins, weights = row * BINS + column, 4 * trust[half]
    inside, outside = (
        cv2.GaussianBlur(np.bincount(bins.ravel(), part.ravel(), BINS**2).reshape(BINS, BINS), (0, 0), 1) + PRIOR_COUNT
        for part in (weights * carried[half], weights * (1 - carried[half]))
    )
    odds = np.clip(np.log(inside / outside) + BALANCE * np.log(outside.sum() / inside.sum()), -MOST_ODDS, MOST_ODDS)
    return plane(cv2.resize(plane(odds).take(bins), trust.shape[::-1])) * trust
