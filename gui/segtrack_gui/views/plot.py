"""Draws a chart."""

from typing import Any

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF, QTransform
from PyQt6.QtWidgets import QWidget

from segtrack.charts import Chart, Curve
from segtrack_gui.models.events import Value
from segtrack_gui.views import theme

TITLE_HEIGHT = 30
TICK_WIDTH = 40
RIMMED_SIZE = 8
"""Dots from this size up get a rim, which sets them off from smaller ones of the same colour."""
CURVE_DARKNESS = 125
"""Per cent. Objects' colours are made to show on pictures, and some are too pale for a white plot."""
MOST_WIDE_POINTS = 400
Align = Qt.AlignmentFlag


class Plot(QWidget):
    clicked = pyqtSignal(float)
    """With the x value under the pointer."""
    dragged = pyqtSignal(float)

    def __init__(self, chart: Value[Chart | None]) -> None:
        super().__init__()
        self._chart = chart
        self._rule: float | None = None
        self._drawing: QPixmap | None = None
        self._drawn_for: object = None
        self.setMinimumSize(150, 110)
        chart.subscribe(self.update)

    def rule_at(self, x: float) -> None:
        """Move an upright line to this x value, without drawing the chart again."""
        self._rule = x
        self.update()

    def placement(self, chart: Chart) -> QTransform:
        """From the chart's values to the widget's pixels."""
        area = self._area(chart)
        across, up = area.width() / (chart.x.high - chart.x.low), area.height() / (chart.y.high - chart.y.low)
        return QTransform(across, 0, 0, -up, area.left() - chart.x.low * across, area.bottom() + chart.y.low * up)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (chart := self._chart.value) and self._area(chart).contains(event.position()):
            self.clicked.emit(self._x_value(chart, event))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and event.buttons() and (chart := self._chart.value):
            self.dragged.emit(self._x_value(chart, event))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        chart, ratio = self._chart.value, self.devicePixelRatioF()
        if chart is None:
            return
        if not self._drawing or self._drawn_for != (chart, self.size(), ratio, theme.shade(0)):
            self._drawn_for = chart, self.size(), ratio, theme.shade(0)
            self._drawing = QPixmap(self.size() * ratio)
            self._drawing.setDevicePixelRatio(ratio)
            self._drawing.fill(theme.shade(0))
            self._draw(self._drawing, chart)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._drawing)
            if self._rule is not None:
                area, x = self._area(chart), self.placement(chart).map(QPointF(self._rule, 0)).x()
                painter.fillRect(QRectF(round(x), area.top(), 1, area.height()) & area, theme.shade(0.85))

    def _x_value(self, chart: Chart, event: QMouseEvent) -> float:
        place = self.placement(chart)
        return (event.position().x() - place.dx()) / place.m11()

    def _draw(self, drawing: QPixmap, chart: Chart) -> None:
        area, place = self._area(chart), self.placement(chart)
        with QPainter(drawing) as painter:
            painter.setFont(self.font())
            # Against grey, both white and black dots show.
            painter.fillRect(area, theme.shade(0.14) if chart.dots else self.palette().base())
            self._draw_axes(painter, chart, area, place)
            painter.setClipRect(area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.accent(), 1.5))
            for line in chart.lines:
                painter.drawPolyline(place.map(_polygon(line)))
            # Qt takes far longer over jagged lines once they are wider than a pixel.
            is_sparse = sum(len(piece) for curve in chart.curves for piece in curve.pieces) <= MOST_WIDE_POINTS
            for curve in chart.curves:
                _draw_curve(painter, curve, place, 1.5 if is_sparse else 0)
            for dots in chart.dots:
                points = place.map(_polygon(dots.points))
                rims = (
                    [(QColor("black"), dots.size + 4), (QColor("white"), dots.size + 2.5)]
                    if dots.size >= RIMMED_SIZE
                    else []
                )
                for color, size in (*rims, (QColor(dots.color), dots.size)):
                    painter.setPen(QPen(color, size, cap=Qt.PenCapStyle.RoundCap))
                    painter.drawPoints(points)
            if chart.level is not None:
                height = place.map(QPointF(0, chart.level)).y()
                painter.setPen(QPen(theme.shade(0.7), 1, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(area.left(), height), QPointF(area.right(), height))
            if chart.mark:
                painter.setPen(QPen(theme.shade(0.9), 2))
                painter.drawEllipse(place.map(QPointF(*chart.mark)), 4.5, 4.5)

    def _area(self, chart: Chart) -> QRectF:
        line = self.fontMetrics().height()
        left = TICK_WIDTH + line if chart.y.label or chart.y.ticks else 0
        below = 2 * line * bool(chart.x.label)
        return QRectF(self.rect()).adjusted(left, TITLE_HEIGHT, -1, -1 - below)

    def _draw_axes(self, painter: QPainter, chart: Chart, area: QRectF, place: QTransform) -> None:
        line = self.fontMetrics().height()
        painter.setPen(theme.shade(0.16))
        painter.drawRect(area)
        painter.setPen(theme.shade(0.66))
        title = self.fontMetrics().elidedText(chart.title, Qt.TextElideMode.ElideRight, round(area.width()))
        painter.drawText(QRectF(area.left(), 0, area.width(), TITLE_HEIGHT), Align.AlignVCenter, title)
        for tick in chart.x.ticks:
            x = place.map(QPointF(tick, 0)).x()
            painter.drawText(QRectF(x - 30, area.bottom() + 1, 60, line), Align.AlignCenter, _short(tick))
        for tick in chart.y.ticks:
            y = place.map(QPointF(0, tick)).y()
            painter.drawText(QRectF(0, y - line / 2, area.left() - 4, line), Align.AlignRight, _short(tick))
        painter.drawText(
            QRectF(area.left(), area.bottom() + line, area.width(), line), Align.AlignCenter, chart.x.label
        )
        painter.rotate(-90)
        painter.drawText(QRectF(-area.center().y() - 100, 0, 200, line), Align.AlignCenter, chart.y.label)
        painter.resetTransform()


def _draw_curve(painter: QPainter, curve: Curve, place: QTransform, width: float) -> None:
    style = Qt.PenStyle.DashLine if curve.dashed else Qt.PenStyle.SolidLine
    color = QColor(curve.color) if theme.is_dark() else QColor(curve.color).darker(CURVE_DARKNESS)
    painter.setPen(QPen(color, width, style, Qt.PenCapStyle.RoundCap))
    for piece in curve.pieces:
        points = place.map(_polygon(piece))
        if len(piece) > 1:
            painter.drawPolyline(points)
        else:
            painter.drawPoints(points)


def _polygon(points: Any) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def _short(value: float) -> str:
    unit, suffix = next((each for each in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if abs(value) >= each[0]), (1, ""))
    return f"{value / unit:.4g}{suffix}"
