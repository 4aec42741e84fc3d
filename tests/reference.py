"""Slow, obvious versions of the kernels, and pictures to try them on."""

import numpy as np
from PIL import Image
from skimage.measure import label

from segtrack.samples import sample_paths


def profile_weights(kernel, share):
    weights = {"uniform": np.ones_like(share), "epanechnikov": 1 - share, "gaussian": np.exp(-2 * share)}
    return np.where(share <= 1, weights[kernel], 0)


def joint_mode(colors, x, y, spatial_radius, color_radius, kernel):
    """Where mean shift takes one pixel of an (H, W, 3) float image."""
    rows, columns = np.indices(colors.shape[:2])
    color = colors[y, x]
    for _ in range(100):
        weights = profile_weights(kernel, ((colors - color) ** 2).sum(2) / color_radius**2)
        for offsets in columns - x, rows - y:
            weights = weights * profile_weights(kernel, (offsets / (spatial_radius + 0.5)) ** 2)
        position = [round(np.average(axis, weights=weights)) for axis in (columns, rows)]
        mean = np.average(colors, (0, 1), weights)
        if position == [x, y] and np.abs(mean - color).max() < color_radius / 200:
            break
        (x, y), color = position, mean
    return color


def point_mode(points, weights, start, bandwidth, kernel):
    for _ in range(300):
        near = weights * profile_weights(kernel, ((points - start) ** 2).sum(1) / bandwidth**2)
        start, before = np.average(points, 0, near), start
        if np.abs(start - before).max() < bandwidth / 1000:
            break
    return start


def patchwork(seed, shape=(40, 52), patches=6, noise=4.0):
    """Noisy patches of well separated colours, and the patch of each pixel."""
    random = np.random.default_rng(seed)
    seeds = random.random((patches, 2)) * shape
    truth = ((np.moveaxis(np.indices(shape), 0, 2)[:, :, None] - seeds) ** 2).sum(3).argmin(2)
    corners = np.array(np.unravel_index(random.permutation(27)[:patches], (3, 3, 3))).T * 85 + 45
    return np.clip(corners[truth] + random.normal(0, noise, (*shape, 3)), 0, 255).astype(np.uint8), truth


def same_partition(first, second):
    pairs = np.unique(np.stack([np.ravel(first), np.ravel(second)]), axis=1).shape[1]
    return pairs == len(np.unique(first)) == len(np.unique(second))


def all_connected(labels):
    return label(labels, background=-1, connectivity=1).max() == labels.max() + 1


def overlap(mask, truth):
    return (mask & truth).sum() / (mask | truth).sum()


def sample_with_truth(name):
    path = next(path for path in sample_paths() if path.stem == name)
    return np.array(Image.open(path)), np.array(Image.open(path.parent / "masks" / f"{name}.png"))
