"""Drag a corner of the selected mask's outline, or the middle of a side to make one."""

import math
from typing import NamedTuple

from segtrack_gui.models.labeling.outlines import Outline, Outlines
from segtrack_gui.models.marks import Dot, Line, Mark
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.select import REACH, ROOM_FOR_MIDDLES
from segtrack_gui.tools.tool import Press, Tool

MIDDLE_COLOR = 200, 200, 200


class Handle(NamedTuple):
    point: Point
    outline: Outline
    place: int
    """Of the corner, or of the one that it would become."""
    is_corner: bool


class CornerTool(Tool):
    """It has no button, since the pointer hands it the presses on a handle."""

    def __init__(self, viewport: Viewport, outlines: Outlines) -> None:
        super().__init__()
        self._viewport, self._outlines = viewport, outlines
        self._held: Handle | None = None
        self._point: Point | None = None

    def marks(self) -> list[Mark]:
        return [Dot(each.point) if each.is_corner else Dot(each.point, MIDDLE_COLOR, 2) for each in self._handles()]

    def handle_at(self, point: Point) -> Handle | None:
        nearest = min(self._handles(), key=lambda each: math.dist(each.point, point), default=None)
        return nearest if nearest and math.dist(nearest.point, point) * self._viewport.scale <= REACH else None

    def press(self, press: Press) -> None:
        handle = self.handle_at(press.point)
        self._held = None if press.removes else handle
        if handle and press.removes and len(handle.outline.sides) > 3:
            self._outlines.change("Remove corner", handle.outline, handle.outline.spliced(handle.place, 1, []))

    def drag(self, point: Point) -> None:
        if held := self._held:
            self._point, corners = point, held.outline.corners
            after = corners[(held.place + held.is_corner) % len(corners)]
            self.sketch.set([Line((corners[held.place - 1], point, after)), Dot(point)])

    def release(self) -> None:
        held, point = self._held, self._point
        self.abandon()
        if held and point:
            moved = held.outline.spliced(held.place, held.is_corner, [point])
            self._outlines.change("Move corner" if held.is_corner else "Add corner", held.outline, moved)

    def abandon(self) -> None:
        self._held = self._point = None
        super().abandon()

    def _handles(self) -> list[Handle]:
        handles = []
        for outline in self._outlines.shown.value:
            corners = outline.corners
            for place, (x, y) in enumerate(corners):
                handles.append(Handle((x, y), outline, place, is_corner=True))
                last_x, last_y = corners[place - 1]
                if math.hypot(x - last_x, y - last_y) * self._viewport.scale >= ROOM_FOR_MIDDLES:
                    handles.append(Handle(((x + last_x) / 2, (y + last_y) / 2), outline, place, is_corner=False))
        return handles
