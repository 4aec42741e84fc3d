import cv2
import numpy as np
import pytest
from skimage import data

import segtrack
from reference import overlap, sample_with_truth


def deepest(mask):
    return np.unravel_index(
        cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1].argmax(), mask.shape
    )[::-1]


@pytest.fixture(scope="module")
def fruit():
    image, truth = sample_with_truth("fruit")
    return segtrack.segment(image), [truth == id for id in range(1, truth.max() + 1)]


def test_a_few_clicks_select_each_object(fruit):
    result, things = fruit
    for thing in things:
        clicks, mask = ([], []), np.zeros_like(thing)
        while overlap(mask, thing) < 0.9 and sum(map(len, clicks)) < 4:
            errors = thing & ~mask, mask & ~thing
            side = int(errors[1].sum() > errors[0].sum())
            clicks[side].append(deepest(errors[side]))
            mask = result.select(*clicks)
        assert overlap(mask, thing) >= 0.9


def test_a_box_selects_what_it_holds(fruit):
    result, things = fruit
    scores = [overlap(result.select(box=cv2.boundingRect(thing.view(np.uint8))), thing) for thing in things]
    assert min(scores) > 0.75
    assert np.mean(scores) > 0.9


@pytest.mark.parametrize("seed", range(6))
def test_every_given_pixel_ends_on_its_side(seed):
    random = np.random.default_rng(seed)
    shape = [(1, 2), (3, 70), (90, 120)][seed % 3]
    count = min(np.prod(shape), 2 + 40 * seed)
    points = np.transpose(np.unravel_index(random.choice(np.prod(shape), count, replace=False), shape))[:, ::-1]
    result = segtrack.segment(data.coffee()[: shape[0], : shape[1]])
    for more in {}, {"box": (0, 0, 1, 1)}, {"start": random.random(shape) < 0.5}:
        mask = result.select(points[::2], points[1::2], **more)
        assert mask[*points[::2].T[::-1]].all()
        assert not mask[*points[1::2].T[::-1]].any()


def test_clicks_mend_an_earlier_mask_and_leave_the_rest(fruit):
    result, (first, *_, last) = fruit[0], fruit[1]
    rough = cv2.erode(first.view(np.uint8), np.ones((3, 3))).view(bool)
    np.testing.assert_array_equal(result.select(inside=[deepest(rough)], start=rough), rough)
    assert overlap(result.select(outside=[deepest(last)], start=rough | last), rough) > 0.97
    assert overlap(result.select(inside=[deepest(last)], start=rough), rough | last) > 0.93


@pytest.mark.parametrize("radius", [12, 400])
def test_a_large_image_is_outlined_at_full_size(radius):
    disc = cv2.circle(np.zeros((1500, 2000), np.uint8), (901, 703), radius, 1, cv2.FILLED).view(bool)
    mask = segtrack.segment(np.where(disc[..., None], (220, 60, 40), (60, 120, 60)).astype(np.uint8)).select(
        [(901, 703)]
    )
    assert (mask != disc).sum() < 40 + radius


def test_a_click_takes_a_whole_flat_fill_unless_another_parts_it():
    image = np.full((300, 400, 3), 240, np.uint8)
    image[40:120, 30:370], image[150:290, 100:130] = (200, 30, 30), (30, 30, 200)
    result = segtrack.segment(image)
    for x, y in (5, 5), (40, 50), (110, 280):
        assert overlap(result.select([(x, y)]), (image == image[y, x]).all(2)) > 0.99
    assert 0.1 < result.select([(60, 80)], [(340, 80)])[40:120, 30:370].mean() < 0.98


@pytest.mark.parametrize("shape", [(1, 5000), (5000, 3)])
def test_a_click_on_a_strip(shape):
    image = np.zeros(shape, np.uint8)
    image[:40, :40] = 255
    assert overlap(segtrack.segment(image).select([(0, 0)]), image > 0) > 0.9


def test_the_settings_do_not_matter(fruit):
    result, things = fruit
    other = segtrack.segment(result.image, spatial_radius=None)
    np.testing.assert_array_equal(other.select([deepest(things[0])]), result.select([deepest(things[0])]))


def test_no_hint_selects_nothing_and_a_box_always_something():
    result = segtrack.segment(np.zeros((40, 40), np.uint8))
    assert not result.select(outside=[(3, 3)]).any()
    mask = result.select(box=(5, 5, 10, 10))
    assert 0 < mask.sum() == mask[5:15, 5:15].sum()


@pytest.mark.parametrize(
    ("hints", "message"),
    [({"inside": [(-1, 3)]}, "outside the 9x8"), ({"inside": (1, 3)}, "pairs"), ({"box": (20, 0, 4, 4)}, "outside")],
)
def test_bad_hints_are_named(hints, message):
    with pytest.raises(segtrack.InputError, match=message):
        segtrack.segment(np.zeros((8, 9), np.uint8)).select(**hints)
