"""Click the corners of a shape, or drag along its edge."""

import math
from functools import partial

from segtrack.mask_edits import difference, polygon_mask, union
from segtrack_gui.models.labeling.editing import Edit, Editing
from segtrack_gui.models.labeling.outlines import Outline, remember
from segtrack_gui.models.marks import WHITE, Dot, Line, Mark
from segtrack_gui.models.viewport import Point
from segtrack_gui.tools.tool import Press, Tool

# In pane pixels.
CLOSING_REACH = 8
"""Around the first corner. More would make small shapes close too early."""
REPEAT_REACH = 3
"""Around the last corner, so that a double click closes the shape."""
SPACING = 5
"""Between the corners that a drag leaves."""
MOST_DOTS = 200
CUTTING = 255, 110, 110


class PolygonTool(Tool):
    title = "Polygon"
    icon = "mdi6.vector-polygon"
    key = "P"
    help = "Click the corners of an object, or drag along its edge. Start with Shift to add, or the right button to cut"
    reshapes = True

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing, self._viewport = editing, editing.document.viewport
        self._corners: list[Point] = []
        self._first = Press((0, 0), removes=False, exact=False)
        self._dragged = False
        self._viewport.pointer.subscribe(self._show)
        editing.document.playhead.index.subscribe(self._leave_frame)

    def hint(self) -> str:
        if self._corners:
            return "Enter, a double click or the first corner closes the shape. Backspace takes a corner back."
        if item := self._editing.document.selected.value:
            does = "makes the next object" if self._editing.marked_box else "outlines it in this frame"
            edits = f"Drag a corner of “{item.name}”; start with Shift to add to it, or the right button to cut."
            return f"{edits} Any other shape {does}."
        return "Click the corners of an object, or drag along its edge."

    @property
    def unfinished(self) -> bool:
        return bool(self._corners)

    def press(self, press: Press) -> None:
        if not self._corners:
            self._editing.hold_frame()
            self._first, self._dragged = press, False
        elif self._closes(press.point) or self._apart(press.point, self._corners[-1]) <= REPEAT_REACH:
            self.finish()
            return
        self._corners.append(press.point)
        self._show()

    def drag(self, point: Point) -> None:
        if self._corners and self._apart(point, self._corners[-1]) >= SPACING:
            self._dragged = True
            self._corners.append(point)
            self._show()

    def release(self) -> None:
        if self._corners and self._closes(self._corners[-1]):
            self.finish()

    def finish(self) -> None:
        if len(corners := self._corners) < 3:
            return
        self.abandon()
        editing, shape = self._editing, self._viewport.picture_size[::-1]
        drawn = partial(polygon_mask, shape, corners)
        if self._first.removes:
            if editing.has_object:
                editing.ask(Edit.reshaping("Cut", lambda mask: difference(mask, drawn())))
        elif self._first.exact:
            editing.ask(Edit.reshaping("Polygon", lambda mask: union(mask, drawn())))
        else:
            # In a video, the shape outlines the selected object if the user has not yet marked that in this frame.
            if editing.marked_box:
                editing.document.start_new_object()
            # Those of a drag lie too close together to be moved one by one.
            placed = [] if self._dragged else [Outline.through(corners)]
            editing.ask(Edit.reshaping("Polygon", lambda _: remember(drawn(), placed), may_empty=False))

    def retract(self) -> None:
        self._corners = self._corners[:-1]
        if self._corners:
            self._show()
        else:
            self.abandon()

    def abandon(self) -> None:
        self._corners = []
        super().abandon()

    def _leave_frame(self) -> None:
        if self._corners:
            self.abandon()

    def _apart(self, point: Point, other: Point) -> float:
        return math.dist(point, other) * self._viewport.scale

    def _closes(self, point: Point) -> bool:
        first = self._corners[0]
        has_left = any(self._apart(corner, first) > CLOSING_REACH for corner in self._corners)
        return len(self._corners) >= 3 and has_left and self._apart(point, first) <= CLOSING_REACH

    def _show(self) -> None:
        if not (corners := self._corners):
            return
        color, pointer = CUTTING if self._first.removes else WHITE, self._viewport.pointer.value or corners[-1]
        closing = self._closes(pointer)
        marks: list[Mark] = [Line((*corners, corners[0] if closing else pointer), color)]
        if len(corners) > 1 and not closing:
            marks.append(Line((pointer, corners[0]), color, 1, dashed=True))
        marks += [Dot(corner, color, 2) for corner in corners[1:][-MOST_DOTS:]]
        self.sketch.set([*marks, Dot(corners[0], color, 6 if closing else 3.5)])
