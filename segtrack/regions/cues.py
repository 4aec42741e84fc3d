"""Measures of colour, edges and texture at each pixel, from which borders are judged.

The fitted network depends on their order and meaning, so a change here needs a new fit.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack_core.color_spaces import LAB, to_points
from segtrack_core.distances import Cloud, nearest_centers
from segtrack_core.lanes import LANES
from segtrack_core.lloyd import Lloyd
from segtrack_core.region_graph import Cues
from segtrack_core.seeding import seed_rows
from segtrack_core.threads import map_items

type Plane = NDArray[Any]

_WORD_SAMPLE = 2000  # Pixels from which a picture's own colour and texture words are found.


def measure_cues(image: NDArray[np.uint8]) -> Cues:
    """Blurs are in pixels of the half-size planes, which hold everything but the finest detail."""
    height, width = image.shape[:2]
    if image.shape[2] == 4:  # The colours of hidden pixels must not matter.
        image = image * (image[..., 3:] > 0)
    lab = np.ascontiguousarray(to_points(image.reshape(-1, image.shape[2]), LAB).T).reshape(3, height, width)
    half = [_halve(plane) for plane in lab]
    (color_edges, color_bins), (texture_edges, texture_bins) = map_items(
        lambda part: part(lab, half), [_color_cues, _texture_cues]
    )
    bins = np.stack(color_bins + texture_bins)
    bins += (LANES * np.arange(len(bins), dtype=np.uint8))[:, None, None]
    return Cues(lab, np.asarray(cv2.merge(color_edges + texture_edges), np.float32), bins, LANES * len(bins))


def _color_cues(lab: Plane, half: list[Plane]) -> tuple[list[Plane], list[Plane]]:
    edges = []
    for deviation in 0.6, 1.8, 4.0:
        light, a, b = (_slope_squared(blur(plane, deviation)) for plane in half)
        edges += [_root(light), _root(a + b)]
    # An edge counts for less among other edges.
    edges += [edge / (blur(edge, 4) + 0.5) for edge in edges[:2]]
    words = find_words([half[0] * 0.6, half[1], half[2]])
    edges += _word_edges(words)
    bins = [_bin(half[0], 0.16, -0.5), _bin(_squeeze(half[1]), 1.1, 7.5), _bin(_squeeze(half[2]), 1.1, 6.5), words]
    return edges, bins


def _texture_cues(lab: Plane, half: list[Plane]) -> tuple[list[Plane], list[Plane]]:
    fine, coarse = _oriented_energy(lab[0], halve=True), _oriented_energy(blur(half[0], 0.8), halve=False)
    energy = (fine[0] + fine[2]) / 2
    smooth = [blur(plane, 2.5) for plane in fine]
    direction = cv2.magnitude(smooth[0] - smooth[2], smooth[1] - smooth[3])
    ridges = np.sqrt(np.abs(cv2.Laplacian(blur(half[0], 0.8), -1)))
    words = find_words([blur(plane, 1.0) for plane in fine + coarse])
    edges = [energy, direction, ridges, _root(sum(map(_slope_squared, smooth))), *_word_edges(words)]
    angle = cv2.phase(fine[0] - fine[2], fine[1] - fine[3])
    strength = np.minimum(_bin(cv2.magnitude(fine[0] - fine[2], fine[1] - fine[3]), 1.0, -0.1), 1)
    return edges, [_bin(energy, 2.5, -0.5), (_bin(angle, 4 / np.pi, 0) & 7) + 8 * strength, words]


def _oriented_energy(plane: Plane, halve: bool) -> list[Plane]:
    """The square root of the slope in four directions."""
    across, down = (cv2.Sobel(plane, -1, *order, scale=0.25) for order in ((1, 0), (0, 1)))
    slopes = np.abs(across), np.abs(across + down) * 0.5**0.5, np.abs(down), np.abs(across - down) * 0.5**0.5
    return [np.sqrt(_halve(slope) if halve else slope) for slope in slopes]


def find_words(planes: list[Plane], count: int = LANES) -> Plane:
    """Each pixel's nearest of `count` typical values of this picture."""
    points = np.stack(planes).reshape(len(planes), -1).T
    sample = points[np.linspace(0, len(points) - 1, _WORD_SAMPLE).astype(int)]
    cloud = Cloud.of(sample, np.ones(len(sample)))
    seeds = sample[seed_rows(*cloud, count, np.random.default_rng(0))]
    centers = Lloyd(cloud, count, 6, 0.01).run(seeds).centers
    return nearest_centers(points, centers)[0].astype(np.uint8).reshape(planes[0].shape)


def _word_edges(words: Plane) -> list[Plane]:
    """How fast the local histogram of words changes, at two scales (after Martin, Fowlkes and Malik, 2004)."""
    shares: Plane = np.eye(LANES, dtype=np.float32).take(words, axis=0)
    edges = []
    for _ in range(2):
        shares = cv2.pyrDown(shares).reshape((len(shares) + 1) // 2, -1, LANES)
        slopes = _slope_squared(np.sqrt(blur(shares, 0.8)))
        edges.append(cv2.resize(np.sqrt(np.einsum("ijk->ij", slopes)), words.shape[::-1]))
    return edges


def _halve(plane: Plane) -> Plane:
    even = cv2.copyMakeBorder(plane, 0, plane.shape[0] % 2, 0, plane.shape[1] % 2, cv2.BORDER_REPLICATE)
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def blur(plane: Plane, deviation: float) -> Plane:
    side = 2 * round(2.2 * deviation) + 1
    return cv2.GaussianBlur(plane, (side, side), deviation)


def _slope_squared(plane: Plane) -> Plane:
    across, down = cv2.Sobel(plane, -1, 1, 0, ksize=1), cv2.Sobel(plane, -1, 0, 1, ksize=1)
    return across * across + down * down


def _root(squares: Any) -> Plane:
    return np.sqrt(np.sqrt(squares))


def _squeeze(plane: Plane) -> Plane:
    """Finer bins near grey, where most colours are."""
    return np.copysign(np.sqrt(np.abs(plane) + 2) - 2**0.5, plane)


def _bin(plane: Plane, scale: float, offset: float) -> Plane:
    return np.clip(np.rint(plane * scale + offset), 0, LANES - 1).astype(np.uint8)
