import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest

from segtrack_gui.models.video import tracking
from window_driver import LEFT, NO_KEYS, pixels_of


@pytest.fixture
def held_at_frame_2(user, clip, gate, monkeypatch):
    """A run that has shown frames 0 to 2, and waits at the gate."""

    class HeldRun(tracking.TrackingRun):
        def __iter__(self):
            for tracked in super().__iter__():
                if tracked.index == 3:
                    gate.hold()
                yield tracked

    monkeypatch.setattr(tracking, "TrackingRun", HeldRun)
    monkeypatch.setattr(tracking, "SECONDS_PER_UPDATE", 0)
    user.open(clip)
    user.drag((8, 16), (20, 28))
    user.press("T", settle=False)
    user.wait(lambda: gate.reached.is_set() and user.frame == 2)


@pytest.mark.parametrize(
    ("start", "end", "boxes"),
    [
        ((30, 25), (10, 5), [(10, 5, 20, 20)]),
        ((10, 5), (30, 25), [(10, 5, 20, 20)]),
        ((10, 25), (30, 5), [(10, 5, 20, 20)]),
        ((30, 5), (10, 25), [(10, 5, 20, 20)]),
        ((50, 40), (90, 70), [(50, 40, 14, 8)]),
        ((65, 10), (90, 30), []),
        ((20, 20), (20, 20), []),
    ],
)
def test_dragging_a_box(user, clip, start, end, boxes):
    user.open(clip)
    user.drag(start, end)
    assert [item.states[0].box for item in user.objects] == boxes


def test_escape_abandons_a_drag(user, clip):
    user.open(clip)
    QTest.mousePress(user.pane, LEFT, NO_KEYS, user.at(5, 5))
    QTest.mouseMove(user.pane, user.at(20, 20))
    user.press("Esc")
    QTest.mouseRelease(user.pane, LEFT, NO_KEYS, user.at(30, 30))
    assert not user.objects


def test_a_box_corrects_the_object_that_it_mostly_overlaps_or_starts_another(user, clip):
    user.open(clip)
    for start, end in (((5, 5), (20, 20)), ((7, 7), (21, 21)), ((18, 18), (30, 30))):
        user.drag(start, end)
    assert [item.states[0].box for item in user.objects] == [(7, 7, 14, 14), (18, 18, 12, 12)]


def test_keys_and_the_scrubber_move_through_the_video(user, clip):
    user.open(clip)
    for key, frame in (("Left", 0), ("Right", 1), ("End", 11), ("Right", 11), ("Left", 10), ("Home", 0)):
        user.press(key)
        assert user.frame == frame
    scrubber = user.editor.timeline.scrubber
    QTest.mouseClick(scrubber, LEFT, pos=QPoint(round(scrubber.x_of(7)), 10))
    user.settle()
    point = user.at(33, 20)
    assert tuple(pixels_of(user.pane)[point.y(), point.x()]) == (230, 30, 30)
    assert "Frame 7" in user.editor.timeline.position.text()


def test_space_plays_to_the_end_and_pauses(user, clip):
    user.open(clip)
    playing = user.document.playhead.playing
    user.press("Space", settle=False)
    user.wait(lambda: user.frame == 11)
    assert not playing.value
    user.press("Space", settle=False)
    assert playing.value
    user.press("Space", settle=False)
    assert not playing.value


def test_track_follows_the_box_and_exports_every_frame(user, clip, tmp_path):
    user.open(clip)
    assert not user.editor.track.panel.button.isEnabled()
    user.drag((8, 16), (20, 28))
    QTest.mouseClick(user.editor.track.panel.button, LEFT)
    user.settle()
    states = user.objects[0].states
    assert user.frame == 11
    assert [states[index].box.center[0] for index in range(12)] == pytest.approx(range(14, 38, 2), abs=2)
    heat, on, off = pixels_of(user.editor.panes.result), user.at(36, 22), user.at(5, 40)
    assert heat[on.y(), on.x()].sum() > heat[off.y(), off.x()].sum() + 300
    user.export(tmp_path / "out")
    masks = [np.array(Image.open(path)) for path in sorted((tmp_path / "out").rglob("*.png"))]
    assert [mask[22, 14 + 2 * index] for index, mask in enumerate(masks)] == [1] * 12


def test_tracking_backward(user, clip):
    user.open(clip)
    user.press("End")
    user.drag((30, 16), (42, 28))
    QTest.keyClick(user.editor.track.panel.directions, Qt.Key.Key_Down)
    user.press("T")
    assert user.frame == 0
    assert user.objects[0].states[0].box.center == pytest.approx((14, 22), abs=2)


@pytest.mark.usefixtures("held_at_frame_2")
def test_stopping_keeps_what_was_tracked_and_track_carries_on(user, gate):
    user.press("Esc", settle=False)
    gate.opened.set()
    user.settle()
    states = user.objects[0].states
    assert set(states) == {0, 1, 2}
    earlier = states[1]
    user.press("T")
    assert set(states) == set(range(12))
    assert states[1] is earlier


@pytest.mark.usefixtures("held_at_frame_2")
def test_cancel_open_and_quit_leave_nothing_behind(user, gate, stripes):
    user.press("Esc", settle=False)
    user.workspace.open(stripes)
    user.wait(user.dialog)
    gate.opened.set()
    user.answer("Discard")
    assert (user.document.project.path, user.frame, user.objects, user.notice) == (stripes, 0, [], None)
    assert not user.document.playhead.scene.value.shapes
    assert user.window.close()
    assert user.workspace.jobs.shut_down(patience=30)


def test_regions_picked_in_a_frame_can_be_tracked(user, clip):
    user.open(clip)
    user.press("Right")
    user.press("W")
    user.click(15, 20)
    assert user.objects[0].states[1].box == (10, 16, 12, 12)
    user.choose_tab(user.editor.track)
    user.press("T")
    assert set(user.objects[0].states) == set(range(1, 12))
