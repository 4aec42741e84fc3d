"""Click an object to select it, and drag its box or the handles of that."""

import math
from typing import NamedTuple

from segtrack.boxes import Box
from segtrack.mask_edits import covers
from segtrack.project import ProjectObject
from segtrack.states import State
from segtrack_gui.models.labeling.editing import Editing
from segtrack_gui.models.viewport import Point
from segtrack_gui.tools.tool import Press, Tool

type Grip = tuple[int, int]
"""Across and down: -1 holds the left or top side, 1 the other, and 0 neither. (0, 0) holds the whole box."""
WHOLE = 0, 0

# In pane pixels.
REACH = 7
"""Around a handle. More would get in the way of drawing a box beside another."""
ROOM_FOR_MIDDLES = 32
"""A shorter side has no handle in its middle."""


class _Held(NamedTuple):
    item: ProjectObject
    frame: int
    box: Box
    grip: Grip
    start: Point


class SelectTool(Tool):
    title = "Select"
    icon = "mdi6.cursor-default-outline"
    key = "V"
    help = "Click an object to select it. Drag a box, a handle, or a corner of a mask"
    arranges = True
    reshapes = True

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing, self._document, self._viewport = editing, editing.document, editing.document.viewport
        self._start: Point | None = None
        self._held: _Held | None = None

    def hint(self) -> str:
        if self._adjustable():
            return "Drag the box to move it, or a handle to resize it. Another click selects what lies behind."
        if self._document.selected.value:
            return "Drag a corner, or the middle of a side. The right button removes a corner. A click selects."
        return "Click an object to select it. Another click selects what lies behind."

    def handles(self) -> dict[Grip, Point]:
        if not (box := self._adjustable()):
            return {}
        x, y = box.center
        across, down = ((-1, 1, 0) if side * self._viewport.scale >= ROOM_FOR_MIDDLES else (-1, 1) for side in box[2:])
        return {(a, d): (x + a * box.w / 2, y + d * box.h / 2) for a in across for d in down if (a, d) != WHOLE}

    def handle_at(self, point: Point) -> Grip | None:
        distances = {grip: math.dist(point, at) * self._viewport.scale for grip, at in self.handles().items()}
        return min((grip for grip in distances if distances[grip] <= REACH), key=distances.__getitem__, default=None)

    def select_at(self, point: Point) -> None:
        """The smallest object there, or the next larger one if that is selected already."""
        found, selected = self._objects_at(point), self._document.selected
        place = found.index(selected.value) + 1 if selected.value in found else 0
        selected.set(found[place % len(found)] if found else None)

    def press(self, press: Press) -> None:
        self._start, self._held = None if press.removes else press.point, None

    def drag(self, point: Point) -> None:
        if self._start:
            self._held, self._start = self._take_hold(self._start), None
        if held := self._held:
            shift = round(point[0] - held.start[0]), round(point[1] - held.start[1])
            self.sketch.set(_dragged(held.box, held.grip, shift, self._viewport.picture_size) or self.sketch.value)

    def release(self) -> None:
        held, box = self._held, self.sketch.value
        self.abandon()
        if held and isinstance(box, Box) and box != held.box and held.item is self._document.selected.value:
            with self._document.changing("Move box" if held.grip == WHOLE else "Resize box"):
                if self._editing.allows(held.item):
                    self._document.project.set_keyframe(held.item, held.frame, box=box)

    def abandon(self) -> None:
        self._held = self._start = None
        super().abandon()

    def _take_hold(self, start: Point) -> _Held | None:
        index, grip = self._editing.hold_frame(), self.handle_at(start)
        if not grip and self._document.selected.value not in self._objects_at(start):
            self.select_at(start)
        item, box = self._document.selected.value, self._adjustable()
        return _Held(item, index, box, grip or WHOLE, start) if item and box else None

    def _adjustable(self) -> Box | None:
        """The selected object's box, unless that only frames a mask which the user made."""
        item, playhead = self._document.selected.value, self._document.playhead
        if not item or item.locked or item.hidden or playhead.playing.value:
            return None
        state = item.states.get(playhead.scene.value.frame.index)
        return state.box if state and shows_box(state) else None

    def _objects_at(self, point: Point) -> list[ProjectObject]:
        visible = self._document.project.visible(self._document.playhead.scene.value.frame.index)
        sizes = {item: size for item, state in visible if not item.hidden and (size := _size_if_hit(state, point))}
        return sorted(sizes, key=sizes.__getitem__)


def shows_box(state: State) -> bool:
    return not (state.keyframe and state.packed_mask and state.packed_mask.box == state.box)


def _size_if_hit(state: State, point: Point) -> float:
    if state.packed_mask and covers(state.packed_mask, point):
        return state.packed_mask.area
    box = state.box
    inside = box and 0 <= point[0] - box.x < box.w and 0 <= point[1] - box.y < box.h
    return box.w * box.h if box and inside and shows_box(state) else 0


def _dragged(box: Box, grip: Grip, shift: tuple[int, int], size: tuple[int, int]) -> Box | None:
    """A side that is dragged past the opposite one swaps with it. A moved box stops at the edge of the picture."""
    spans = []
    for start, length, side, step, limit in zip(box[:2], box[2:], grip, shift, size, strict=True):
        if grip == WHOLE:
            start = max(min(start + step, limit - length), 0)
        spans.append((start + step * (side < 0), start + length + step * (side > 0)))
    (left, right), (top, bottom) = spans
    return Box.between((left, top), (right, bottom)).clipped(size[::-1])
