"""Drawing marks, handles and the gestures that are under way."""

from weakref import WeakKeyDictionary

from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from segtrack.boxes import Box
from segtrack_gui.models.labeling.editing import Swath
from segtrack_gui.models.marks import Dot, Label, Line
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.tool import Sketch, Stroke
from segtrack_gui.views import painting, theme

RIM = QColor(0, 0, 0, 110)
"""Around every mark, so that it shows on any picture."""
HANDLE_SIZE = 7
SWATH_OPACITY = 0.55
ERASING = QColor(20, 20, 20)
ROUND = Qt.PenCapStyle.RoundCap


class Marker:
    """Draws on one pane."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._swaths: WeakKeyDictionary[Swath, tuple[QImage, int]] = WeakKeyDictionary()
        """Each as drawn so far, and the number of points in that."""
        viewport.subscribe(self._swaths.clear)

    def draw(self, painter: QPainter, sketch: Sketch, visible: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        match sketch:
            case list():
                for mark in sketch:
                    self.draw(painter, mark, visible)
            case Box():
                painting.draw_box(
                    painter, QRectF(*self._viewport.box_on_pane(sketch)), QColor("white"), 1.5, dashed=True
                )
            case Stroke(points, removes):
                color = theme.REMOVING if removes else theme.ADDING
                painting.draw_stroke(painter, [self._at(point) for point in points], color)
            case Swath():
                self._draw_swath(painter, sketch, visible)
            case Line():
                self._draw_line(painter, sketch)
            case Dot(point, rgb, radius):
                painter.setPen(QPen(RIM, 1))
                painter.setBrush(QColor(*rgb))
                painter.drawEllipse(self._at(point), radius + 0.5, radius + 0.5)
            case Label(point, text, rgb) if visible.contains(at := self._at(point)):
                painting.draw_tag(painter, text, QRectF(at.x() + 6, at.y() - 3, 0, 0), visible, QColor(*rgb))

    def draw_handles(self, painter: QPainter, points: list[Point]) -> None:
        painter.setPen(QPen(QColor(0, 0, 0, 170), 1))
        painter.setBrush(QColor("white"))
        for at in map(self._at, points):
            painter.drawRect(
                QRectF(round(at.x()) - HANDLE_SIZE / 2, round(at.y()) - HANDLE_SIZE / 2, *[HANDLE_SIZE] * 2)
            )

    def draw_tip(self, painter: QPainter, pixel: Point, width: int) -> None:
        """The outline of a brush."""
        radius = width * self._viewport.scale / 2
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in (QPen(RIM, 3), QPen(QColor("white"), 1)):
            painter.setPen(pen)
            painter.drawEllipse(self._at((pixel[0] // 1 + 0.5, pixel[1] // 1 + 0.5)), radius, radius)

    def _at(self, point: Point) -> QPointF:
        return QPointF(*self._viewport.to_pane(point))

    def _draw_line(self, painter: QPainter, line: Line) -> None:
        points = [self._at(point) for point in line.points]
        # Piece by piece, since Qt takes long to outline a wide line that crosses itself.
        pieces = list(map(QLineF, points, points[1:], strict=False))
        painter.setPen(QPen(RIM, line.width + 1.5, cap=Qt.PenCapStyle.FlatCap))
        painter.drawLines(pieces)
        if line.dashed:
            painter.setPen(QPen(QColor(*line.color), line.width, Qt.PenStyle.DashLine))
            painter.drawPolyline(QPolygonF(points))
        else:
            painter.setPen(QPen(QColor(*line.color), line.width))
            painter.drawLines(pieces)

    def _draw_swath(self, painter: QPainter, swath: Swath, visible: QRectF) -> None:
        layer, drawn = self._swaths.get(swath) or (painting.clear_layer(painter, visible), 0)
        points = [self._at(point) for point in swath.points[max(drawn - 1, 0) :]]
        with QPainter(layer) as layering:
            color = QColor(*swath.color) if swath.color else ERASING
            layering.setClipRect(QRectF(*self._viewport.box_on_pane(Box(0, 0, *self._viewport.picture_size))))
            layering.setPen(QPen(color, max(swath.width * self._viewport.scale, 1), cap=ROUND))
            layering.drawPoint(points[0])
            for piece in map(QLineF, points, points[1:], strict=False):
                layering.drawLine(piece)
        self._swaths[swath] = layer, len(swath.points)
        painter.setOpacity(SWATH_OPACITY)
        painter.drawImage(0, 0, layer)
        painter.setOpacity(1)
