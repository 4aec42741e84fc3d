"""One picture with its objects, which the mouse zooms, pans and works on."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PyQt6.QtGui import (
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.labeling.editing import Editing
from segtrack_gui.models.scenes import Scene
from segtrack_gui.models.viewport import Point
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.pointer import Pointer
from segtrack_gui.tools.select import SelectTool
from segtrack_gui.tools.tool import Press
from segtrack_gui.views import painting, theme
from segtrack_gui.views.panes.marking import Marker
from segtrack_gui.views.panes.object_layer import ObjectLayer

ZOOM_PER_NOTCH = 1.25
NOTCH = 120
HIGHLIGHT_OPACITY = 0.15
DRAG_DISTANCE = 3
"""A press that moves less is a click. More would get in the way of drawing small boxes."""
Cursor = Qt.CursorShape


class Pane(QWidget):
    def __init__(
        self, editing: Editing, mode: Value[Mode], pointer: Pointer, scene: Callable[[], Scene | None], first: bool
    ) -> None:
        """The second pane only outlines masks, which leaves its own colours to be judged."""
        super().__init__()
        self._editing, self._document, self._viewport = editing, editing.document, editing.document.viewport
        self._mode, self._pointer, self._scene, self._first = mode, pointer, scene, first
        self._marker = Marker(self._viewport)
        self.layer = ObjectLayer(self._viewport, tags=first)
        self._drawn: tuple[object, QImage] | None = None
        self._repaint = QTimer(self)
        self._repaint.setSingleShot(True)
        self._repaint.timeout.connect(self.update)
        self._held: tuple[Qt.MouseButton, QPointF] | None = None
        self._panning = self._dragging = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 100)
        playhead = self._document.playhead
        follow(self.update, self._viewport, playhead.scene, playhead.playing, self._document.selected, mode)
        follow(self.update, pointer.sketched, editing.opacity, editing.brush_size)
        follow(self._follow_pointer, self._viewport.pointer, pointer.chosen)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        scene, visible, mode = self._scene(), QRectF(self.rect()), self._mode.value
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._background(painter, scene, visible))
            if scene:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                fill = self._editing.opacity.value / 100 if self._first and mode.tints else 0
                if self._first or mode.tints:
                    self.layer.draw(painter, scene, visible, self._document.selected.value, fill)
                    if not self.layer.complete:
                        self._repaint.start()
            else:
                painter.setPen(theme.shade(0.66))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(visible.adjusted(24, 0, -24, 0), flags, mode.placeholder())
            for sketch in (mode.marks() if self._first else [], *self._editing.swaths, self._pointer.sketch or []):
                self._marker.draw(painter, sketch, visible)
            if scene:
                self._marker.draw_handles(painter, self._pointer.handles())
                self._marker.draw(painter, self._pointer.corners(), visible)
            if (size := self._pointer.chosen.value.size) and (point := self._viewport.pointer.value):
                self._marker.draw_tip(painter, point, size.value)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._viewport.resize((self.width(), self.height()), self.devicePixelRatioF())

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._viewport.zoom_by(1 + event.value(), _point(event.position()))
            return True
        if event and event.type() == QEvent.Type.DevicePixelRatioChange:
            self.resizeEvent(None)
        if isinstance(event, QKeyEvent) and (answer := self._answer_to(event)):
            if event.type() == QEvent.Type.KeyPress:
                answer()
            event.accept()
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event and event.angleDelta().y():
            self._viewport.zoom_by(ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH), _point(event.position()))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if not event or (self._held and self._held[0] != event.button() and self._held[0] in event.buttons()):
            return
        button, keys = event.button(), event.modifiers()
        self._held = button, event.position()
        # Ctrl stands in for the middle button, which a touchpad lacks. Without a drag, it selects.
        self._panning = button == Qt.MouseButton.MiddleButton or Qt.KeyboardModifier.ControlModifier in keys
        self._dragging = False
        if self._panning:
            self.setCursor(Cursor.ClosedHandCursor)
        elif button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            removes = button == Qt.MouseButton.RightButton or Qt.KeyboardModifier.AltModifier in keys
            self._pointer.press(Press(self._in_picture(event), removes, Qt.KeyboardModifier.ShiftModifier in keys))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if not event:
            return
        if self._held:
            button, last = self._held
            moved = event.position() - last
            # A brush has no use for clicks, and must follow the smallest move.
            fine = self._pointer.chosen.value.size is not None and not self._panning
            self._dragging |= fine or moved.manhattanLength() >= DRAG_DISTANCE
            if self._dragging and self._panning:
                self._held = button, event.position()
                self._viewport.pan_by(moved.x(), moved.y())
            elif self._dragging:
                self._pointer.drag(self._in_picture(event))
        self._viewport.pointer.set(self._in_picture(event))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event and self._held and event.button() == self._held[0]:
            self.mouseMoveEvent(event)
            self._held = None
            if not self._panning:
                self._pointer.release()
            elif not self._dragging and event.button() == Qt.MouseButton.LeftButton:
                self._pointer.selector.select_at(self._in_picture(event))
            self._follow_pointer()

    def leaveEvent(self, event: QEvent | None) -> None:
        self._viewport.pointer.set(None)

    def _background(self, painter: QPainter, scene: Scene | None, visible: QRectF) -> QImage:
        """The picture and the highlights. Scaling them is most of a paint, and most paints leave them as they are."""
        target = QRectF(*self._viewport.box_on_pane((0, 0, *self._viewport.picture_size)))
        highlights, ratio = self._mode.value.highlights(), self.devicePixelRatioF()
        source = scene and scene.picture, highlights, target, visible, ratio, theme.shade(0)
        if self._drawn and self._drawn[0] == source:
            return self._drawn[1]
        self._drawn = source, painting.clear_layer(painter, visible)
        with QPainter(self._drawn[1]) as layering:
            layering.fillRect(visible, theme.backdrop())
            if scene:
                painting.draw_preview(layering, scene.picture, target, visible, ratio)
                for each in highlights:
                    area, fill = QRectF(*self._viewport.box_on_pane(each.box)), HIGHLIGHT_OPACITY * self._first
                    painting.draw_highlight(layering, each.stencil, area, visible, fill)
            else:
                layering.fillRect(target & visible, theme.shade(0))
        return self._drawn[1]

    def _follow_pointer(self) -> None:
        point, tool = self._viewport.pointer.value, self._pointer.chosen.value
        if tool.size:
            self.update()
        if self._held:
            return
        if grip := point and self._pointer.handle_at(point):
            diagonal = Cursor.SizeFDiagCursor if grip[0] == grip[1] else Cursor.SizeBDiagCursor
            self.setCursor(diagonal if all(grip) else Cursor.SizeHorCursor if grip[0] else Cursor.SizeVerCursor)
        elif point and self._pointer.corner_at(point):
            self.setCursor(Cursor.SizeAllCursor)
        else:
            self.setCursor(Cursor.ArrowCursor if isinstance(tool, SelectTool) else Cursor.CrossCursor)

    def _answer_to(self, event: QKeyEvent) -> Callable[[], None] | None:
        """While a shape is being drawn, these keys act on it rather than on the objects."""
        if not (tool := self._pointer.chosen.value).unfinished:
            return None
        if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) or event.matches(QKeySequence.StandardKey.Undo):
            return tool.retract
        return tool.finish if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else None

    def _in_picture(self, event: QMouseEvent) -> Point:
        return self._viewport.to_picture(_point(event.position()))


def _point(position: QPointF) -> Point:
    return position.x(), position.y()
