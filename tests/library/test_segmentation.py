import os
import subprocess
import sys
from itertools import pairwise

import cv2
import numpy as np
import pytest
from skimage import data
from skimage.measure import regionprops

import segtrack
from reference import all_connected, overlap, patchwork, same_partition, sample_with_truth
from segtrack.segmentation import VIEWS


@pytest.mark.parametrize("kernel", ["uniform", "epanechnikov", "gaussian"])
@pytest.mark.parametrize(("color_space", "color_radius"), [("lab", 10), ("luv", 12), ("rgb", 24)])
@pytest.mark.parametrize("spatial_radius", [7, None])
def test_noisy_patches_are_recovered(kernel, color_space, color_radius, spatial_radius):
    settings = {"kernel": kernel, "color_space": color_space, "color_radius": color_radius}
    image, truth = patchwork(1, noise=2)
    assert same_partition(segtrack.segment(image, spatial_radius=spatial_radius, **settings).labels, truth)


@pytest.mark.parametrize("scale", [0.4, 1.6], ids=["small", "large"])
def test_cuts_are_connected_and_nested(scale):
    result = segtrack.segment(cv2.resize(data.astronaut(), None, fx=scale, fy=scale), min_size=30)
    cuts = [result.cut(detail) for detail in (0, 0.3, 0.5, 0.8, 1)]
    assert not cuts[0].any()
    np.testing.assert_array_equal(cuts[2], result.labels)
    assert np.bincount(cuts[-1].ravel()).min() >= 30
    for coarse, fine in pairwise(cuts):
        assert same_partition(fine, fine.astype(int) * (coarse.max() + 1) + coarse)
        assert all_connected(fine)
        assert coarse.max() < fine.max()
    for count in 1, 2, 12, 100:
        assert len(np.unique(result.cut(n_regions=count))) == count
    np.testing.assert_array_equal(result.cut(n_regions=100_000), cuts[-1])


@pytest.mark.parametrize(("name", "least"), [("balloons", 0.85), ("cells", 0.85), ("fruit", 0.7)])
def test_the_default_detail_finds_the_objects_of_the_samples(name, least):
    image, truth = sample_with_truth(name)
    labels = segtrack.segment(image).labels
    masks = [truth == id for id in range(1, truth.max() + 1)]
    assert np.mean([overlap(mask, labels == np.bincount(labels[mask]).argmax()) for mask in masks]) > least


def test_a_large_image_has_full_size_borders_and_keeps_small_things():
    image = np.full((1500, 2000, 3), (60, 120, 60), np.uint8)
    cv2.circle(image, (901, 703), 333, (220, 60, 40), cv2.FILLED)
    disc = image[..., 0] == 220
    image[100:105, 100:105] = 255
    result = segtrack.segment(image)
    assert same_partition(result.cut(n_regions=2), disc)
    assert same_partition(result.cut(detail=1), image[..., 0])


def test_a_crowd_of_specks_still_merges_into_its_patches():
    image, truth = patchwork(1, shape=(200, 200), patches=4, noise=4)
    result = segtrack.segment(image, color_radius=1, min_size=1)
    assert result.at(detail=1).n_regions > 35_000
    assert segtrack.cluster.purity(truth.ravel(), result.cut(n_regions=20).ravel()) > 0.98


def test_deep_halves_are_two_regions_measured_in_their_own_values():
    image = np.repeat(np.uint16([[300, 4095]]), 20, axis=1).repeat(20, axis=0)
    assert segtrack.segment(image).measure().mean_color.tolist() == [[300], [4095]]


def test_measurements_match_scikit_image():
    result = segtrack.segment(data.coffee()[::3, ::3], detail=0.8)
    table = result.measure()
    for row, peer in enumerate(regionprops(result.labels + 1, result.image)):
        top, left, bottom, right = peer.bbox
        assert (table.area[row], *table.box[row]) == (peer.area, left, top, right - left, bottom - top)
        np.testing.assert_allclose(table.centroid[row] - 0.5, peer.centroid[::-1])
        np.testing.assert_allclose(table.mean_color[row], peer.intensity_mean)
        assert table.perimeter[row] == pytest.approx(peer.perimeter_crofton)


def test_islands_stay_apart():
    image = np.full((20, 50, 4), 255, np.uint8)
    image[:, 20:30, 3] = 0
    assert np.unique(segtrack.segment(image).cut(detail=0)).tolist() == [-1, 0, 1]


def test_color_clusters_have_a_tree_too():
    result = segtrack.segment(data.coffee()[::3, ::3], spatial_radius=None)
    np.testing.assert_array_equal(result.labels, result.cut(detail=1))
    assert [result.at(n_regions=3).n_regions, result.at(detail=0).n_regions] == [3, 1]


def test_color_alone_joins_separate_patches():
    image = np.zeros((10, 30, 3), np.uint8)
    image[:, 10:20] = 255, 0, 0
    assert segtrack.segment(image).n_regions == 3
    assert segtrack.segment(image, spatial_radius=None).n_regions == 2


@pytest.mark.parametrize("spatial_radius", [7, None])
def test_filtering_flattens_noise_and_keeps_edges(spatial_radius):
    noisy, clean = patchwork(2)[0], patchwork(2, noise=0)[0]
    smooth = segtrack.mean_shift_filter(noisy, spatial_radius=spatial_radius, color_radius=25, color_space="rgb")
    assert np.abs(smooth.astype(int) - clean).max() <= 3
    np.testing.assert_array_equal(segtrack.mean_shift_filter(clean, spatial_radius=spatial_radius), clean)


@pytest.mark.parametrize("spatial_radius", [7, None])
def test_transparent_pixels_belong_to_nothing(spatial_radius):
    image = np.dstack([patchwork(3)[0], np.full((40, 52), 200, np.uint8)])
    image[10:20, :, 3] = 0
    result = segtrack.segment(image, spatial_radius=spatial_radius)
    np.testing.assert_array_equal(result.labels == -1, image[..., 3] == 0)
    assert not result.select(inside=[(5, 15)]).any()
    for view in VIEWS:
        np.testing.assert_array_equal(result.render(view)[..., 3], image[..., 3])
    empty = segtrack.segment(np.zeros((5, 5, 4), np.uint8), spatial_radius=spatial_radius)
    assert empty.n_regions == 0
    assert not empty.render().any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 9, 3), (9, 1, 3), (7, 13)])
def test_tiny_images(shape):
    assert not segtrack.segment(np.full(shape, 9, np.uint8)).labels.any()


def test_strides_do_not_matter():
    view = patchwork(4)[0][::-1, 3:-5, ::-1]
    np.testing.assert_array_equal(segtrack.segment(view).labels, segtrack.segment(view.copy()).labels)


def test_the_thread_count_does_not_matter():
    program = (
        "import segtrack, skimage.data, zlib; image = skimage.data.astronaut();"
        "print([zlib.crc32(segtrack.segment(image, spatial_radius=radius).labels) for radius in (7, None)])"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "NUMBA_NUM_THREADS": threads})
        for threads in ("1", "5")
    }
    assert len(outputs) == 1


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    segtrack.segment(data.astronaut(), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1

    def cancel(_):
        raise segtrack.Cancelled

    with pytest.raises(segtrack.Cancelled):
        segtrack.segment(data.astronaut(), progress=cancel)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"spatial_radius": 0}, "Spatial radius must be a whole number from 1 to 63, not 0."),
        ({"color_radius": float("nan")}, "Colour radius must be a number from 1 to 100, not nan."),
        ({"kernel": "box"}, "Kernel must be one of uniform, epanechnikov, gaussian, not 'box'."),
        ({"detail": 2}, "Detail must be a number from 0 to 1, not 2."),
        ({"radius": 3}, "There is no setting called radius"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(segtrack.InputError, match=message):
        segtrack.segment(np.zeros((4, 4), np.uint8), **settings)
