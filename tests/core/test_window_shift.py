import numpy as np
import pytest

from segtrack_core.color_histograms import BINS, UNSEEN
from segtrack_core.lanes import LANES
from segtrack_core.window_shift import climb, stretch

ROWS, COLUMNS = np.indices((40, 60))


def bump(x, y, spread=3):
    return np.exp(-((COLUMNS - x) ** 2 + (ROWS - y) ** 2) / (2 * spread**2)).astype(np.float32)


@pytest.mark.parametrize(("start", "mode"), [((10, 15), (15.3, 20.6)), ((50, 14), (45, 10))])
def test_climbs_to_the_nearest_mode(start, mode):
    weights = bump(15.3, 20.6) + 3 * bump(45, 10)
    assert climb(weights, *map(float, start), 6.0, 0.0) == pytest.approx(mode, abs=0.05)


def test_stays_where_nothing_is_above_the_floor():
    assert climb(bump(30, 20), 28.0, 19.0, 5.0, 1.0) == (28, 19)


def test_a_window_may_cross_the_edge():
    weights = np.zeros((5, 5), np.float32)
    weights[4, 0] = 1
    assert climb(weights, 2.0, 2.0, 9.0, 0.0) == pytest.approx((0, 4))


def dots(spread_x, spread_y, shift=0):
    """Four dots around the middle, each in a bin of its own."""
    bins = np.full(ROWS.shape, 100, np.uint16)
    for dot, (row, column) in enumerate(np.ndindex(2, 2)):
        bins[20 + shift + (2 * row - 1) * spread_y, 30 + shift + (2 * column - 1) * spread_x] = dot
    return bins


def measured(before, after):
    return stretch(before, after, np.eye(BINS, LANES, dtype=np.float32), np.ones((*ROWS.shape, LANES), np.float32))


def test_stretch_is_measured_along_each_axis_whatever_the_shift():
    assert measured(dots(20, 10), dots(24, 9, shift=3)) == pytest.approx((0.2, -0.1), abs=0.002)


def test_parts_outside_the_frame_have_no_say():
    after = dots(20, 12)
    after[:, 40:] = UNSEEN
    assert measured(dots(20, 10), after) == pytest.approx((0, 0.2), abs=0.003)
    assert measured(dots(20, 10), np.full_like(after, UNSEEN)) == (0, 0)
