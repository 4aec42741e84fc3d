"""Ranges, corrections and lanes."""

import time

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import QPoint
from PyQt6.QtTest import QTest

from segtrack.boxes import Box
from segtrack.states import State
from segtrack_gui.models.marks import Label
from segtrack_gui.models.video import tracking
from window_driver import LEFT, NO_KEYS, pixels_of


@pytest.fixture
def pair(tmp_path):
    """30 frames of 160x96. A red square moves right and is missing in frames 10 to 14; a blue one moves left."""
    (tmp_path / "pair").mkdir()
    for index in range(30):
        image = np.full((96, 160, 3), (30, 140, 60), np.uint8)
        if index not in range(10, 15):
            image[16:32, 8 + 4 * index : 24 + 4 * index] = 230, 30, 30
        image[60:76, 136 - 4 * index : 152 - 4 * index] = 30, 30, 230
        Image.fromarray(image).save(tmp_path / "pair" / f"{index}.png")
    return tmp_path / "pair"


@pytest.fixture
def tracked(user, pair):
    user.open(pair)
    user.drag((8, 16), (24, 32))
    user.drag((136, 60), (152, 76))
    user.press("T")
    return user.objects


def click_lane(user, item, frame):
    lanes = user.editor.timeline.lanes
    QTest.mouseClick(lanes, LEFT, pos=lanes.place_of(item, frame).toPoint())
    user.settle()


def labels(user):
    return [mark.text for mark in user.editor.track.marks() if isinstance(mark, Label)]


def test_a_run_of_many_updates_is_one_step(user, clip, monkeypatch):
    monkeypatch.setattr(tracking, "SECONDS_PER_UPDATE", 0)
    user.open(clip)
    user.drag((8, 16), (20, 28))
    user.press("T")
    (item,), after = user.objects, dict(user.objects[0].states)
    user.press("Ctrl+Z")
    assert item.states == {0: State(Box(8, 16, 12, 12), keyframe=True)}
    user.press("Ctrl+Shift+Z")
    assert item.states == after


def test_both_ways_between_the_in_and_out_points(user, clip):
    user.open(clip)
    scrubber = user.editor.timeline.scrubber
    QTest.mousePress(scrubber, LEFT, NO_KEYS, scrubber.grips()[1].center().toPoint())
    QTest.mouseMove(scrubber, end := QPoint(round(scrubber.x_of(9)), 10))
    QTest.mouseRelease(scrubber, LEFT, NO_KEYS, end)
    for key in ("Home", "Right", "Right", "Shift+I", "Right", "Right"):
        user.press(key)
    user.drag((16, 16), (28, 28))
    user.choose(user.editor.track.panel.directions, "Both ways")
    user.press("T")
    assert set(user.objects[0].states) == set(range(2, 10))
    user.press("Space", settle=False)
    user.wait(lambda: user.document.playhead.settled)
    assert user.frame == 9
    user.press("Shift+A")
    assert user.document.playhead.span == range(12)


def test_an_object_outside_the_range_is_named(user, pair):
    user.open(pair)
    user.drag((8, 16), (24, 32))
    for key in ("N", "Right", "Shift+I"):
        user.press(key)
    user.drag((132, 60), (148, 76))
    user.press("T")
    assert user.objects[0].name in user.notice
    assert [len(item.states) for item in user.objects] == [1, 29]


def test_a_loss_is_found_shown_and_settled(user, tracked):
    red, _ = tracked
    for key in ("Home", "D"):
        user.press(key)
    assert (user.frame, user.document.selected.value, labels(user)) == (10, red, [f"lost: {red.name}"])
    lanes = user.editor.timeline.lanes
    place = lanes.place_of(red, 12).toPoint()
    user.wait(lambda: (pixels_of(lanes)[place.y(), place.x() - 8 : place.x() + 8] == (229, 72, 77)).all(1).any())
    user.press("A")
    assert (red.states[10], labels(user)) == (State(None, keyframe=True), [f"absent: {red.name}"])
    user.press("Shift+K")
    assert 10 not in red.states


def test_a_new_box_corrects_one_object_from_there_on(user, tracked):
    red, blue = tracked
    user.document.project.record(25, {red: State(Box(0, 40, 9, 9))})
    before = dict(red.states), dict(blue.states)
    click_lane(user, red, 20)
    user.drag((80, 8), (112, 40))
    user.press("Shift+T")
    assert (red.states[20].keyframe, red.states[20].box) == (True, (80, 8, 32, 32))
    assert red.states[19] is before[0][19]
    assert red.states[25].box.iou(Box(108, 16, 16, 16)) > 0.8
    assert all(blue.states[frame] is state for frame, state in before[1].items())
    user.press("Shift+Left")
    assert user.frame == 20
    user.press("Ctrl+Shift+K")
    assert set(red.states) == {0, 20}


def test_a_click_gives_a_lost_object_a_mask_without_leaving_the_tab(user, pair):
    user.open(pair)
    user.drag((8, 16), (24, 32))
    (red,) = user.objects
    user.document.project.record(20, {red: State(None, confidence=0)})
    click_lane(user, red, 20)
    user.press("W")
    user.click(95, 24)
    assert user.editor.mode.value is user.editor.track
    assert red.states[20].keyframe
    assert red.states[20].packed_mask.box == pytest.approx((88, 16, 16, 16), abs=2)


def test_a_locked_object_is_left_alone(user, tracked):
    red, _ = tracked
    click_lane(user, red, 5)
    user.document.project.set_locked(red, True)
    before = dict(red.states)
    for key in ("A", "Shift+K", "Ctrl+Shift+K", "Shift+T"):
        user.press(key)
        assert "locked" in user.notice
    user.press("T")
    assert red.states == before


def test_moving_objects_are_offered_and_taken(user, pair):
    user.open(pair)
    user.press("Ctrl+F")
    assert len(user.editor.track.highlights()) == 2
    user.click(15, 24)
    user.press("Esc")
    assert (len(user.objects), user.editor.track.highlights()) == (1, [])
    user.press("Ctrl+F")
    QTest.mouseClick(user.editor.track.panel.add_all, LEFT)
    user.press("T")
    centers = [item.states[5].box.center for item in user.objects]
    assert np.array(centers) == pytest.approx(np.array([(36, 24), (124, 68)]), abs=3)


def test_the_selected_lane_scrolls_into_sight(user, clip):
    user.open(clip)
    items = [user.document.project.add_object(box=(index, 0, 5, 5)) for index in range(9)]
    user.document.selected.set(items[-1])
    click_lane(user, items[-2], 3)
    assert (user.document.selected.value, user.frame) == (items[-2], 3)


def test_slower_playback(user, clip, monkeypatch):
    user.open(clip)
    playhead, now = user.document.playhead, time.monotonic()
    user.choose(user.editor.timeline.speeds, "Quarter speed")
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: now)
        playhead.toggle_playing()
        now += 4 * playhead.times.value[2] + 0.01
        playhead.tick()
    assert playhead.index.value == 2
