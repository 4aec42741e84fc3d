"""Paint pixels into an object, or rub them out."""

import math
from typing import ClassVar

from segtrack.mask_edits import difference, stroke_mask, union
from segtrack.masks import PackedMask
from segtrack.overlays import object_color
from segtrack_gui.models.events import Value
from segtrack_gui.models.labeling.editing import Edit, Editing, Swath
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.viewport import Point
from segtrack_gui.tools.tool import Press, Tool

SIZES = (1, 3, 5, 7, 11, 15, 21, 29, 41, 57, 81, 115, 161, 225, 321, 451)
"""Odd, so that the tip lies evenly around the pixel under the pointer."""


class BrushTool(Tool):
    title = "Brush"
    icon = "mdi6.brush"
    key = "B"
    help = "Paint an object. The right button or Alt erases"
    erases: ClassVar[bool] = False
    size: Value[int]

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing, self._document = editing, editing.document
        self.size = editing.brush_size

    def hint(self) -> str:
        if item := self._document.selected.value:
            return (
                f"Paint to add to “{item.name}”; the right button erases. [ and ] set the size. N starts a new object."
            )
        return "Paint to make an object. [ and ] set the size."

    def press(self, press: Press) -> None:
        self._editing.hold_frame()
        item, erases = self._document.selected.value, self.erases or press.removes
        if erases and not self._editing.has_object:
            self._document.tell(Notice("Select the object to erase from: Ctrl-click it, or choose it in the list."))
        elif self._editing.allows(item):
            color = item.color if item else object_color(self._document.project.last_id + 1)
            self.sketch.set(Swath([_centered(press.point)], self.size.value, None if erases else color))

    def drag(self, point: Point) -> None:
        if isinstance(swath := self.sketch.value, Swath) and _centered(point) != swath.points[-1]:
            swath.points.append(_centered(point))
            self.sketch.announce()

    def release(self) -> None:
        if not isinstance(swath := self.sketch.value, Swath):
            return
        shape, combine = self._document.viewport.picture_size[::-1], union if swath.color else difference

        def paint(mask: PackedMask | None) -> PackedMask | None:
            return combine(mask, stroke_mask(shape, swath.points, swath.width))

        self._editing.ask(Edit.reshaping("Paint" if swath.color else "Erase", paint, swath=swath))
        self.abandon()


class EraserTool(BrushTool):
    title = "Eraser"
    icon = "mdi6.eraser"
    key = "E"
    help = "Rub pixels out of the selected object"
    erases = True

    def hint(self) -> str:
        if item := self._document.selected.value:
            return f"Drag to erase from “{item.name}”. [ and ] set the size. Ctrl-click selects another object."
        return "Ctrl-click an object, or choose it in the list, to erase from it."


def _centered(point: Point) -> Point:
    return math.floor(point[0]) + 0.5, math.floor(point[1]) + 0.5
