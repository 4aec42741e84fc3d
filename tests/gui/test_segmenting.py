import threading

import numpy as np
import pytest
from PIL import Image
from PyQt6 import sip
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QDialog, QLabel

from segtrack.settings import SegmentSettings
from segtrack_gui.models.labeling import segmenter
from window_driver import LEFT, RIGHT, SHIFT, pixels_of

RED, GREEN, BLUE = range(20), range(20, 40), range(40, 64)


def columns(item):
    return set(np.flatnonzero(item.states[0].mask.all(axis=0)))


@pytest.fixture
def slow_segment(monkeypatch, gate):
    """Holds segmentations at the gate, and lists the settings and the thread of each."""
    calls, segment = [], segmenter.segment

    def held(image, **keywords):
        calls.append((keywords["color_radius"], threading.current_thread()))
        gate.hold()
        return segment(image, **keywords)

    monkeypatch.setattr(segmenter, "segment", held)
    return calls


def selects(user, *prompt, **more):
    """Whether the first object has the mask that the library gives for this prompt."""
    expected = user.editor.segment.segmenter.current.regions.select(*prompt, **more)
    return np.array_equal(user.objects[0].states[0].mask, expected)


def test_clicks_add_and_remove(user, stripes):
    user.open(stripes)
    user.click(5, 5)
    user.click(50, 5, pane=user.editor.panes.result)
    assert selects(user, [(5, 5), (50, 5)])
    user.click(10, 30, RIGHT)
    user.click(60, 9, keys=Qt.KeyboardModifier.AltModifier)
    assert selects(user, [(5, 5), (50, 5)], [(10, 30), (60, 9)])
    user.click(5, 5, RIGHT)
    assert selects(user, [(50, 5)], [(5, 5), (10, 30), (60, 9)])
    user.click(50, 5, RIGHT)
    assert not user.objects


def test_shift_clicks_take_exactly_the_region_and_the_last_takes_the_object(user, stripes):
    user.open(stripes)
    user.click(5, 5, keys=SHIFT)
    user.click(50, 5, keys=SHIFT)
    assert columns(user.objects[0]) == {*RED, *BLUE}
    user.click(60, 40, RIGHT, SHIFT)
    assert columns(user.objects[0]) == {*RED}
    user.click(1, 1, RIGHT, SHIFT)
    assert not user.objects


def test_a_scribble_marks_all_that_it_crosses(user, stripes):
    user.open(stripes)
    user.drag((5, 20.5), (55, 20.5))
    assert user.objects[0].states[0].mask[20, 5:55].all()
    user.drag((58, 20.5), (23, 20.5), RIGHT)
    mask = user.objects[0].states[0].mask
    assert mask[20, 5:20].all()
    assert not mask[20, 24:58].any()


def test_a_click_corrects_a_mask_that_came_from_elsewhere(user, stripes):
    user.open(stripes)
    given = np.zeros((48, 64), bool)
    given[:, GREEN] = True
    user.document.selected.set(user.document.project.add_object(mask=given))
    user.click(50, 5)
    assert selects(user, [(50, 5)], start=given)
    assert columns(user.objects[0]) >= {*GREEN}


def test_the_detail_and_the_count_cut_the_tree_without_segmenting_again(user, stripes, gate, slow_segment):
    gate.opened.set()
    user.open(stripes)
    mode = user.editor.segment
    detail, count = mode.panel.fields["detail"], mode.panel.fields["n_regions"].control
    assert count.value() == 3
    user.type_into(count, "2")
    user.press("Return")
    assert mode.summary.text() == "2 regions"
    assert mode.segmenter.current.regions.at(detail.box.value()).n_regions >= 2
    assert detail.box.value() < 0.5
    QTest.mouseClick(detail.slider, LEFT, pos=QPoint(1, detail.slider.height() // 2))
    user.settle()
    assert (mode.summary.text(), count.value()) == ("1 region", 1)
    assert len(slow_segment) == 1


def test_hovering_outlines_the_region_at_the_present_detail(user, stripes):
    user.open(stripes)
    mode, before = user.editor.segment, pixels_of(user.pane)
    user.hover(30, 5)
    assert [each.box for each in mode.highlights()] == [(20, 0, 20, 48)]
    assert (pixels_of(user.pane) != before)[user.at(30, 30).y(), user.at(30, 30).x()].any()
    mode.segmenter.choices.update(detail=0)
    user.settle()
    assert [each.box for each in mode.highlights()] == [(0, 0, 64, 48)]
    user.press("R")
    assert not mode.highlights()


def test_a_large_image_shows_a_preview_first(user, stripes, tmp_path, gate, slow_segment):
    Image.open(stripes).resize((1600, 1000), Image.Resampling.NEAREST).save(tmp_path / "large.png")
    user.workspace.open(tmp_path / "large.png")
    user.wait(lambda: gate.reached.is_set() and user.editor.segment.scene.value)
    mode = user.editor.segment
    assert mode.scene.value.picture.size[0] < 1600
    assert mode.summary.text().startswith("Preview")
    assert mode.panel.fields["n_regions"].control.value() >= 3
    user.click(100, 100, keys=SHIFT, settle=False)
    gate.opened.set()
    user.settle()
    assert mode.scene.value.picture.size == (1600, 1000)
    assert columns(user.objects[0]) == set(range(500))


def test_objects_are_made_selected_and_deleted(user, stripes):
    user.open(stripes)
    user.click(5, 5, keys=SHIFT)
    user.press("N")
    user.click(30, 5, keys=SHIFT)
    rows = user.editor.objects.rows
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(rows.item(0)).center())
    user.click(50, 5, keys=SHIFT)
    assert [columns(item) for item in user.objects] == [{*RED, *BLUE}, {*GREEN}]
    user.press("Del")
    assert [columns(item) for item in user.objects] == [{*GREEN}]
    assert rows.count() == 1


def test_a_box_selects_regions(user, stripes):
    user.open(stripes)
    user.press("R")
    user.drag((18, 0), (43, 48))
    assert selects(user, box=(18, 0, 25, 48))


def test_a_mask_is_tinted_where_it_is_and_nowhere_else(user, stripes):
    user.open(stripes)
    before = pixels_of(user.pane)
    user.click(30, 5)
    changed = (pixels_of(user.pane) != before).any(axis=2)
    assert [changed[user.at(x, 30).y(), user.at(x, 30).x()] for x in (19, 21, 39, 41)] == [False, True, True, False]


def test_clicks_wait_for_the_segmentation(user, stripes, gate, slow_segment):
    user.workspace.open(stripes)
    user.wait(gate.reached.is_set)
    user.click(5, 5, keys=SHIFT, settle=False)
    user.click(30, 5, keys=SHIFT, settle=False)
    user.press("N", settle=False)
    user.click(50, 5, keys=SHIFT, settle=False)
    gate.opened.set()
    user.settle()
    assert [columns(item) for item in user.objects] == [{*RED, *GREEN}, {*BLUE}]


def test_the_newest_settings_win_off_the_ui_thread(user, stripes, gate, slow_segment):
    user.workspace.open(stripes)
    user.wait(gate.reached.is_set)
    user.trigger(user.editor.segment.panel.more, settle=False)
    box = user.editor.segment.panel.fields["color_radius"].control
    for text in ("11", "12", "13"):
        user.type_into(box, text)
        user.press("Return", settle=False)
    gate.opened.set()
    user.settle()
    assert [radius for radius, _ in slow_segment][1:] == [13]
    assert threading.main_thread() not in [thread for _, thread in slow_segment]
    assert user.editor.segment.segmenter.current.regions.settings.color_radius == 13


def test_the_status_bar_stops_a_segmentation_and_a_click_restarts_it(user, stripes, gate, slow_segment):
    user.workspace.open(stripes)
    user.wait(lambda: gate.reached.is_set() and user.window.status.progress.isVisible())
    QTest.mouseClick(user.window.status.stop, LEFT)
    gate.opened.set()
    user.settle()
    assert user.editor.segment.scene.value is None
    assert not user.window.status.progress.isVisible()
    user.click(5, 5)
    assert selects(user, [(5, 5)])


def test_a_segmentation_that_outlives_its_file_is_never_heard_from(user, stripes, clip, gate, slow_segment):
    user.workspace.open(stripes)
    user.wait(gate.reached.is_set)
    first = user.editor
    user.click(5, 5, settle=False)
    user.workspace.open(clip)
    user.wait(lambda: sip.isdeleted(first))
    gate.opened.set()
    user.settle()
    assert (user.objects, user.notice, user.editor.segment.scene.value) == ([], None, None)


def test_the_form_offers_every_setting_and_keeps_it_in_range(user, stripes):
    user.open(stripes)
    mode = user.editor.segment
    fields = mode.panel.fields
    assert set(fields) == set(SegmentSettings.model_fields)
    assert all(field.toolTip() for field in fields.values())
    assert {name for name, field in fields.items() if field.isVisible()} == {"detail", "n_regions"}
    user.trigger(mode.panel.more)
    assert all(field.isVisible() for field in fields.values())
    user.type_into(fields["spatial_radius"].box, "0")
    user.press("Return")
    assert mode.segmenter.current.settings["spatial_radius"] == 1
    slider = fields["spatial_radius"].slider
    QTest.mouseClick(slider, LEFT, pos=slider.rect().center())
    assert mode.segmenter.choices.values["spatial_radius"] > 1
    fields["spatial_radius"].none.setFocus()
    user.press("Space")
    assert mode.segmenter.current.settings["spatial_radius"] is None
    mode.panel.reset.trigger()
    user.settle()
    assert mode.segmenter.current.regions.settings == SegmentSettings()
    assert fields["spatial_radius"].box.value() == SegmentSettings().spatial_radius


def test_the_second_pane_shows_the_chosen_view(user, stripes):
    user.open(stripes)
    mode = user.editor.segment
    for _ in range(mode.views.count()):
        expected = mode.segmenter.current.regions.render(mode.views.currentData())
        point = user.at(30.5, 30.5)
        assert (pixels_of(user.editor.panes.result)[point.y(), point.x()] == expected[30, 30]).all()
        QTest.keyClick(mode.views, Qt.Key.Key_Down)
        user.settle()


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "../a", "a & b"])
def test_names_stay_text(user, stripes, name):
    user.open(stripes)
    user.click(5, 5)
    user.press("F2")
    user.type_into(user.window.focusWidget(), name)
    user.press("Return")
    assert user.objects[0].name == user.editor.objects.rows.item(0).text() == name
    showing = [label for label in user.window.findChildren(QLabel) if name in label.text()]
    assert showing
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)


def test_an_empty_name_is_refused(user, stripes):
    user.open(stripes)
    user.click(5, 5)
    user.press("F2")
    user.type_into(user.window.focusWidget(), " ")
    user.press("Return")
    assert user.notice == "An object needs a name."
    assert user.editor.objects.rows.item(0).text() == user.objects[0].name == "object 1"


def test_export_writes_the_mask_and_asks_before_replacing(user, stripes, tmp_path):
    def exported():
        return set(np.flatnonzero(np.array(Image.open(tmp_path / "out" / "stripes.labels.png")).all(axis=0)))

    user.open(stripes)
    user.click(30, 5)
    user.export(tmp_path / "out")
    assert exported() == {*GREEN}
    assert str(tmp_path / "out") in user.notice
    user.click(5, 5, keys=SHIFT)
    user.export(tmp_path / "out")
    user.answer("Cancel")
    assert exported() == {*GREEN}
    assert user.workspace.has_unsaved_work
    user.export(tmp_path / "out")
    user.answer("Replace")
    assert exported() == {*RED, *GREEN}


def test_without_objects_every_region_is_exported(user, stripes, tmp_path):
    user.open(stripes)
    user.export(tmp_path / "out")
    assert set(np.unique(Image.open(tmp_path / "out" / "stripes.labels.png"))) == {1, 2, 3}
    assert not user.objects


def test_a_failed_export_says_why_and_keeps_the_work(user, stripes):
    user.open(stripes)
    user.click(5, 5)
    user.export(stripes / "out")
    assert "stripes.png" in user.notice
    assert user.workspace.notice.value.is_problem
    assert user.workspace.has_unsaved_work
    assert not user.dialog(QDialog)
