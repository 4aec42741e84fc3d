import json

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtWidgets import QFileDialog

from segtrack import Project, read_settings
from segtrack.settings import SegmentSettings
from window_driver import contents


@pytest.fixture
def saved(user, stripes):
    user.open(stripes)
    user.click(5, 5)
    user.save(path := stripes.with_name("work.segtrack"))
    user.press("Ctrl+W")
    assert not user.editor
    return path


def test_undo_and_redo_name_their_step_and_track_unsaved_work(user, saved):
    user.open(saved)
    assert not user.editor.undo.isEnabled()
    user.document.project.rename(user.objects[0], "R&D")
    user.document.project.remove_object(user.objects[0])
    assert user.editor.undo.text() == "&Undo delete R&&D"
    assert user.window.isWindowModified()
    user.press("Ctrl+Z")
    assert user.document.selected.value.name == "R&D"
    user.press("Ctrl+Z")
    assert not user.window.isWindowModified()
    user.press("Ctrl+Shift+Z")
    assert user.objects[0].name == "R&D"
    assert user.window.isWindowModified()


def test_a_tracking_run_is_undone_in_one_step(user, clip):
    user.open(clip)
    user.drag((8, 16), (20, 28))
    before = contents(user.document.project)
    user.press("T")
    assert len(user.objects[0].states) == 12
    user.press("Ctrl+Z")
    assert contents(user.document.project) == before


def test_saving_and_opening_three_times_changes_nothing(user, clip, tmp_path):
    user.open(clip)
    project = user.document.project
    square = project.add_object('猫 & "é"', box=(8, 16, 12, 12))
    project.add_object("<b>x</b>", box=(40, 2, 9, 9))
    user.press("T")
    project.set_keyframe(square, 8, box=(23, 15, 14, 14))
    project.clear_frames(square, range(3, 6))
    expected = contents(project)
    user.save(tmp_path / "clip.v2")
    for _ in range(3):
        user.press("Ctrl+W")
        user.drop(tmp_path / "clip.v2.segtrack")
        assert contents(user.document.project) == expected
        assert len(user.document.playhead.scene.value.shapes) == len(user.document.project.visible(0)) == 2
        user.press("Ctrl+S")
        assert not user.dialog(QFileDialog)
    assert user.window.close()


def test_saving_on_the_way_out(user, saved):
    user.open(saved)
    user.document.project.rename(user.objects[0], "red")
    user.press("Ctrl+Q")
    user.answer("Save")
    assert not user.window.isVisible()
    assert Project.load(saved).objects[0].name == "red"


def test_opening_the_open_project_shows_what_was_just_saved(user, saved):
    user.open(saved)
    user.document.project.rename(user.objects[0], "red")
    user.open(saved)
    user.answer("Save")
    assert user.objects[0].name == "red"


def test_quitting_during_an_export_asks_first(user, saved, gate):
    user.open(saved)
    user.workspace.exporter.submit(lambda _: gate.hold())
    user.press("Ctrl+Q", settle=False)
    assert "export" in user.dialog().text()
    gate.opened.set()
    user.answer("Cancel")
    assert user.window.isVisible()


def test_a_failed_save_keeps_the_window_open(user, saved):
    user.open(saved)
    user.document.project.rename(user.objects[0], "red")
    saved.unlink()
    saved.mkdir()
    user.press("Ctrl+Q")
    user.answer("Save")
    assert user.window.isVisible()
    assert saved.name in user.notice
    assert user.workspace.has_unsaved_work


def test_a_name_that_gains_its_suffix_still_asks_before_replacing(user, stripes):
    user.open(stripes)
    (taken := stripes.with_name("stripes.png.segtrack")).write_text("earlier")
    user.workspace.ask.where_to_save = lambda _, chosen: chosen(stripes)
    user.press("Ctrl+S")
    user.answer("Cancel")
    assert taken.read_text() == "earlier"


def test_moved_media_is_asked_for(user, saved, stripes):
    moved = stripes.rename(stripes.with_name("moved.png"))
    user.open(saved)
    assert "stripes.png" in user.dialog().text()
    user.answer("Find it…")
    user.choose_file(moved)
    assert len(user.objects) == 1
    assert user.workspace.has_unsaved_work
    user.press("Ctrl+S")
    assert Project.load(saved).path == moved


def test_changed_media_is_asked_about(user, saved, stripes):
    Image.fromarray(np.zeros((48, 64, 3), np.uint8)).save(stripes)
    user.open(saved)
    user.answer("Cancel")
    assert not user.editor
    user.open(saved)
    user.answer("Open anyway")
    assert len(user.objects) == 1


def test_a_damaged_project_is_refused_and_left_alone(user, saved):
    saved.write_bytes(damaged := saved.read_bytes()[:-30])
    user.open(saved)
    assert "damaged" in user.notice
    assert saved.read_bytes() == damaged


def test_settings_come_back_with_the_project(new_user, stripes, tmp_path):
    first = new_user()
    first.open(stripes)
    first.editor.segment.segmenter.choices.update(color_radius=9.0)
    first.save(tmp_path / "work.segtrack")
    second = new_user()
    second.open(tmp_path / "work.segtrack")
    assert second.editor.segment.panel.fields["color_radius"].box.value() == 9


def test_a_project_with_a_bad_setting_still_opens(user, saved):
    project = Project.load(saved)
    project.settings["segment"]["color_radius"] = -1
    project.save(saved)
    user.open(saved)
    assert len(user.objects) == 1
    assert "Colour radius must be" in user.notice


def test_importing_masks_is_one_step(user, stripes, tmp_path):
    user.open(stripes)
    Image.fromarray(np.repeat(np.uint8([[1] * 20 + [0] * 20 + [2] * 24]), 48, 0)).save(tmp_path / "labels.png")
    user.menu("File", "Import masks")
    user.choose_file(tmp_path / "labels.png")
    assert [item.states[0].box for item in user.objects] == [(0, 0, 20, 48), (40, 0, 24, 48)]
    assert "2 objects" in user.notice
    user.press("Ctrl+Z")
    assert not user.objects


def test_settings_files(user, stripes, tmp_path):
    user.open(stripes)
    (path := tmp_path / "given.json").write_text(json.dumps({"segment": {"detail": 0.9, "n_regions": 2}}))
    user.menu("File", "Load settings")
    user.choose_file(path)
    assert user.editor.segment.segmenter.current.regions.n_regions == 2
    user.menu("File", "Save settings")
    user.choose_file(tmp_path / "mine.json")
    assert read_settings(tmp_path / "mine.json")[SegmentSettings].n_regions == 2
    path.write_text("{")
    user.menu("File", "Load settings")
    user.choose_file(path)
    assert "given.json" in user.notice
    assert user.workspace.notice.value.is_problem
