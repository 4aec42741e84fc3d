import tracemalloc

import numpy as np
import pytest

from segtrack.errors import InputError
from segtrack.media import to_rgb8

PHOTO = np.random.default_rng(0).integers(0, 200, (7, 13, 3), np.uint8)


@pytest.mark.parametrize("channels", [3, 4])
def test_a_ready_picture_is_not_copied(channels):
    picture = np.zeros((4, 5, channels), np.uint8)
    assert to_rgb8(picture) is picture


@pytest.mark.parametrize("view", [PHOTO[..., ::-1], PHOTO[1:5, 2:9], PHOTO[::-1, ::2], np.asfortranarray(PHOTO)])
def test_any_strides(view):
    assert to_rgb8(view).flags.c_contiguous
    assert np.array_equal(to_rgb8(view), view)


@pytest.mark.parametrize(
    "deep",
    [PHOTO * np.uint16(257), (PHOTO * np.uint16(257)).astype(">u2"), PHOTO / 255, PHOTO.astype("f2"), PHOTO.tolist()],
)
def test_a_deep_photo_keeps_its_brightness(deep):
    assert np.array_equal(to_rgb8(deep), PHOTO)


@pytest.mark.parametrize(
    ("values", "dtype", "shown"),
    [
        ([10, 20, 30], "u1", [10, 20, 30]),
        ([300, 1059, 4095], "u2", [0, 51, 255]),
        ([-32768, 0, 32767], "i2", [0, 128, 255]),
        ([2**40, 2**40 + 1, 2**40 + 5], "i8", [0, 51, 255]),
        ([1e-310, 2e-310, 6e-310], "f8", [0, 51, 255]),
        ([-1.5e308, 0, 1.5e308], "f8", [0, 128, 255]),
        ([np.nan, -np.inf, 2, 7, np.inf], "f4", [0, 0, 0, 255, 255]),
        ([np.nan, np.nan], "f4", [0, 0]),
        ([0.5, 0.5], "f4", [128, 128]),
        ([0, 0], "u2", [0, 0]),
        ([-3, -3], "i2", [0, 0]),
        ([False, True], "?", [0, 255]),
    ],
)
def test_grey_is_shown_by_the_range_it_uses(values, dtype, shown):
    assert to_rgb8(np.array([values], dtype)).tolist() == [[[value] * 3 for value in shown]]


@pytest.mark.parametrize(("dtype", "high"), [("u2", 4095), ("f4", 30), ("f4", 0.001), ("f4", 5e4)])
def test_colour_data_is_neither_black_nor_clipped(dtype, high):
    assert to_rgb8(np.array([[[high / 5, high * 3 / 5, high]]], dtype)).tolist() == [[[51, 153, 255]]]


def test_alpha_has_its_own_range():
    pixels = np.array([[[100, 200, 500, 65535], [0, 0, 0, 0], [0, 0, 0, 13107]]], np.uint16)
    assert to_rgb8(pixels).tolist() == [[[51, 102, 255, 255], [0, 0, 0, 0], [0, 0, 0, 51]]]


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.zeros(5), "shape"),
        (np.zeros((3, 8, 8)), "shape"),
        (np.zeros((2, 8, 8, 3)), "shape"),
        (np.zeros((0, 4, 3), np.uint8), "empty"),
        (np.zeros((4, 4), complex), "complex"),
        ([[1, 2], [3]], "same length"),
        ("photo.png", "not str"),
        (None, "not NoneType"),
    ],
)
def test_other_things_are_refused(image, cause):
    with pytest.raises(InputError, match=cause):
        to_rgb8(image)


def test_no_whole_copy_is_made_on_the_way():
    image = np.ones((2000, 2000, 3), np.float32)
    tracemalloc.start()
    shown = to_rgb8(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * shown.nbytes
