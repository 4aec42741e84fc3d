"""Drag a box."""

from collections.abc import Callable

from segtrack.boxes import Box
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.tool import Press, Tool


class BoxTool(Tool):
    title = "Box"
    icon = "mdi6.selection-drag"
    key = "R"
    help = "Drag a box around an object"

    def __init__(self, viewport: Viewport, drawn: Callable[[Box], object]) -> None:
        super().__init__()
        self._shape = viewport.picture_size[::-1]
        self._drawn = drawn
        self._corner: Point | None = None

    def press(self, press: Press) -> None:
        self._corner = None if press.removes else _on_grid(press.point)

    def drag(self, point: Point) -> None:
        if self._corner:
            self.sketch.set(Box.between(self._corner, _on_grid(point)).clipped(self._shape))

    def release(self) -> None:
        box = self.sketch.value
        self.abandon()
        if isinstance(box, Box):
            self._drawn(box)

    def abandon(self) -> None:
        self._corner = None
        super().abandon()


def _on_grid(point: Point) -> Point:
    return round(point[0]), round(point[1])
