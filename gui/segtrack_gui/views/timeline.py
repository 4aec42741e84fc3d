"""Playing, stepping and scrubbing through a video."""

from PyQt6.QtCore import QPointF, QRectF, Qt, QTimer
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QHBoxLayout, QWidget

from segtrack.overlays import object_color
from segtrack.project import ProjectObject
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action, label, tool_button

TICK_MILLISECONDS = 5
"""How late a frame may be asked for. Shorter would only wake the UI thread more often."""
HANDLE_RADIUS = 7
GROOVE_HEIGHT = 6


class Scrubber(QWidget):
    """The length of the video, coloured where the selected object is known."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._playhead = document.playhead
        self.setMinimumSize(120, 28)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for event in (self._playhead.index, self._playhead.times, document.changed, document.selected):
            event.subscribe(self.update)

    def x_of(self, index: float) -> float:
        return HANDLE_RADIUS + 1 + index * self._pitch

    def paintEvent(self, event: QPaintEvent | None) -> None:
        middle = self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.shade(0.16), GROOVE_HEIGHT, cap=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QPointF(self.x_of(0), middle), QPointF(self.x_of(max(self._playhead.last, 1)), middle))
            if item := self._document.selected.value:
                self._draw_lane(painter, item, middle)
            painter.setPen(QPen(theme.shade(0), 2))
            painter.setBrush(theme.accent())
            painter.drawEllipse(QPointF(self.x_of(self._playhead.index.value), middle), HANDLE_RADIUS, HANDLE_RADIUS)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and Qt.MouseButton.LeftButton in event.buttons():
            self._playhead.seek(round((event.position().x() - self.x_of(0)) / self._pitch))

    @property
    def _pitch(self) -> float:
        return (self.width() - 2 * HANDLE_RADIUS - 2) / max(self._playhead.last, 1)

    def _draw_lane(self, painter: QPainter, item: ProjectObject, middle: float) -> None:
        color = QColor(*object_color(item.id))
        known = {index for index, state in item.states.items() if state.box}
        firsts, lasts = (sorted(index for index in known if index + step not in known) for step in (-1, 1))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        radius = GROOVE_HEIGHT / 2
        for first, last in zip(firsts, lasts, strict=True):
            span = QRectF(self.x_of(first), middle, (last - first) * self._pitch, 0)
            painter.drawRoundedRect(span.adjusted(-radius, -radius, radius, radius), radius, radius)
        for index in (index for index, state in item.states.items() if state.keyframe):
            painter.drawRoundedRect(QRectF(self.x_of(index) - 1.5, middle - 11, 3, 22), 1.5, 1.5)


class Timeline(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._playhead = playhead = document.playhead
        self.play = action(self, "&Play", playhead.toggle_playing, "Space", help="Play or pause")
        buttons = [
            action(self, "&First frame", lambda: playhead.seek(0), "Home", icon="mdi6.page-first"),
            action(self, "Pre&vious frame", lambda: playhead.step(-1), "Left", icon="mdi6.chevron-left"),
            self.play,
            action(self, "&Next frame", lambda: playhead.step(1), "Right", icon="mdi6.chevron-right"),
            action(self, "&Last frame", lambda: playhead.seek(playhead.last), "End", icon="mdi6.page-last"),
        ]
        self.menus = {"&Go": buttons}
        self.scrubber = Scrubber(document)
        self.position = label(role="muted")
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(playhead.tick)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(theme.GAP, 6, theme.PADDING, 6)
        layout.setSpacing(0)
        for each in buttons:
            layout.addWidget(tool_button(each))
        layout.addSpacing(theme.GAP)
        layout.addWidget(self.scrubber, 1)
        layout.addWidget(self.position)
        follow(self._show_playing, playhead.playing)
        follow(self._show_position, playhead.index, playhead.times)

    def _show_playing(self) -> None:
        playing = self._playhead.playing.value
        self.play.setText("&Pause" if playing else "&Play")
        self.play.setIcon(theme.icon("mdi6.pause" if playing else "mdi6.play"))
        if playing:
            self._timer.start(TICK_MILLISECONDS)
        else:
            self._timer.stop()

    def _show_position(self) -> None:
        self.position.setText(self._describe(self._playhead.index.value))
        # Room for the longest text, so that the scrubber keeps its length under the mouse.
        longest = self._describe(self._playhead.last)
        self.position.setFixedWidth(self.fontMetrics().horizontalAdvance(longest) + 2 * theme.GAP)

    def _describe(self, index: int) -> str:
        times = self._playhead.times.value
        if index >= len(times) or len(times) == 1:
            return f"Frame {index}"
        minutes, seconds = divmod(round(times[index] - times[0], 2), 60)
        return f"Frame {index} / {self._playhead.last}  ·  {minutes:.0f}:{seconds:05.2f}"
