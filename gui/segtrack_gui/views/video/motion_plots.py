"""Position, speed and area against time, with the playhead across them."""

from bisect import bisect_left

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from segtrack.charts import Chart
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.playhead import Playhead
from segtrack_gui.models.video.kinematics import Kinematics
from segtrack_gui.views import theme
from segtrack_gui.views.controls import label
from segtrack_gui.views.layouts import row
from segtrack_gui.views.plot import Plot


class MotionPlots(QWidget):
    def __init__(self, kinematics: Kinematics, playhead: Playhead) -> None:
        super().__init__()
        self._measured, self._playhead = kinematics.measured, playhead
        self.charts: list[Value[Chart | None]] = [Value(None) for _ in range(3)]
        self.plots = [Plot(chart) for chart in self.charts]
        self._empty = label("Track an object to see its position, speed and area against time.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self._empty, *((plot, 1) for plot in self.plots), margins=(0, 0, theme.PADDING, 0)))
        for plot in self.plots:
            plot.clicked.connect(self._seek)
            plot.dragged.connect(self._seek)
            plot.setCursor(Qt.CursorShape.PointingHandCursor)
        follow(self._show_charts, self._measured)
        follow(self._show_time, self._measured, playhead.index)

    def _show_charts(self) -> None:
        charts = self._measured.value.charts if self._measured.value else []
        self._empty.setHidden(bool(charts))
        for number, (chart, plot) in enumerate(zip(self.charts, self.plots, strict=True)):
            chart.set(charts[number] if charts else None)
            plot.setHidden(not charts)

    def _show_time(self) -> None:
        if measured := self._measured.value:
            for plot in self.plots:
                plot.rule_at(measured.times[self._playhead.index.value])

    def _seek(self, seconds: float) -> None:
        if measured := self._measured.value:
            times = measured.times
            nearest = bisect_left(range(len(times) - 1), seconds, key=lambda at: (times[at] + times[at + 1]) / 2)
            self._playhead.seek(nearest)
