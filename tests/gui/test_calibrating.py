import csv

import numpy as np
import pytest
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.states import State
from segtrack_gui.models.marks import Line
from segtrack_gui.modes.measure import MeasureMode
from window_driver import LEFT


def measure_mode(user):
    return next(mode for mode in user.editor.modes if isinstance(mode, MeasureMode))


def type_number(user, text):
    QTest.keyClicks(QApplication.focusWidget(), text)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    user.settle()


@pytest.fixture
def measure(user, clip):
    """The square's true masks, and a ruler that makes a pixel 5 cm."""
    user.open(clip)
    masks = [PackedMask.pack(np.ones((12, 12), bool), (48, 64), (8 + 2 * index, 16)) for index in range(12)]
    states = {index: State(mask.box, mask) for index, mask in enumerate(masks)}
    user.document.selected.set(user.document.project.add_objects([("square", "object", states)])[0])
    user.press("U")
    user.drag((10, 40), (60, 40))
    type_number(user, "2,5")
    return measure_mode(user)


def test_the_panel_the_plots_and_the_csv_agree(user, measure, tmp_path):
    user.press("X")
    user.click(4, 42)
    measure.panel.rate.setFocus()
    measure.panel.rate.selectAll()
    type_number(user, "240")
    user.export(tmp_path / "out")
    rows = list(csv.DictReader(next((tmp_path / "out").iterdir()).read_text("utf-8-sig").splitlines()))
    figures = [float(rows[0][name]) for name in ("position_x", "position_y", "speed", "area")]
    assert figures == pytest.approx([0.475, 1.025, 24, 0.36], rel=0.02)
    assert (rows[0]["speed_unit"], float(rows[6]["time"])) == ("m/s", 0.025)
    assert measure.panel.figures["Speed"].text() == f"{figures[2]:.4g} m/s"
    (plotted,) = measure.plots.charts[1].value.curves[0].pieces
    assert plotted == pytest.approx(np.array([(row["time"], row["speed"]) for row in rows], float), abs=1e-4)


def test_a_click_on_a_plot_moves_the_playhead_and_the_trail(user, measure):
    plot, chart = measure.plots.plots[1], measure.plots.charts[1].value
    QTest.mouseClick(plot, LEFT, pos=plot.placement(chart).map(QPointF(*chart.curves[0].pieces[0][7])).toPoint())
    user.settle()
    trail = next(mark for mark in measure.marks() if isinstance(mark, Line))
    assert (user.frame, trail.points) == (7, [[14 + 2 * index, 22] for index in range(8)])


def test_an_end_of_the_ruler_can_be_moved_and_that_can_be_undone(user, measure):
    project = user.document.project
    user.drag((60, 40), (35, 40))
    assert project.calibration.scale == pytest.approx(0.1, rel=0.02)
    user.press("Esc")
    user.press("Ctrl+Z")
    assert project.calibration.scale == pytest.approx(0.05, rel=0.02)
    user.trigger(measure.panel.no_ruler)
    assert measure.panel.figures["Area"].text() == "144 px²"


def test_an_image_is_measured_without_plots(user, stripes):
    user.open(stripes)
    user.document.selected.set(user.document.project.add_object(box=Box(0, 0, 20, 48)))
    user.choose_tab(measure := measure_mode(user))
    assert [label.text() for label in measure.panel.figures.values()] == ["10 px", "24 px", *"\N{EN DASH}" * 2]
    assert measure.drawer.value is None
