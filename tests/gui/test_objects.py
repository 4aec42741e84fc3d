import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QColorDialog

import segtrack
from segtrack_gui.views.labeling.object_rows import Part, part_areas
from window_driver import LEFT, NO_KEYS, SHIFT, contents, pixels_of

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def three(user, stripes):
    """One object for each stripe, with the last selected."""
    user.open(stripes)
    for x in (5, 30, 50):
        user.press("N")
        user.click(x, 5, keys=SHIFT)
    user.press("V")
    return user.objects[:]


def click_row(user, row, part=Part.TEXT, keys=NO_KEYS):
    rows = user.editor.objects.rows
    QTest.mouseClick(rows.viewport(), LEFT, keys, part_areas(rows.visualItemRect(rows.item(row)))[part].center())
    user.settle()


def type_class(user, text):
    user.press("C")
    QTest.keyClicks(user.window.focusWidget(), text)
    QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    assert user.pane.hasFocus()


def listed(user):
    rows = user.editor.objects.rows
    return [rows.item(row).text() for row in range(rows.count())]


def shown(user, x, y):
    return tuple(pixels_of(user.pane)[user.at(x, y).y(), user.at(x, y).x()])


def test_a_class_is_typed_once_and_then_has_a_number(user, three):
    type_class(user, "carrot")
    click_row(user, 1)
    type_class(user, "car")
    click_row(user, 0)
    user.press("1")
    assert [item.category for item in three] == ["carrot", "car", "carrot"]
    assert listed(user) == ["carrot 1", "car 2", "carrot 3"]
    user.press("Ctrl+Z")
    assert (three[0].name, three[0].category) == ("object 1", "object")
    assert user.editor.objects.category.currentText() == "object"


def test_escape_drops_a_half_typed_class(user, three):
    user.press("C")
    QTest.keyClicks(user.window.focusWidget(), "ca")
    QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Escape)
    assert user.pane.hasFocus()
    assert three[2].category == user.editor.objects.category.currentText() == "object"


def test_a_name_of_ones_own_outlasts_a_change_of_class(user, three):
    user.press("F2")
    user.type_into(user.window.focusWidget(), "Rex")
    user.press("Return")
    type_class(user, "dog")
    assert (three[2].name, three[2].category) == ("Rex", "dog")


def test_classes_carry_over_to_new_objects_and_files_but_slips_do_not(user, three, clip):
    type_class(user, "cta")
    type_class(user, "cat")
    user.press("N")
    type_class(user, "dog")
    user.press("B")
    user.click(30, 30)
    assert [item.category for item in user.objects[2:]] == ["cat", "dog"]
    user.workspace.close_document()
    user.open(clip)
    user.drag((8, 16), (20, 28))
    box = user.editor.objects.category
    assert user.objects[0].name == "dog 1"
    assert [box.itemText(place) for place in range(box.count())] == ["cat", "dog"]


def test_the_swatch_changes_the_color_in_the_picture(user, three):
    click_row(user, 0, Part.COLOR)
    dialog = user.dialog(QColorDialog)
    dialog.setCurrentColor(QColor(1, 2, 3))
    user.answer("OK")
    QTest.keyClick(user.editor.panes.opacity, Qt.Key.Key_End)
    assert three[0].color == shown(user, 10, 30) == (1, 2, 3)
    assert user.document.selected.value is three[2]


def test_a_hidden_object_is_neither_drawn_nor_clicked_nor_edited(user, three):
    user.press("H")
    assert shown(user, 50, 30) == (30, 30, 200)
    before = contents(user.document.project)
    user.press("G")
    assert "hidden" in user.notice
    assert contents(user.document.project) == before
    user.click(50, 30)
    assert user.document.selected.value is None
    click_row(user, 2, Part.EYE)
    assert shown(user, 50, 30) != (30, 30, 200)
    user.press("H")
    assert all(item.hidden for item in three)


def test_a_locked_object_keeps_everything(user, three):
    click_row(user, 2, Part.LOCK)
    before = contents(user.document.project)
    for tool in "WBE":
        user.press(tool)
        user.click(40, 30)
        assert "locked" in user.notice
        user.press("Esc")
    click_row(user, 0, keys=CTRL)
    for key in ("G", "Ctrl+G", "Del"):
        user.press(key)
        assert "locked" in user.notice
        user.press("Esc")
    assert contents(user.document.project) == before
    click_row(user, 2)
    user.press("L")
    user.press("Del")
    assert user.objects == three[:2]


def test_merging_keeps_the_first_chosen(user, three):
    before = contents(user.document.project)
    assert not user.editor.objects.merge.isEnabled()
    click_row(user, 0, keys=CTRL)
    user.trigger(user.editor.objects.merge)
    assert user.objects == three[1:]
    assert three[2].states[0].mask.all(axis=0).tolist() == [True] * 20 + [False] * 20 + [True] * 24
    user.press("Ctrl+Z")
    assert contents(user.document.project) == before
    assert listed(user) == ["object 1", "object 2", "object 3"]


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("F", segtrack.fill_holes),
        ("Shift+F", segtrack.remove_specks),
        ("G", segtrack.grow_mask),
        ("Shift+G", segtrack.shrink_mask),
    ],
)
def test_tidying(user, stripes, key, change):
    user.open(stripes)
    ragged = np.zeros((48, 64), bool)
    ragged[10:30, 10:30], ragged[20, 20], ragged[40, 50] = True, False, True
    user.document.selected.set(user.document.project.add_object(mask=ragged))
    user.press(key)
    assert user.objects[0].states[0].packed_mask == change(ragged)
    assert not np.array_equal(user.objects[0].states[0].mask, ragged)


def test_shrinking_never_takes_the_whole_object(user, stripes):
    user.open(stripes)
    user.document.selected.set(user.document.project.add_object(mask=np.eye(48, 64)))
    user.press("Shift+G")
    assert user.objects[0].states[0].packed_mask.area == 48
    assert "nothing was changed" in user.notice


def test_thousands_of_objects_are_all_drawn_and_can_be_found_and_deleted(user, tmp_path):
    Image.new("RGB", (200, 160)).save(tmp_path / "black.png")
    user.open(tmp_path / "black.png")
    user.document.project.add_regions(np.arange(2000).reshape(40, 50).repeat(4, 0).repeat(4, 1))
    user.press("V")
    user.wait(lambda: user.pane.grab() and user.pane.layer.complete)
    assert any(shown(user, 2, 2))
    assert any(shown(user, 198, 158))
    user.click(198, 158)
    rows = user.editor.objects.rows
    assert rows.currentItem().text() == "region 2000"
    assert rows.viewport().rect().intersects(rows.visualItemRect(rows.currentItem()))
    rows.setFocus()
    for key in ("Ctrl+A", "Del"):
        user.press(key)
    assert user.objects == listed(user) == []
    user.press("Ctrl+Z")
    assert listed(user) == [f"region {id}" for id in range(1, 2001)]
