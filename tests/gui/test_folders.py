import json

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog

from segtrack import Project

NAMES = ["a.jpg", "a.png", "b2.png", "b10.png"]


@pytest.fixture
def photos(tmp_path):
    """Of different sizes."""
    (folder := tmp_path / "Größe 图").mkdir()
    for number, name in enumerate(NAMES):
        Image.fromarray(np.full((40, 50 + 10 * number, 3), 60 * number, np.uint8)).save(folder / name)
    return folder


@pytest.fixture
def labeled(user, photos):
    """A cat in the first image, and a dog and a cat in the second, which is on the screen."""
    user.workspace.open(photos, as_images=True)
    user.settle()
    user.document.project.add_object(box=(5, 10, 10, 20), category="cat")
    user.press("Right")
    for category in ("dog", "cat"):
        user.document.project.add_object(box=(15, 10, 30, 20), category=category)
    return photos


def shown(user):
    return user.document.project.path.name, [item.category for item in user.objects]


def test_each_image_keeps_its_objects_and_its_history(user, labeled):
    user.press("R")
    tool = type(user.editor.mode.value.tool.value)
    user.press("End")
    assert shown(user) == ("b10.png", [])
    assert type(user.editor.mode.value.tool.value) is tool
    assert user.window.folder_bar.progress.text().endswith(" 2 with objects")
    for _ in range(2):
        user.press("Left", settle=False)
    user.settle()
    assert shown(user) == ("a.png", ["dog", "cat"])
    assert len(user.document.playhead.scene.value.shapes) == 2
    user.press("Ctrl+Z")
    assert shown(user) == ("a.png", ["dog"])
    user.press("PgUp")
    assert shown(user) == ("a.jpg", ["cat"])


def test_a_click_just_before_stepping_on_is_kept(user, labeled):
    user.press("Right", settle=False)
    user.wait(lambda: user.editor and shown(user)[0] == "b2.png")
    user.click(5, 5, settle=False)
    user.press("Right")
    user.press("Left")
    assert len(user.objects) == 1


def test_a_saved_folder_opens_with_its_objects(user, labeled):
    user.press("End")
    user.press("Ctrl+W")
    user.answer("Save")
    assert not user.editor
    assert len(Project.load(labeled / "segtrack-projects" / "a.png.segtrack").objects) == 2
    user.drop(labeled)
    assert shown(user) == ("a.jpg", ["cat"])
    assert not user.workspace.has_unsaved_work
    user.document.project.remove_object(user.objects[0])
    user.press("Ctrl+S")
    assert not Project.load(labeled / "segtrack-projects" / "a.jpg.segtrack").objects


def test_the_classes_keep_their_numbers_in_the_next_session(user, new_user, labeled):
    user.press("Ctrl+S")
    later = new_user()
    later.drop(labeled)
    later.document.selected.set(later.objects[0])
    later.press("2")
    assert shown(later) == ("a.jpg", ["dog"])


def test_saving_elsewhere_takes_the_unvisited_images_along_and_survives_a_move(user, labeled, tmp_path):
    user.press("Ctrl+S")
    user.drop(labeled)
    user.workspace.ask.where_to_save = lambda _, chosen: chosen(tmp_path / "elsewhere")
    user.press("Ctrl+Shift+S")
    user.press("Ctrl+W")
    moved = labeled.rename(tmp_path / "moved")
    user.workspace.ask.missing_media = lambda error, is_folder, found, declined: is_folder and found(moved)
    user.drop(tmp_path / "elsewhere")
    user.press("Right")
    assert shown(user) == ("a.png", ["dog", "cat"])


def test_yolo_export_is_one_data_set_even_of_images_not_visited(user, labeled, tmp_path):
    user.press("Ctrl+S")
    user.drop(labeled)
    user.export(tmp_path / "out", "YOLO")
    data = tmp_path / "out" / "yolo"
    assert 'names: ["cat", "dog"]' in (data / "data.yaml").read_text()
    rows = {path.name: np.loadtxt(path, ndmin=2) for path in data.glob("labels/*")}
    assert set(rows) == {"a.jpg.txt", "a.png.txt"}
    assert rows["a.jpg.txt"] == pytest.approx(np.array([[0, 0.2, 0.5, 0.2, 0.5]]), abs=1e-3)
    assert rows["a.png.txt"][:, 0].tolist() == [1, 0]
    assert len(list(data.glob("images/*"))) == 2
    user.export(tmp_path / "out", "YOLO")
    user.answer("Replace")
    assert not user.workspace.notice.value.is_problem


def test_images_without_objects_can_be_exported_too(user, labeled, tmp_path):
    user.press("Ctrl+E")
    dialog = user.dialog(QDialog)
    user.choose(dialog.content, "Every image in the folder, even without objects (4)")
    dialog.format.setCurrentItem(dialog.format.findItems("COCO", Qt.MatchFlag.MatchExactly)[0])
    user.type_into(dialog.folder, str(tmp_path / "out"))
    user.answer("Export")
    whole = json.loads((tmp_path / "out" / "coco" / "annotations.json").read_text())
    assert (len(whole["images"]), len(whole["annotations"])) == (4, 3)


def test_an_export_never_replaces_another_image_of_the_folder(user, photos):
    Image.new("RGB", (9, 9)).save(other := photos / "b2.labels.png")
    before = other.read_bytes()
    user.workspace.open(photos, as_images=True)
    user.settle()
    user.workspace.go_to([sheet.media.name for sheet in user.workspace.work.sheets].index("b2.png"))
    user.settle()
    user.document.project.add_object(box=(1, 1, 5, 5))
    user.press("Ctrl+E")
    user.dialog(QDialog).folder.setText(str(photos))
    user.answer("Export")
    assert "would replace an input" in user.notice
    assert other.read_bytes() == before


def test_a_damaged_image_is_named_and_passed_over(user, labeled):
    (labeled / "b2.png").write_text("not a picture")
    user.press("Right")
    assert shown(user) == ("b10.png", [])
    assert "b2.png" in user.notice


def test_an_image_that_changed_since_it_was_saved_is_asked_about(user, labeled):
    user.press("Ctrl+S")
    user.drop(labeled)
    Image.new("RGB", (60, 40), "red").save(labeled / "a.png")
    user.press("Right")
    user.answer("Open anyway")
    assert shown(user) == ("a.png", ["dog", "cat"])


def test_the_view_and_the_table_stay_for_the_next_image(user, clip):
    user.workspace.open(clip, as_images=True)
    user.settle()
    user.choose(user.editor.segment.views, "Borders")
    user.press("M")
    user.press("Right")
    assert user.editor.segment.views.currentText() == "Borders"
    assert user.editor.segment.table.isVisible()
    assert user.editor.segment.table.rows.rowCount() == 2
