import os
import subprocess
import sys

import numpy as np
import pytest
from skimage import data

import segtrack
from reference import all_connected, patchwork, same_partition
from segtrack.segmentation import VIEWS


@pytest.mark.parametrize("kernel", ["uniform", "epanechnikov", "gaussian"])
@pytest.mark.parametrize(("color_space", "color_radius"), [("lab", 10), ("luv", 12), ("rgb", 24)])
@pytest.mark.parametrize("spatial_radius", [7, None])
def test_noisy_patches_are_recovered(kernel, color_space, color_radius, spatial_radius):
    settings = {"kernel": kernel, "color_space": color_space, "color_radius": color_radius}
    image, truth = patchwork(1, noise=2)
    assert same_partition(segtrack.segment(image, spatial_radius=spatial_radius, **settings).labels, truth)


def test_regions_of_a_photo_are_connected_and_large_enough():
    result = segtrack.segment(data.astronaut()[::2, ::4], min_size=30)
    assert result.labels.max() + 1 == result.n_regions > 20
    assert np.bincount(result.labels.ravel()).min() >= 30
    assert all_connected(result.labels)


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


def test_clicks_add_and_remove_regions():
    image, truth = patchwork(1, noise=0)
    first, second = (tuple(np.argwhere(truth == patch)[0][::-1]) for patch in (0, 1))
    result = segtrack.segment(image)
    np.testing.assert_array_equal(result.select(inside=[first, second]), truth <= 1)
    np.testing.assert_array_equal(result.select(inside=[first], outside=[second]), truth == 0)
    with pytest.raises(segtrack.InputError, match="outside the image"):
        result.select(inside=[(-1, 3)])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"spatial_radius": 0}, "Spatial radius must be a whole number from 1 to 63, not 0."),
        ({"color_radius": float("nan")}, "Colour radius must be a number from 1 to 100, not nan."),
        ({"kernel": "box"}, "Kernel must be one of uniform, epanechnikov, gaussian, not 'box'."),
        ({"radius": 3}, "There is no setting called radius"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(segtrack.InputError, match=message):
        segtrack.segment(np.zeros((4, 4), np.uint8), **settings)
