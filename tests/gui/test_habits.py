import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PyQt6.QtCore import QMimeData, Qt, QUrl
from PyQt6.QtGui import QAction, QColor, QImage, QPalette
from PyQt6.QtWidgets import QDialog

from segtrack.exporters import FORMATS
from window_driver import pixels_of


@pytest.fixture
def clipboard(qapp):
    yield qapp.clipboard()
    qapp.clipboard().clear()


def test_pasting(user, clipboard, stripes, home):
    user.press("Ctrl+V")
    assert "no picture" in user.notice
    clipboard.setImage(QImage(str(stripes)))
    user.press("Ctrl+V")
    assert user.document.project.path.parent == home / "pasted"
    assert user.document.project.video[0][0, 30].tolist() == [30, 200, 30]
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(stripes))])
    clipboard.setMimeData(data)
    user.press("Ctrl+V")
    assert user.document.project.path == stripes


def test_copying_a_cut_out(user, clipboard, stripes):
    user.open(stripes)
    mask = np.zeros((48, 64), bool)
    mask[5:15, 15:25], mask[5, 15] = True, False
    user.document.project.add_object(mask=mask)
    user.press("Ctrl+C")
    image = clipboard.image()
    assert (image.width(), image.height()) == (10, 10)
    assert [image.pixelColor(x, 0) for x in (0, 1, 9)] == [QColor(0, 0, 0, 0), QColor(200, 30, 30), QColor(30, 200, 30)]


def test_recent_files_and_the_layout_outlive_the_window(new_user, stripes, clip):
    first = new_user()
    first.window.resize(700, 560)
    first.open(stripes)
    first.workspace.open(clip, as_images=True)
    first.settle()
    first.open(stripes)
    height = first.window.height()
    first.window.close()
    second = new_user()
    assert second.window.height() == height
    assert second.window.files.recent.value == [(stripes, False), (clip, True)]
    second.window.files.recent_menu.actions()[1].trigger()
    second.settle()
    assert second.workspace.work.is_folder


def test_damaged_preferences_are_ignored(new_user, home):
    (home / "window.ini").write_text("[General]\nrecent=[1\ntheme=7\ngeometry=zz\nlayout=null\n")
    assert new_user().window.files.recent.value == []


def test_the_chosen_theme_is_shown_and_remembered(new_user, qapp, stripes):
    user, system = new_user(), qapp.palette().window().color()
    user.open(stripes)
    as_system, light, dark = user.window.themes.actions()
    light.trigger()
    assert np.median(pixels_of(user.editor.sidebar)) > 200
    dark.trigger()
    user.settle()
    assert np.median(pixels_of(user.editor.sidebar)) < 60
    qapp.setPalette(QPalette())
    assert np.median(pixels_of(new_user().window)) < 60
    as_system.trigger()
    assert qapp.palette().window().color() == system


@pytest.mark.parametrize("as_images", [False, True])
def test_every_key_is_listed_and_does_one_thing(user, clip, as_images):
    user.workspace.open(clip, as_images=as_images)
    user.settle()
    user.document.selected.set(user.document.project.add_object(box=(8, 16, 12, 12)))
    in_menus = {each for actions in user.window.menus.entries.values() for each in actions}
    for mode in user.editor.modes:
        user.choose_tab(mode)
        live = [
            each
            for each in user.window.findChildren(QAction)
            if each.isEnabled() and (each.parent().isVisible() or each in in_menus)
        ]
        keys = Counter(key.toString() for each in live for key in each.shortcuts())
        assert [key for key, count in keys.items() if count > 1] == []
    user.press("F1")
    text = user.dialog(QDialog).text.toPlainText()
    assert all(each.shortcut().toString() in text for each in live)


@pytest.mark.parametrize("width", [1000, 1250])
def test_export_stays_in_sight_in_a_narrow_window(user, stripes, width):
    user.open(stripes)
    user.window.resize(width, 600)
    user.press("B")
    assert user.window.width() == width
    assert user.editor.tool_bar.widgetForAction(user.editor.export).isVisible()


def test_the_export_dialog_greys_out_what_does_not_suit(user, stripes):
    user.open(stripes)
    user.click(5, 5)
    user.press("Ctrl+E")
    dialog = user.dialog(QDialog)
    rows = {row.text(): row for row in map(dialog.format.item, range(dialog.format.count()))}
    assert set(rows) == {each.title for each in FORMATS.values()}
    assert not rows["MOT"].flags() & Qt.ItemFlag.ItemIsEnabled
    assert "single image" in rows["MOT"].toolTip()
    assert not dialog.options["polygons"].isVisible()
    dialog.format.setCurrentItem(rows["YOLO"])
    assert dialog.options["polygons"].isVisible()
    assert dialog.height() < 680


def test_a_notice_leaves_the_picture_where_it_is(user, stripes):
    user.open(stripes)
    size = user.pane.size()
    user.press("E")
    user.click(5, 5)
    assert "Select the object" in user.notice
    assert user.pane.size() == size


def test_only_a_chosen_export_folder_is_offered_for_the_next_file(user, stripes, tmp_path):
    def offered_after_exporting_to(folder):
        user.open(stripes)
        user.export(folder)
        user.open(other)
        user.press("Ctrl+E")
        offered = user.dialog(QDialog).folder.text()
        user.answer("Cancel")
        return offered

    (tmp_path / "elsewhere").mkdir()
    other = Path(shutil.copy(stripes, tmp_path / "elsewhere"))
    assert offered_after_exporting_to(tmp_path / "segtrack-export") == str(other.with_name("segtrack-export"))
    assert offered_after_exporting_to(tmp_path / "chosen") == str(tmp_path / "chosen")
