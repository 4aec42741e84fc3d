"""Draw a line of known length, and place the origin."""

import math
from collections.abc import Callable

from segtrack_gui.models.marks import Dot, Line, Mark
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.tool import Press, Tool

REACH = 8
"""How near to an end of the line a press takes hold of it, in pane pixels."""

type Ends = tuple[Point, Point]


class RulerTool(Tool):
    title = "Ruler"
    icon = "mdi6.ruler"
    key = "U"
    help = "Drag along something whose length you know. Shift keeps the line level or upright"

    def __init__(self, viewport: Viewport, line: Callable[[], Ends | None], drawn: Callable[[Ends], object]) -> None:
        super().__init__()
        self._viewport, self._line, self._drawn = viewport, line, drawn
        self._ends: Ends | None = None
        self._straight = False

    def press(self, press: Press) -> None:
        line, reach = self._line(), REACH / self._viewport.scale
        ways = (line, line[::-1]) if line else ()
        start = next((fixed for fixed, held in ways if math.dist(held, press.point) < reach), press.point)
        self._ends, self._straight = None if press.removes else (start, start), press.exact

    def drag(self, point: Point) -> None:
        if self._ends:
            x, y = start = self._ends[0]
            if self._straight:
                point = (point[0], y) if abs(point[0] - x) > abs(point[1] - y) else (x, point[1])
            self._ends = start, point
            self.sketch.set(ruler_marks(self._ends))

    def release(self) -> None:
        ends = self._ends
        self.abandon()
        if ends and math.dist(*ends) >= 1:
            self._drawn(ends)

    def abandon(self) -> None:
        self._ends = None
        super().abandon()


class OriginTool(Tool):
    title = "Origin"
    icon = "mdi6.axis-arrow"
    key = "X"
    help = "Click the point from which positions are measured"

    def __init__(self, placed: Callable[[Point], object]) -> None:
        super().__init__()
        self._placed = placed
        self._point: Point | None = None

    def press(self, press: Press) -> None:
        self._point = None if press.removes else press.point
        self.drag(press.point)

    def drag(self, point: Point) -> None:
        if self._point:
            self._point = point
            self.sketch.set(Dot(point))

    def release(self) -> None:
        point = self._point
        self.abandon()
        if point:
            self._placed(point)

    def abandon(self) -> None:
        self._point = None
        super().abandon()


def ruler_marks(ends: Ends) -> list[Mark]:
    return [Line(ends, width=2), *map(Dot, ends)]
