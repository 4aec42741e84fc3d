"""One picture with its objects, which the mouse zooms, pans and works on."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PyQt6.QtWidgets import QWidget

from segtrack.boxes import Box
from segtrack.overlays import object_color
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.scenes import Scene, Shape
from segtrack_gui.models.viewport import Point
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.tool import Press, Stroke, Tool
from segtrack_gui.views import painting, theme

ZOOM_PER_NOTCH = 1.25
NOTCH = 120
MASK_OPACITY = 0.35
HIGHLIGHT_OPACITY = 0.15
DRAG_DISTANCE = 3
"""A press that moves less is a click. More would get in the way of drawing small boxes."""


class Pane(QWidget):
    def __init__(self, document: Document, mode: Value[Mode], scene: Callable[[], Scene | None], tints: bool) -> None:
        """Without `tints`, masks are only outlined, which leaves the picture's own colours to be judged."""
        super().__init__()
        self._document = document
        self._viewport = document.viewport
        self._mode = mode
        self._scene = scene
        self._tints = tints
        self._held: tuple[Qt.MouseButton, QPointF] | None = None
        self._panning = self._dragging = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(160, 100)
        for event in (document.viewport, document.playhead.scene, document.selected, mode):
            event.subscribe(self.update)

    @property
    def _tool(self) -> Tool:
        return self._mode.value.tool.value

    def paintEvent(self, event: QPaintEvent | None) -> None:
        scene, visible = self._scene(), QRectF(self.rect())
        target = self._on_pane(Box(0, 0, *self._viewport.picture_size))
        with QPainter(self) as painter:
            painter.fillRect(visible, theme.backdrop())
            if scene:
                painting.draw_preview(painter, scene.picture, target, visible, self.devicePixelRatioF())
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for each in self._mode.value.highlights():
                    area, fill = self._on_pane(each.box), HIGHLIGHT_OPACITY * self._tints
                    painting.draw_highlight(painter, each.stencil, area, visible, fill)
                for shape in scene.shapes:
                    self._draw_shape(painter, shape, visible)
            else:
                painter.fillRect(target & visible, theme.shade(0))
                painter.setPen(theme.shade(0.66))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(visible.adjusted(24, 0, -24, 0), flags, self._mode.value.placeholder())
            sketch = self._tool.sketch.value
            if isinstance(sketch, Stroke):
                points = [QPointF(*self._viewport.to_pane(point)) for point in sketch.points]
                painting.draw_stroke(painter, points, theme.REMOVING if sketch.removes else theme.ADDING)
            elif sketch:
                painting.draw_box(painter, self._on_pane(sketch), QColor("white"), 1.5, dashed=True)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._viewport.resize((self.width(), self.height()), self.devicePixelRatioF())

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._viewport.zoom_by(1 + event.value(), _point(event.position()))
            return True
        if event and event.type() == QEvent.Type.DevicePixelRatioChange:
            self.resizeEvent(None)
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event and event.angleDelta().y():
            self._viewport.zoom_by(ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH), _point(event.position()))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if not event or (self._held and self._held[0] != event.button() and self._held[0] in event.buttons()):
            return
        button, keys = event.button(), event.modifiers()
        self._held = button, event.position()
        # Ctrl stands in for the middle button, which a touchpad lacks.
        self._panning = button == Qt.MouseButton.MiddleButton or Qt.KeyboardModifier.ControlModifier in keys
        self._dragging = False
        if self._panning:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            removes = button == Qt.MouseButton.RightButton or Qt.KeyboardModifier.AltModifier in keys
            self._tool.press(Press(self._in_picture(event), removes, Qt.KeyboardModifier.ShiftModifier in keys))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if not event:
            return
        if self._held:
            button, last = self._held
            moved = event.position() - last
            if self._panning:
                self._held = button, event.position()
                self._viewport.pan_by(moved.x(), moved.y())
            elif self._dragging or moved.manhattanLength() >= DRAG_DISTANCE:
                self._dragging = True
                self._tool.drag(self._in_picture(event))
        self._viewport.pointer.set(self._in_picture(event))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event and self._held and event.button() == self._held[0]:
            self.mouseMoveEvent(event)
            self._held = None
            self.setCursor(Qt.CursorShape.CrossCursor)
            self._tool.release()

    def leaveEvent(self, event: QEvent | None) -> None:
        self._viewport.pointer.set(None)

    def _draw_shape(self, painter: QPainter, shape: Shape, visible: QRectF) -> None:
        box, mask = shape.state.box, shape.state.packed_mask
        color = QColor(*object_color(shape.item.id))
        line = 2 if shape.item is self._document.selected.value else 1
        if shape.stencil and mask:
            fill = MASK_OPACITY if self._tints and self._mode.value.tints else 0
            painting.draw_mask(painter, shape.stencil, self._on_pane(mask.box), visible, color, fill=fill, line=line)
        if box and (area := self._on_pane(box)).intersects(visible):
            if not mask or box != mask.box or not shape.state.keyframe:
                painting.draw_box(painter, area, color, line)
            if self._tints:
                painting.draw_tag(painter, shape.item.name, area, visible, color)

    def _on_pane(self, box: Box) -> QRectF:
        return QRectF(
            *self._viewport.to_pane((box.x, box.y)), box.w * self._viewport.scale, box.h * self._viewport.scale
        )

    def _in_picture(self, event: QMouseEvent) -> Point:
        return self._viewport.to_picture(_point(event.position()))


def _point(position: QPointF) -> Point:
    return position.x(), position.y()
