import csv

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QDialog

from window_driver import LEFT, SHIFT


@pytest.fixture
def table(user, tmp_path):
    """Of a 16-bit picture whose three columns are 10, 30 and 24 pixels wide."""
    row = np.repeat(np.array([1000, 30000, 60000], np.uint16), [10, 30, 24])
    Image.fromarray(np.tile(row, (48, 1))).save(tmp_path / "deep.png")
    user.open(tmp_path / "deep.png")
    user.press("M")
    return user.editor.segment.table


def column(table, index):
    return [table.rows.index(row, index).data() for row in range(table.rows.rowCount())]


def click_heading(table, index):
    header = table.view.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(index) + 15, 8))


def click_row(user, table, row):
    QTest.mouseClick(table.view.viewport(), LEFT, pos=table.view.visualRect(table.rows.index(row, 1)).center())
    user.settle()


def test_rows_sort_by_number_and_hold_the_files_own_values(table):
    click_heading(table, 1)
    assert column(table, 1) == ["480", "1,152", "1,440"]
    click_heading(table, 1)
    assert column(table, 9) == ["30,000.0", "60,000.0", "1,000.0"]


def test_the_table_and_the_picture_are_linked_both_ways(user, table):
    click_heading(table, 1)
    click_row(user, table, 1)
    assert user.editor.segment.tabulator.highlight.value.box == (40, 0, 24, 48)
    click_heading(table, 1)
    click_heading(table, 9)
    assert table.view.selectedIndexes()[1].data() == "1,152"
    user.hover(20, 5)
    tinted = [table.rows.index(row, 0).data(Qt.ItemDataRole.BackgroundRole) is not None for row in range(3)]
    assert tinted == [False, True, False]


def test_the_table_follows_the_detail(user, table):
    user.editor.segment.segmenter.choices.update(detail=0)
    user.settle()
    assert column(table, 1) == ["3,072"]


def test_objects_are_measured_selected_and_saved_with_their_names_as_text(user, table, tmp_path):
    user.choose(table.subjects, "Objects")
    assert not table.save.isEnabled()
    user.click(5, 5, keys=SHIFT)
    user.press("N")
    user.click(50, 5, keys=SHIFT)
    user.document.project.rename(user.objects[0], "=1+1")
    user.settle()
    assert table.view.selectedIndexes()[0].data() == "object 2"
    click_row(user, table, 0)
    assert user.document.selected.value is user.objects[0]
    user.trigger(table.save)
    user.type_into(user.dialog(QDialog).folder, str(tmp_path / "out"))
    user.answer("Export")
    rows = csv.DictReader((tmp_path / "out" / "deep.object-measurements.csv").read_text("utf-8-sig").splitlines())
    saved = [(row["object"], row["area"], row["mean"]) for row in rows]
    assert saved == [("'=1+1", "480", "1000"), ("object 2", "1152", "60000")]
    assert user.workspace.has_unsaved_work
