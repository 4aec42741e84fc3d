"""Drawing pictures and objects. The cost follows the size of the pane, not that of the picture."""

import math
from typing import Any

from PyQt6 import sip
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from segtrack_gui.views import theme
lazy from segtrack.previews import Preview

FORMATS = {
    1: QImage.Format.Format_Alpha8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888_Premultiplied,
}
CRISP_ZOOM = 3
"""From here on, pixels are drawn as squares. Below it, squares of uneven sizes would look ragged."""
OUTLINE_LIGHTNESS = 140
"""Per cent. Paler outlines show better on the object's own hue, and tell objects apart less well."""
CHECKER_SIZE = 8
STROKE_WIDTH = 7
MOST_TAG_WIDTH = 160
Mode = QPainter.CompositionMode


def draw_preview(painter: QPainter, preview: Preview, target: QRectF, visible: QRectF, pixel_ratio: float) -> None:
    """Draw the part that is `visible` of a preview that is stretched over `target`."""
    part = target & visible
    if part.isEmpty():
        return
    zoom = target.width() * pixel_ratio / preview.size[0]
    level = preview.level_for(zoom)
    height, width = level.shape[:2]
    across, down = target.width() / width, target.height() / height
    left, right = _covering(part.left() - target.left(), part.width(), across, width)
    top, bottom = _covering(part.top() - target.top(), part.height(), down, height)
    crop = level[top:bottom, left:right]
    channels = level.size // (height * width)
    # The image borrows the array's memory, and is gone before this function returns.
    memory: Any = sip.voidptr(crop.ctypes.data)
    image = QImage(memory, right - left, bottom - top, width * channels, FORMATS[channels])
    if channels == 4:
        painter.fillRect(part, _checkers())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < CRISP_ZOOM and not math.isclose(zoom, 1))
    corner = target.topLeft() + QPointF(left * across, top * down)
    painter.drawImage(QRectF(corner.x(), corner.y(), image.width() * across, image.height() * down), image)


def draw_mask(
    painter: QPainter, stencil: Preview, target: QRectF, visible: QRectF, color: QColor, *, fill: float, line: float
) -> None:
    """Tint a mask with opacity `fill`, and outline it. The outline is the mask shifted four ways, less the mask."""
    device = painter.device()
    ratio = device.devicePixelRatioF() if device else 1.0
    reach = max(round(line * ratio), 1)
    target, visible = (QRectF(area.topLeft() * ratio, area.size() * ratio) for area in (target, visible))
    bounds = (target & visible).toAlignedRect()
    if bounds.isEmpty():
        return
    bounds.adjust(-reach, -reach, reach, reach)
    cover, layer = (QImage(bounds.size(), QImage.Format.Format_ARGB32_Premultiplied) for _ in range(2))
    cover.fill(0)
    layer.fill(0)
    with QPainter(cover) as covering:
        draw_preview(covering, stencil, target.translated(-QPointF(bounds.topLeft())), QRectF(cover.rect()), 1)
        covering.setCompositionMode(Mode.CompositionMode_SourceIn)
        covering.fillRect(cover.rect(), color)
    with QPainter(layer) as layering:
        for right, down in ((reach, 0), (-reach, 0), (0, reach), (0, -reach)):
            layering.drawImage(right, down, cover)
        layering.setCompositionMode(Mode.CompositionMode_DestinationOut)
        layering.drawImage(0, 0, cover)
        layering.setCompositionMode(Mode.CompositionMode_SourceIn)
        layering.fillRect(layer.rect(), color.lighter(OUTLINE_LIGHTNESS))
        if fill:
            layering.setCompositionMode(Mode.CompositionMode_SourceOver)
            layering.setOpacity(fill)
            layering.drawImage(0, 0, cover)
    layer.setDevicePixelRatio(ratio)
    painter.drawImage(QPointF(bounds.topLeft()) / ratio, layer)


def draw_highlight(painter: QPainter, stencil: Preview, target: QRectF, visible: QRectF, fill: float) -> None:
    """White on a dark rim, which shows on any picture."""
    draw_mask(painter, stencil, target, visible, QColor(0, 0, 0, 150), fill=0, line=2)
    draw_mask(painter, stencil, target, visible, QColor("white"), fill=fill, line=1)


def draw_stroke(painter: QPainter, points: list[QPointF], color: QColor) -> None:
    # As dots, since Qt takes long to outline a wide line that crosses itself.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(color, STROKE_WIDTH, cap=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(QPolygonF(points))


def clear_layer(painter: QPainter, visible: QRectF) -> QImage:
    """A transparent image that covers the painter's pane, pixel for pixel."""
    device = painter.device()
    ratio = device.devicePixelRatioF() if device else 1.0
    layer = QImage((visible.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    layer.setDevicePixelRatio(ratio)
    layer.fill(0)
    return layer


def ink_on(color: QColor) -> QColor:
    luma = 0.3 * color.redF() + 0.59 * color.greenF() + 0.11 * color.blueF()
    return QColor("black" if luma > 0.55 else "white")


def draw_box(painter: QPainter, box: QRectF, color: QColor, line: float, *, dashed: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(0, 0, 0, 110), line + 2))  # Keeps the box in sight on its own colour.
    painter.drawRect(box)
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(color, line, style, join=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(box)


def draw_tag(painter: QPainter, text: str, box: QRectF, visible: QRectF, color: QColor) -> None:
    """A name on the top left corner of a box, or as near to it as can be seen."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, MOST_TAG_WIDTH)
    width, height = metrics.horizontalAdvance(text) + 10, metrics.height() + 2
    left = max(min(box.left() - 1, visible.right() - width), 0)
    tag = QRectF(left, max(box.top() - height - 2, 0), width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(tag, 3, 3)
    painter.setPen(ink_on(color))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def _covering(start: float, length: float, pixel: float, count: int) -> tuple[int, int]:
    """The pixels under a stretch of the screen, and one more on each side for smoothing to read."""
    return max(math.floor(start / pixel) - 1, 0), min(math.ceil((start + length) / pixel) + 1, count)


def _checkers() -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(theme.shade(0.02))
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, theme.shade(0.14))
    return QBrush(tile.scaled(2 * CHECKER_SIZE, 2 * CHECKER_SIZE))
