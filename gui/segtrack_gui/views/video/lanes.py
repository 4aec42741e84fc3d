"""A strip for each object, under the scrubber, that shows what is known of it in every frame."""

import time
from typing import NamedTuple

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PyQt6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QWheelEvent
from PyQt6.QtWidgets import QApplication, QScrollBar, QToolTip, QWidget

from segtrack.coverage import Status
from segtrack.project import ProjectObject
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.views import theme
from segtrack_gui.views.controls import tooltip
from segtrack_gui.views.video.scrubber import MARGIN, Scrubber

HEIGHT = 70
"""Fixed, so that the picture does not jump when an object is added."""
LEAST_ROWS, MOST_ROWS = 3, 5
DIAMOND = QPolygonF([QPointF(-5, 0), QPointF(0, -5), QPointF(5, 0), QPointF(0, 5)])
DIAMOND_SPACING = 8
"""Keyframes that are closer than this many pixels share a diamond."""
HIDDEN_OPACITY = 0.35
RENEWING_SECONDS, REST_MILLISECONDS = 0.01, 80
"""Strips are redrawn for this long and then left for this long, so that they take little from a tracking run."""
DESCRIPTIONS = {
    Status.UNKNOWN: "not tracked",
    Status.TRACKED: "tracked, confidence {:.0%}",
    Status.ABSENT: "marked absent",
    Status.DOUBTFUL: "doubtful, confidence {:.0%}",
    Status.LOST: "lost",
}


class Strip(NamedTuple):
    source: tuple[int, ...]
    """What it was made from. An older one sorts first."""
    image: QImage
    keyframes: list[int]


class Lanes(QWidget):
    """Names go to the left of the scrubber, which must have the same parent."""

    def __init__(self, document: Document, scrubber: Scrubber) -> None:
        super().__init__()
        self._document, self._coverages, self._scrubber = document, document.coverages, scrubber
        self._strips: dict[ProjectObject, Strip] = {}
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.timeout.connect(self.update)
        self.scroll_bar = QScrollBar()
        self.scroll_bar.setPageStep(MOST_ROWS)
        self.scroll_bar.valueChanged.connect(lambda: self.update())
        self.setFixedHeight(HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        playhead = document.playhead
        for event in (playhead.index, playhead.limits):
            event.subscribe(self.update)
        document.selected.subscribe(self._reveal_selected)
        follow(self._follow_objects, document.changed, playhead.times)

    def place_of(self, item: ProjectObject, index: float) -> QPointF:
        row = self._document.project.objects.index(item) - self.scroll_bar.value()
        return QPointF(self._x_of(index), (row + 0.5) * self._row_height)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        playhead, objects, first = self._document.playhead, self._document.project.objects, self.scroll_bar.value()
        area = QRectF(self._x_of(-0.5), 0, self._scrubber.width() - 2 * MARGIN, HEIGHT)
        with QPainter(self) as painter:
            if not objects:
                painter.fillRect(area, theme.shade(0.04))
                painter.setPen(theme.shade(0.5))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "Each object gets a lane here.")
                return
            if self._row_height < self.fontMetrics().height():
                font = self.font()
                font.setPixelSize(self._row_height - 3)
                painter.setFont(font)
            self._renew_strips(objects[first : first + MOST_ROWS], area)
            gap = self._row_height // 8
            for row, item in enumerate(objects[first : first + MOST_ROWS]):
                strip = QRectF(area.left(), row * self._row_height + gap, area.width(), self._row_height - 2 * gap)
                self._draw_lane(painter, item, strip)
            veil = theme.shade(0)
            veil.setAlphaF(0.7)
            painter.fillRect(QRectF(area.topLeft(), QPointF(self._x_of(playhead.span.start - 0.5), HEIGHT)), veil)
            painter.fillRect(QRectF(QPointF(self._x_of(playhead.span.stop - 0.5), 0), area.bottomRight()), veil)
            x = round(self._x_of(playhead.index.value))
            painter.fillRect(QRectF(x - 1, 0, 2, len(objects) * self._row_height), theme.shade(0.85))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (item := self._item_at(event.position().y())):
            self._document.selected.set(item)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and Qt.MouseButton.LeftButton in event.buttons() and event.position().x() >= self._indent:
            self._document.playhead.seek(self._scrubber.index_at(event.position().x() - self._indent))

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        QApplication.sendEvent(self.scroll_bar, event)

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent) and (item := self._item_at(event.y())):
            index, coverage = self._scrubber.index_at(event.x() - self._indent), self._coverages.of(item)
            text = DESCRIPTIONS[Status(coverage.status[index])].format(coverage.confidence[index])
            text = "a keyframe" if coverage.keyframes[index] and coverage.visible[index] else text
            QToolTip.showText(event.globalPos(), tooltip(f"{item.name}, frame {index}: {text}"), self)
            return True
        return super().event(event)

    @property
    def _row_height(self) -> int:
        return HEIGHT // min(max(len(self._document.project.objects), LEAST_ROWS), MOST_ROWS)

    @property
    def _indent(self) -> int:
        return self._scrubber.x() - self.x()

    def _x_of(self, index: float) -> float:
        return self._indent + self._scrubber.x_of(index)

    def _item_at(self, y: float) -> ProjectObject | None:
        objects, row = self._document.project.objects, int(y // self._row_height) + self.scroll_bar.value()
        return objects[row] if 0 <= row < len(objects) else None

    def _follow_objects(self) -> None:
        self.scroll_bar.setMaximum(max(len(self._document.project.objects) - MOST_ROWS, 0))
        self.scroll_bar.setMaximumWidth(self.scroll_bar.sizeHint().width() * (self.scroll_bar.maximum() > 0))
        self.update()

    def _reveal_selected(self) -> None:
        objects, item = self._document.project.objects, self._document.selected.value
        if item and item in objects:
            row = objects.index(item)
            self.scroll_bar.setValue(min(max(self.scroll_bar.value(), row + 1 - MOST_ROWS), row))
        self.update()

    def _draw_lane(self, painter: QPainter, item: ProjectObject, area: QRectF) -> None:
        selected = item is self._document.selected.value
        title = QRectF(0, area.top(), area.left() - theme.GAP, area.height())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if selected:
            painter.setBrush(theme.shade(0.22, theme.accent()))
            painter.drawRoundedRect(title, 4, 4)
        painter.setOpacity(HIDDEN_OPACITY if item.hidden else 1)
        painter.setBrush(QColor(*item.color))
        painter.drawEllipse(QPointF(theme.PADDING, area.center().y()), 4, 4)
        title.setLeft(2 * theme.PADDING)
        name = painter.fontMetrics().elidedText(item.name, Qt.TextElideMode.ElideRight, int(title.width()))
        painter.setPen(theme.shade(1 if selected else 0.66))
        painter.drawText(title, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
        painter.fillRect(area, theme.shade(0.07))
        if strip := self._strips.get(item):
            painter.drawImage(area, strip.image)
            painter.setPen(QPen(QColor(0, 0, 0, 200), 1))
            painter.setBrush(QColor("white"))
            for index in strip.keyframes:
                painter.drawPolygon(DIAMOND.translated(self._x_of(index), area.center().y()))
        painter.restore()

    def _renew_strips(self, items: list[ProjectObject], area: QRectF) -> None:
        """Those that are out of date, as far as time allows. The rest follow in the next painting."""
        width, height = (round(side * self.devicePixelRatioF()) for side in (area.width(), self._row_height))
        source = self._document.revision, self._document.playhead.last, width, height
        self._strips = {item: strip for item, strip in self._strips.items() if item in items}
        stale = [item for item in items if item not in self._strips or self._strips[item].source != source]
        if not stale or self._rest.isActive():
            return
        deadline = time.monotonic() + RENEWING_SECONDS
        for item in sorted(stale, key=lambda item: self._strips[item].source if item in self._strips else ()):
            coverage = self._coverages.of(item)
            pixels = coverage.picture(width, height).tobytes()
            image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
            self._strips[item] = Strip(source, image, coverage.spread_keyframes(int(area.width()) // DIAMOND_SPACING))
            if time.monotonic() > deadline:
                break
        self._rest.start(REST_MILLISECONDS)
