import json

import pytest
from PyQt6.QtTest import QTest

from segtrack import live
from segtrack.boxes import Box
from segtrack.errors import FileError
from segtrack.exporters import FORMATS
from segtrack_gui.views.video.camera_dialog import CameraDialog
from window_driver import LEFT, NO_KEYS


@pytest.fixture
def dialog(user, clip, tmp_path, monkeypatch):
    """Its camera plays the clip over and over, in real time."""

    def camera(number):
        if number:
            raise FileError("No such camera.")
        while True:
            yield from live.play_clip(clip)

    monkeypatch.setattr(live, "read_camera", camera)
    user.menu("File", "Track from a camera")
    dialog = user.dialog(CameraDialog)
    dialog.feed.folder.set(tmp_path / "takes")
    feed = dialog.feed
    yield dialog
    feed.stop()


def record_a_while(user, dialog):
    scene = dialog.feed.scene
    QTest.mouseClick(dialog.switch, LEFT)
    user.wait(lambda: scene.value)
    area = dialog.pane.area_of(Box(8, 16, 34, 12)).toRect()
    QTest.mousePress(dialog.pane, LEFT, NO_KEYS, area.topLeft())
    QTest.mouseRelease(dialog.pane, LEFT, NO_KEYS, area.bottomRight())
    QTest.mouseClick(dialog.record, LEFT)
    user.wait(lambda: (scene.value.frame.recorded or 0) > 0.2)


def test_a_recording_opens_with_its_masks_ready_to_export(user, dialog, tmp_path):
    assert dialog.feed.tracking.value is None
    record_a_while(user, dialog)
    QTest.mouseClick(dialog.record, LEFT)
    user.settle()
    (item,), project = user.objects, user.document.project
    assert (user.dialog(CameraDialog), project.path.parent) == (None, tmp_path / "takes")
    assert set(item.states) == set(range(len(project.video)))
    user.export(tmp_path / "out", FORMATS["coco"].title)
    annotations = json.loads(next((tmp_path / "out").rglob("*.json")).read_text())["annotations"]
    assert len(annotations) == sum(bool(state.packed_mask) for state in item.states.values()) > 0


def test_closing_the_dialog_keeps_the_recording(user, dialog):
    record_a_while(user, dialog)
    user.press("Esc")
    assert len(user.objects) == 1


def test_quitting_keeps_the_recording(user, dialog, tmp_path):
    record_a_while(user, dialog)
    assert user.workspace.jobs.shut_down(patience=0)
    assert sorted(path.suffix for path in (tmp_path / "takes").iterdir()) == [".mp4", ".segtrack"]


def test_a_missing_camera_is_explained_and_another_can_be_tried(user, dialog):
    dialog.number.setValue(1)
    QTest.mouseClick(dialog.switch, LEFT)
    user.settle()
    assert (dialog.feed.problem.value, dialog.number.isEnabled()) == ("No such camera.", True)
