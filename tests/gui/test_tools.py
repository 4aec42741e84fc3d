import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from segtrack.mask_edits import stroke_mask
from segtrack_gui.models.marks import Dot, Label, Line
from segtrack_gui.tools import brush
from window_driver import LEFT, NO_KEYS, RIGHT, SHIFT, pixels_of

CTRL = Qt.KeyboardModifier.ControlModifier


def mask(user, place=0, frame=0):
    return user.objects[place].states[frame].mask


def boxes(user):
    return [item.states[0].box for item in user.objects]


def shown(user, x, y):
    point = user.at(x + 0.5, y + 0.5)
    return tuple(pixels_of(user.pane)[point.y(), point.x()])


def corners(user, *points, button=LEFT, keys=NO_KEYS):
    for point in points:
        QTest.mouseClick(user.pane, button, keys, user.at(*point))
    user.settle()


@pytest.fixture
def slow_brush(monkeypatch, gate):
    def held(*arguments):
        gate.hold()
        return stroke_mask(*arguments)

    monkeypatch.setattr(brush, "stroke_mask", held)


def test_the_brush_paints_and_the_eraser_rubs_out(user, stripes):
    user.open(stripes)
    for key in "B[[[":
        user.press(key)
    user.drag((10.5, 20.5), (50.5, 20.5))
    assert boxes(user) == [(8, 18, 45, 5)]
    user.drag((50.5, 5.5), (50.5, 40.5), RIGHT)
    assert boxes(user) == [(8, 18, 40, 5)]
    for key in "E]":
        user.press(key)
    user.drag((10.5, 5.5), (10.5, 40.5))
    assert boxes(user) == [(14, 18, 34, 5)]
    user.drag((10.5, 20.5), (50.5, 20.5))
    assert not user.objects
    user.press("Ctrl+Z")
    assert boxes(user) == [(14, 18, 34, 5)]


@pytest.mark.usefixtures("slow_brush")
def test_a_stroke_shows_while_it_is_drawn_and_until_its_mask_arrives(user, stripes, gate):
    user.open(stripes)
    user.press("B")
    before = shown(user, 30, 30)
    QTest.mousePress(user.pane, LEFT, NO_KEYS, user.at(5, 30))
    QTest.mouseMove(user.pane, user.at(55, 30))
    during = shown(user, 30, 30)
    QTest.mouseRelease(user.pane, LEFT, NO_KEYS, user.at(55, 30))
    assert shown(user, 30, 30) == during != before
    user.click(30, 5, settle=False)
    gate.opened.set()
    user.settle()
    assert len(user.objects) == 1
    assert mask(user)[[30, 5], 30].all()
    user.press("Ctrl+Z")
    assert mask(user)[[30, 5], 30].tolist() == [True, False]


@pytest.mark.usefixtures("slow_brush")
def test_a_stroke_never_arrives_after_an_undo(user, stripes, gate):
    user.open(stripes)
    user.click(5, 5)
    user.press("B")
    user.click(50, 30, settle=False)
    user.press("Ctrl+Z", settle=False)
    gate.opened.set()
    user.settle()
    assert not user.objects


@pytest.mark.usefixtures("slow_brush")
def test_a_class_reaches_an_object_that_is_still_being_made(user, stripes, gate):
    user.open(stripes)
    user.press("B")
    for category in ("cat", "dog"):
        user.press("N", settle=False)
        user.click(30, 30, settle=False)
        user.press("C", settle=False)
        QTest.keyClicks(user.window.focusWidget(), f"{category}\r")
    gate.opened.set()
    user.settle()
    assert [item.category for item in user.objects] == ["cat", "dog"]


@pytest.mark.parametrize("key", ["B", "P", "Shift+R"])
def test_escape_drops_the_gesture(user, stripes, key):
    user.open(stripes)
    user.press(key)
    QTest.mousePress(user.pane, LEFT, NO_KEYS, user.at(5, 5))
    for point in ((40, 5), (40, 40)):
        QTest.mouseMove(user.pane, user.at(*point))
    user.press("Esc")
    QTest.mouseRelease(user.pane, LEFT, NO_KEYS, user.at(5, 40))
    user.press("Return")
    assert not user.objects


@pytest.mark.parametrize("closing", ["Return", "first corner", "double click"])
def test_a_polygon_closes(user, stripes, closing):
    user.open(stripes)
    user.press("P")
    corners(user, (10, 10), (30, 10), (30, 20), (10, 20))
    assert not user.objects
    if closing == "Return":
        user.press(closing)
    else:
        corners(user, (10, 10) if closing == "first corner" else (10, 20))
    assert (boxes(user), mask(user).sum()) == ([(10, 10, 20, 10)], 200)


def test_polygons_add_cut_and_start_the_next_object(user, stripes):
    def square(x, y, side, **how):
        corners(user, (x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y), **how)

    user.open(stripes)
    user.press("P")
    square(5, 5, 10)
    square(10, 10, 10, keys=SHIFT)
    square(7, 7, 2, button=RIGHT)
    square(15, 15, 10)
    assert [item.states[0].packed_mask.area for item in user.objects] == [175 - 4, 100]


@pytest.mark.parametrize("key", ["Backspace", "Ctrl+Z"])
def test_taking_a_corner_back_leaves_the_objects_alone(user, stripes, key):
    user.open(stripes)
    user.click(5, 5, keys=SHIFT)
    user.press("P")
    corners(user, (30, 10), (40, 10), (60, 40))
    user.press(key)
    corners(user, (40, 20), (30, 20), (30, 10))
    assert boxes(user) == [(0, 0, 20, 48), (30, 10, 10, 10)]


def test_each_plain_box_is_an_object_without_a_mask(user, stripes):
    user.open(stripes)
    user.press("Shift+R")
    user.drag((5, 5), (30, 30))
    user.drag((10, 10), (50, 40))
    assert boxes(user) == [(5, 5, 25, 25), (10, 10, 40, 30)]
    assert mask(user) is None


def test_a_box_is_a_second_try_at_the_selected_object_or_makes_the_next(user, stripes):
    user.open(stripes)
    user.press("R")
    user.drag((15, 0), (45, 48))
    user.drag((18, 0), (43, 48))
    user.drag((39, 10), (60, 30))
    assert [mask(user, place)[20, [30, 54]].tolist() for place in (0, 1)] == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("key", "start", "end", "box"),
    [
        ("Shift+R", (30, 30), (40, 35), (10, 10, 30, 25)),
        ("Shift+R", (10, 20), (4, 3), (4, 10, 26, 20)),
        ("Shift+R", (20, 10), (20, 36), (10, 30, 20, 6)),
        ("V", (10, 10), (-5, -5), (0, 0, 30, 30)),
        ("V", (20, 20), (25, 22), (15, 12, 20, 20)),
        ("V", (20, 20), (90, 20), (44, 10, 20, 20)),
    ],
)
def test_handles_resize_and_the_select_tool_moves(user, stripes, key, start, end, box):
    user.open(stripes)
    user.press("Shift+R")
    user.drag((10, 10), (30, 30))
    user.press(key)
    user.drag(start, end)
    assert boxes(user) == [box]
    user.press("Ctrl+Z")
    assert boxes(user) == [(10, 10, 20, 20)]


def test_a_handle_corrects_a_tracked_box(user, clip):
    user.open(clip)
    user.drag((8, 16), (20, 28))
    user.press("T")
    x, y, width, height = user.objects[0].states[11].box
    user.drag((x + width, y + height), (x + width + 6, y + height + 4))
    state = user.objects[0].states[11]
    assert (state.box, state.keyframe) == (pytest.approx((x, y, width + 6, height + 4)), True)


def test_clicks_select_the_smallest_object_and_then_what_lies_behind(user, stripes):
    user.open(stripes)
    user.click(30, 5, keys=SHIFT)
    user.press("Shift+R")
    user.drag((25, 10), (50, 30))
    stripe, box = user.objects
    user.press("V")
    for point, expected in ((5, 5), None), ((30, 20), box), ((30, 20), stripe), ((30, 20), box), ((30, 40), stripe):
        user.click(*point)
        assert user.document.selected.value is expected
    user.press("B")
    user.click(45, 20, keys=CTRL)
    assert (user.document.selected.value, boxes(user)[0]) == (box, (20, 0, 20, 48))


def test_a_click_after_an_undo_acts_as_if_the_undone_one_was_never_made(user, stripes):
    user.open(stripes)
    user.click(5, 5)
    user.click(30, 5)
    user.press("Ctrl+Z")
    user.click(50, 5)
    assert np.array_equal(mask(user), user.editor.segment.segmenter.current.regions.select([(5, 5), (50, 5)]))


def test_a_click_after_a_stroke_keeps_what_the_stroke_did(user, stripes):
    user.open(stripes)
    user.click(5, 5, keys=SHIFT)
    user.press("E")
    user.click(8, 24)
    erased = mask(user)
    user.press("W")
    user.click(50, 5)
    assert np.array_equal(mask(user)[:, :20], erased[:, :20])
    assert (erased[24, 8], mask(user)[5, 50]) == (False, True)


def test_tools_correct_a_tracked_mask_in_its_own_frame(user, clip):
    user.open(clip)
    user.drag((8, 16), (20, 28))
    user.press("T")
    before = dict(user.objects[0].states)
    user.press("B")
    user.click(55, 40)
    after = user.objects[0].states
    assert after[11].keyframe
    assert np.array_equal(after[11].mask, before[11].mask | stroke_mask((48, 64), [(55, 40)], 15).unpack())
    assert {index for index in after if after[index] != before[index]} == {11}
    for key in "E]]]]]]":
        user.press(key)
    user.click(32, 24)
    assert (after[11].box, after[11].keyframe) == (None, True)


def test_a_polygon_replaces_a_tracked_mask(user, clip):
    user.open(clip)
    user.drag((8, 16), (20, 28))
    for key in "TP":
        user.press(key)
    corners(user, (35, 10), (50, 10), (50, 20), (35, 20), (35, 10))
    assert [item.states[11].box for item in user.objects] == [(35, 10, 15, 10)]


def test_a_click_counts_even_if_the_tool_is_changed_before_the_frame_is_segmented(user, clip):
    user.open(clip)
    user.press("W", settle=False)
    user.click(12, 20, settle=False)
    user.press("B")
    assert boxes(user) == [(8, 16, 12, 12)]


def test_one_pane_takes_the_room_of_both(user, stripes):
    user.open(stripes)
    scale = user.document.viewport.scale
    user.press("Z")
    assert not user.editor.panes.result.isVisible()
    assert user.document.viewport.scale > 1.2 * scale
    user.press("Z")
    assert user.document.viewport.scale == pytest.approx(scale, rel=0.01)


def test_the_opacity_sets_the_tint_and_carries_over(user, stripes, clip):
    user.open(stripes)
    plain = shown(user, 30, 30)
    user.click(30, 5, keys=SHIFT)
    user.press("V")
    QTest.keyClick(user.editor.panes.opacity, Qt.Key.Key_End)
    assert shown(user, 30, 30) == user.objects[0].color
    QTest.keyClick(user.editor.panes.opacity, Qt.Key.Key_Home)
    assert shown(user, 30, 30) == plain
    user.press("Del")
    user.workspace.close_document()
    user.open(clip)
    assert user.editor.panes.opacity.value() == 0


def test_a_mode_draws_its_marks_on_the_first_pane(user, stripes, monkeypatch):
    user.open(stripes)
    color = 250, 240, 10
    marks = [Line([(2, 40.5), (60, 40.5)], color, 3), Dot((30.5, 20.5), color), Label((5, 10), "<b>", color)]
    monkeypatch.setattr(user.editor.segment, "marks", lambda: marks)
    assert shown(user, 30, 40) == shown(user, 30, 20) == color
    assert (pixels_of(user.pane)[: user.at(0, 10).y()] == color).all(-1).any()
    assert not (pixels_of(user.editor.panes.result) == color).all(-1).any()
