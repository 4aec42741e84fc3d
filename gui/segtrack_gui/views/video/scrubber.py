"""The length of the video, with the playhead and the in and out points on it."""

from collections.abc import Callable

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.playhead import Playhead
from segtrack_gui.views import theme

HANDLE_RADIUS = 7
GROOVE_HEIGHT = 6
GRIP_WIDTH, GRIP_HEIGHT = 5, 20
MARGIN = HANDLE_RADIUS + GRIP_WIDTH


class Scrubber(QWidget):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self._move: Callable[[int], object] = playhead.seek
        self.setMinimumSize(120, 28)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)
        for event in (playhead.index, playhead.times, playhead.limits):
            event.subscribe(self.update)

    def x_of(self, index: float) -> float:
        """The middle of a frame, which reaches from `index - 0.5` to `index + 0.5`."""
        return MARGIN + (index + 0.5) * self._pitch

    def index_at(self, x: float) -> int:
        return min(max(int((x - MARGIN) // self._pitch), 0), self._playhead.last)

    def grips(self) -> tuple[QRectF, QRectF]:
        """Of the in point and the out point. They lie just outside the range."""
        span, top = self._playhead.span, (self.height() - GRIP_HEIGHT) / 2
        left, right = self.x_of(span.start - 0.5), self.x_of(span.stop - 0.5)
        return QRectF(left - GRIP_WIDTH, top, GRIP_WIDTH, GRIP_HEIGHT), QRectF(right, top, GRIP_WIDTH, GRIP_HEIGHT)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        playhead, middle, grips = self._playhead, self.height() / 2, self.grips()
        groove = QRectF(MARGIN, middle - GROOVE_HEIGHT / 2, self.width() - 2 * MARGIN, GROOVE_HEIGHT)
        limited = playhead.limits.value != (None, None)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(groove, theme.shade(0.16))
            if limited:
                painter.fillRect(groove & (grips[0] | grips[1]), theme.shade(0.55, theme.accent()))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.accent() if limited else theme.shade(0.35))
            for grip in grips:
                painter.drawRoundedRect(grip, 2, 2)
            painter.setPen(QPen(theme.shade(0), 2))
            painter.setBrush(theme.accent())
            painter.drawEllipse(QPointF(self.x_of(playhead.index.value), middle), HANDLE_RADIUS, HANDLE_RADIUS)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self._move = self._grip_at(event.position()) or self._playhead.seek
            if self._move == self._playhead.seek:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and Qt.MouseButton.LeftButton in event.buttons():
            index = self.index_at(event.position().x())
            self._move(index)
            self._playhead.seek(index)  # A limit is easier to place while its frame is on the screen.
        elif event:
            on_grip = self._grip_at(event.position())
            self.setCursor(Qt.CursorShape.SizeHorCursor if on_grip else Qt.CursorShape.PointingHandCursor)

    @property
    def _pitch(self) -> float:
        return (self.width() - 2 * MARGIN) / (self._playhead.last + 1)

    def _grip_at(self, point: QPointF) -> Callable[[int], object] | None:
        playhead = self._playhead
        if (point - QPointF(self.x_of(playhead.index.value), self.height() / 2)).manhattanLength() < HANDLE_RADIUS:
            return None
        pairs = zip(self.grips(), (playhead.set_in, playhead.set_out), strict=True)
        return next((move for grip, move in pairs if abs(point.x() - grip.center().x()) <= GRIP_WIDTH), None)
