import cv2
import numpy as np
import pytest
from PyQt6.QtTest import QTest

from segtrack.mask_edits import polygon_mask
from window_driver import LEFT, NO_KEYS, RIGHT, pixels_of

SQUARE = [(10, 10), (30, 10), (30, 30), (10, 30)]


def mask(user, place=0):
    return user.objects[place].states[0].mask


def draw(user, corners):
    for point in (*corners, corners[0]):
        QTest.mouseClick(user.pane, LEFT, NO_KEYS, user.at(*point))
    user.settle()


def assert_outline(user, corners):
    """But for pixels whose centres lie on a side, since the mouse is a fraction of a pixel off."""
    assert (mask(user) != polygon_mask((48, 64), corners).unpack()).sum() <= 12


@pytest.fixture
def square(user, stripes):
    user.open(stripes)
    user.press("P")
    draw(user, SQUARE)


@pytest.mark.usefixtures("square")
@pytest.mark.parametrize("key", "PV")
def test_corners_are_moved_added_and_removed_and_each_is_undone(user, key):
    user.press(key)
    user.drag((30, 30), (50, 41))
    assert_outline(user, [(10, 10), (30, 10), (50, 41), (10, 30)])
    user.drag((20, 10), (20, 19))
    assert_outline(user, [(10, 10), (20, 19), (30, 10), (50, 41), (10, 30)])
    user.click(9.5, 29.5, RIGHT)
    assert_outline(user, [(10, 10), (20, 19), (30, 10), (50, 41)])
    for _ in range(3):
        user.press("Ctrl+Z")
    assert (len(user.objects), mask(user).sum()) == (1, 400)
    user.drag((10, 10), (3, 5))
    assert_outline(user, [(3, 5), *SQUARE[1:]])


@pytest.mark.usefixtures("square")
def test_a_click_on_a_corner_starts_the_next_polygon(user):
    draw(user, [(30, 10), (50, 10), (50, 30), (30, 30)])
    assert [item.states[0].box for item in user.objects] == [(10, 10, 20, 20), (30, 10, 20, 20)]


@pytest.mark.usefixtures("square")
def test_a_locked_object_shows_no_corners(user):
    def is_white():
        corner = user.at(30, 30)
        return (pixels_of(user.pane)[corner.y(), corner.x()] == 255).all()

    user.press("V")
    assert is_white()
    user.press("L")
    assert not is_white()
    user.drag((30, 30), (50, 41))
    assert mask(user).sum() == 400


def test_any_mask_has_corners_and_keeps_its_pixels_away_from_the_one_that_moves(user, stripes):
    given = cv2.circle(np.zeros((48, 64), np.uint8), (16, 24), 12, 1, cv2.FILLED).astype(bool)
    given[8:40, 34:60] = True
    given[18:30, 40:52] = False
    user.open(stripes)
    user.document.selected.set(user.document.project.add_object(mask=given))
    user.press("V")
    user.drag((52, 30), (56, 37))
    hole = polygon_mask((48, 64), [(40, 18), (52, 18), (56, 37), (40, 30)]).unpack()
    assert (mask(user) != given & ~hole).sum() <= 4
    user.drag((60, 8), (60, 1))
    assert mask(user)[3, 58]
    assert np.array_equal(mask(user)[:, :34], given[:, :34])
