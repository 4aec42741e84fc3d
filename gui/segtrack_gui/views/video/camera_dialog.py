"""A camera's live picture, in which a dragged box is followed at once."""

from pathlib import Path

from PyQt6.QtCore import QPointF, QRectF, QSizeF, QStandardPaths, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QDialog, QPushButton, QSpinBox, QWidget

from segtrack.boxes import Box
from segtrack.overlays import object_color
from segtrack_gui.models.events import follow
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.video.camera import CameraFeed
from segtrack_gui.views import painting, theme
from segtrack_gui.views.controls import ElidedLabel, tooltip
from segtrack_gui.views.files.file_dialogs import choose_folder
from segtrack_gui.views.layouts import column, row

MASK_OPACITY = 0.35
LEAST_SIDE = 4
"""A smaller box, in pixels of the picture, is taken for a shaky click."""


class LivePane(QWidget):
    def __init__(self, feed: CameraFeed) -> None:
        super().__init__()
        self._feed = feed
        self._sketch: QRectF | None = None
        self.setMinimumSize(320, 240)
        self.setCursor(Qt.CursorShape.CrossCursor)
        for event in (feed.scene, feed.problem, feed.tracking):
            event.subscribe(self.update)

    def area_of(self, box: Box) -> QRectF:
        """Where a box of the picture is drawn."""
        assert self._feed.scene.value
        size = QSizeF(*self._feed.scene.value.picture.size)
        scale = min(self.width() / size.width(), self.height() / size.height())
        left, top = (self.width() - size.width() * scale) / 2, (self.height() - size.height() * scale) / 2
        return QRectF(left + box.x * scale, top + box.y * scale, box.w * scale, box.h * scale)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        feed, scene, visible = self._feed, self._feed.scene.value, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(visible, theme.backdrop())
            if not scene:
                idle = "Starting the camera…" if feed.tracking.value else "Press Start to switch the camera on."
                painter.setPen(theme.shade(0.8))
                painter.drawText(
                    visible, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, feed.problem.value or idle
                )
                return
            whole = self.area_of(Box(0, 0, *scene.picture.size))
            painting.draw_preview(painter, scene.picture, whole, visible, self.devicePixelRatioF())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, state in scene.frame.states.items():
                color = QColor(*object_color(number))
                if mask := state.packed_mask:
                    area = self.area_of(mask.box)
                    painting.draw_mask(painter, scene.stencils[number], area, visible, color, fill=MASK_OPACITY, line=1)
                if state.box:
                    painting.draw_box(painter, self.area_of(state.box), color, 1)
                    painting.draw_tag(painter, f"object {number}", self.area_of(state.box), visible, color)
            if self._sketch:
                painting.draw_box(painter, self._sketch, QColor("white"), 1.5, dashed=True)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self._sketch = QRectF(event.position(), QSizeF(0, 0))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and self._sketch is not None:
            self._sketch.setBottomRight(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        sketch, scene, tracking = self._sketch, self._feed.scene.value, self._feed.tracking.value
        self._sketch = None
        if event and sketch is not None and scene and tracking:
            box = Box.between(self._in_picture(sketch.topLeft()), self._in_picture(event.position()))
            if (inside := box.clipped(scene.frame.image.shape)) and min(inside.w, inside.h) >= LEAST_SIDE:
                tracking.follow(inside)

    def _in_picture(self, point: QPointF) -> tuple[float, float]:
        pixel = self.area_of(Box(0, 0, 1, 1))
        return (point.x() - pixel.x()) / pixel.width(), (point.y() - pixel.y()) / pixel.height()


class CameraDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        movies = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MoviesLocation)
        self.feed = feed = CameraFeed(workspace, Path(movies) if movies else Path.home())
        self._closing = False
        self.setWindowTitle("Camera")
        self.resize(parent.size() * 0.8)
        self.pane = LivePane(feed)
        self.status = ElidedLabel(role="muted")
        self.number = QSpinBox()
        self.number.setPrefix("Camera ")
        self.number.setToolTip("0 is the first camera, which is usually the built-in one")
        self.switch, self.forget, self.record, self._folder = map(QPushButton, ("", "Clear objects", "", "Folder…"))
        self.record.setProperty("role", "primary")
        self.switch.clicked.connect(lambda: feed.stop() if feed.tracking.value else feed.start(self.number.value()))
        self.forget.clicked.connect(feed.forget_all)
        self.record.clicked.connect(lambda: feed.stop() if self._recorded is not None else feed.record())
        self._folder.clicked.connect(
            lambda: choose_folder(self, "Keep recordings in", feed.folder.set, feed.folder.value)
        )

        buttons = row(self.number, self.switch, self.forget, None, self._folder, self.record)
        self.setLayout(column((self.pane, 1), self.status, buttons, margins=(theme.PADDING,) * 4))
        follow(self._show, feed.scene, feed.tracking, feed.folder)
        feed.recorded.subscribe(self.accept)
        feed.tracking.subscribe(self._delete_if_done)

    def done(self, result: int) -> None:
        """A recording that is under way is completed, and opened."""
        self._closing = True
        self.feed.stop()
        super().done(result)
        self._delete_if_done()

    @property
    def _recorded(self) -> float | None:
        return self.feed.scene.value.frame.recorded if self.feed.scene.value else None

    def _delete_if_done(self) -> None:
        if self._closing and not self.feed.tracking.value:
            self.deleteLater()

    def _show(self) -> None:
        scene, running, recording = self.feed.scene.value, bool(self.feed.tracking.value), self._recorded is not None
        self.number.setEnabled(not running)
        self.switch.setText("Stop" if running else "Start")
        self.forget.setEnabled(bool(scene and scene.frame.states))
        self.record.setEnabled(bool(scene))
        self.record.setText("Finish and open" if recording else "Record")
        self._folder.setEnabled(not recording)
        self._folder.setToolTip(tooltip(f"Recordings go to {self.feed.folder.value}"))
        self.status.setText(self._describe())

    def _describe(self) -> str:
        if not self.feed.scene.value:
            return f"Recordings go to {self.feed.folder.value}"
        frame = self.feed.scene.value.frame
        parts = [] if frame.recorded is None else [f"Recording, {frame.recorded:.1f} s"]
        parts += [f"{frame.rate:.0f} frames a second, {frame.dropped:,} dropped", "Drag a box to follow an object"]
        parts += [f"object {number} is lost" for number, state in frame.states.items() if not state.box]
        return "  ·  ".join(parts)
