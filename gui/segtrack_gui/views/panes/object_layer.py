"""The objects on one pane. All but the selected one are kept on a layer, since most paints leave them as they are."""

import math
import time
from collections.abc import Iterator
from functools import partial

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QImage, QPainter

from segtrack.project import ProjectObject
from segtrack_gui.models.scenes import Scene, Shape
from segtrack_gui.models.viewport import Viewport
from segtrack_gui.tools.select import shows_box
from segtrack_gui.views import painting

FEW = 12
"""Up to this many objects are drawn in one paint. More fill their layer over several."""
SECONDS_PER_PAINT = 0.006
"""Longer fills a crowded layer in fewer paints, and holds the mouse up for longer."""
MOST_TAGS = 40
"""Among more objects, names would hide the picture, and only the selected one has its own."""


class ObjectLayer:
    def __init__(self, viewport: Viewport, tags: bool) -> None:
        self._viewport, self._tags = viewport, tags
        self._wanted: object = None
        self._index = 0
        self._shown: QImage | None = None
        self._filling: tuple[QImage, Iterator[Shape]] | None = None
        viewport.subscribe(self._forget)

    @property
    def complete(self) -> bool:
        """If not, paint again soon."""
        return not self._filling

    def draw(
        self, painter: QPainter, scene: Scene, visible: QRectF, selected: ProjectObject | None, fill: float
    ) -> None:
        shapes = [shape for shape in scene.shapes if not shape.item.hidden]
        others = [shape for shape in shapes if shape.item is not selected]
        draw = partial(self._draw_shape, visible=visible, fill=fill, line=1, tag=len(shapes) <= MOST_TAGS)
        if scene.frame.index != self._index:
            self._forget()
        self._index = scene.frame.index
        if (wanted := (others, selected, fill)) != self._wanted:
            self._wanted, self._filling = wanted, (painting.clear_layer(painter, visible), iter(others))
        # The last whole layer stays in sight meanwhile, so that an edit does not make the others flicker.
        layer = self._shown
        if self._filling:
            unfinished, remaining = self._filling
            deadline = time.monotonic() + SECONDS_PER_PAINT if len(others) > FEW else math.inf
            with QPainter(unfinished) as layering:
                layering.setRenderHint(QPainter.RenderHint.Antialiasing)
                layering.setFont(painter.font())
                for shape in remaining:
                    draw(layering, shape)
                    if time.monotonic() > deadline:
                        break
                else:
                    self._shown, self._filling = unfinished, None
            layer = self._shown or unfinished
        if layer and others:
            painter.drawImage(0, 0, layer)
        for shape in shapes:
            if shape.item is selected:
                draw(painter, shape, line=2, tag=True)

    def _forget(self) -> None:
        self._wanted = self._shown = self._filling = None

    def _draw_shape(self, painter: QPainter, shape: Shape, visible: QRectF, fill: float, line: int, tag: bool) -> None:
        box, mask, color = shape.state.box, shape.state.packed_mask, QColor(*shape.item.color)
        if shape.stencil and mask:
            area = QRectF(*self._viewport.box_on_pane(mask.box))
            painting.draw_mask(painter, shape.stencil, area, visible, color, fill=fill, line=line)
        if box and (area := QRectF(*self._viewport.box_on_pane(box))).intersects(visible):
            if shows_box(shape.state):
                painting.draw_box(painter, area, color, line)
            if tag and self._tags:
                painting.draw_tag(painter, shape.item.name, area, visible, color)
