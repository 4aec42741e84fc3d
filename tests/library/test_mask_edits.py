from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage
from skimage.measure import points_in_poly

import segtrack
from segtrack.mask_edits import covers, difference, polygon_mask, stroke_mask, union
from segtrack.masks import PackedMask

SHAPE = 37, 53
CENTERS = np.stack(np.indices(SHAPE)[::-1], axis=-1) + 0.5
seeds = pytest.mark.parametrize("seed", range(8))


def blobs(seed):
    """Even seeds reach the edges of the frame, and odd ones keep to a part of it."""
    mask = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=SHAPE), 1.2) > -0.05
    if seed % 2:
        mask[:seed], mask[:, 45 - 2 * seed :] = False, False
    return mask


def same(packed, expected):
    return packed == PackedMask.pack(expected)


@seeds
def test_filling_holes_agrees_with_scipy(seed):
    assert same(segtrack.fill_holes(blobs(seed)), ndimage.binary_fill_holes(blobs(seed)))


def test_only_holes_up_to_a_size_are_filled():
    mask = np.ones((9, 9), bool)
    mask[1, 1] = mask[4:6, 4:6] = False
    assert [segtrack.fill_holes(mask, largest).area for largest in (0, 1, 3, 4)] == [76, 77, 77, 81]


def test_specks_are_judged_against_the_largest_part():
    mask = np.zeros(SHAPE, bool)
    mask[:10, :10] = mask[20, 20:25] = mask[30, 20:24] = True
    assert segtrack.remove_specks(mask).area == 105
    assert segtrack.remove_specks(mask, smallest=6).area == 100
    assert segtrack.remove_specks(mask, smallest=101) is None


@seeds
@pytest.mark.parametrize("pixels", [0, 1, 1.5, 3])
def test_growing_and_shrinking_agree_with_a_disc(seed, pixels):
    mask, disc = blobs(seed), np.hypot(*np.mgrid[-3:4, -3:4]) <= pixels
    assert same(segtrack.grow_mask(PackedMask.pack(mask), pixels), ndimage.binary_dilation(mask, disc))
    assert same(segtrack.shrink_mask(mask, pixels), ndimage.binary_erosion(mask, disc, border_value=1))


def test_a_full_frame_has_nothing_to_shrink_from():
    assert segtrack.shrink_mask(np.ones((3, 4)), 9).area == 12


@seeds
def test_combining(seed):
    first, second = blobs(seed), blobs(seed + 2)[::-1, ::-1]
    packed = PackedMask.pack(first), PackedMask.pack(second)
    assert same(union(*packed), first | second)
    assert same(difference(*packed), first & ~second)
    assert union(None, packed[0]) == difference(packed[0], None) == packed[0]
    assert difference(packed[0], packed[0]) is None
    assert [covers(packed[0], center) for center in CENTERS[20]] == first[20].tolist()


@seeds
@pytest.mark.parametrize("width", [1, 5, 21])
def test_a_stroke_is_within_a_pixel_of_the_true_sweep(seed, width):
    points = np.random.default_rng(seed).integers(-8, 50, (4, 2)) + 0.5
    path = np.vstack([np.linspace(*pair, 300) for pair in pairwise(points)])
    distances = np.linalg.norm(CENTERS[:, :, None] - path, axis=-1).min(-1)
    painted = stroke_mask(SHAPE, points, width).unpack()
    assert painted[distances < width / 2 - 1].all()
    assert not painted[distances > width / 2 + 1].any()


def test_dabs():
    assert stroke_mask(SHAPE, [(7.9, 5.1)], 1).box == (7, 5, 1, 1)
    assert stroke_mask(SHAPE, [(7, 5)], 5).box == (5, 3, 5, 5)
    assert stroke_mask(SHAPE, [(-1, 5)], 5).box == (0, 3, 2, 5)
    assert stroke_mask(SHAPE, [(-30, 5)], 5) is None


@seeds
def test_a_polygon_holds_the_pixels_whose_centers_are_inside(seed):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)[:: (-1) ** seed]
    corners = (26, 18) + random.uniform(3, 40, (9, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    assert same(polygon_mask(SHAPE, corners), points_in_poly(CENTERS.reshape(-1, 2), corners).reshape(SHAPE))


def test_a_polygon_that_circles_twice_has_no_hole_and_a_flat_one_is_empty():
    assert polygon_mask(SHAPE, [(2, 3), (12, 3), (12, 8), (2, 8)] * 2).area == 50
    assert polygon_mask(SHAPE, [(2, 3), (12, 3), (7, 3)]) is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: segtrack.grow_mask(np.ones((2, 2)), -1), "from 0 up"),
        (lambda: segtrack.shrink_mask(np.ones((2, 2)), np.nan), "from 0 up"),
        (lambda: segtrack.fill_holes(np.ones((2, 2, 3))), "height, width"),
        (lambda: segtrack.remove_specks(np.zeros((2, 2))), "empty"),
        (lambda: polygon_mask(SHAPE, []), "pairs"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(segtrack.InputError, match=cause):
        call()
