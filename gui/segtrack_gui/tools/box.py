"""Drag a box."""

from collections.abc import Callable

from segtrack.boxes import Box
from segtrack_gui.models.labeling.editing import Editing
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.tool import Press, Tool


class BoxTool(Tool):
    title = "Box"
    icon = "mdi6.selection-drag"
    key = "R"
    help = "Drag a box around an object"
    arranges = True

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


class PlainBoxTool(BoxTool):
    title = "Plain box"
    icon = "mdi6.vector-rectangle"
    key = "Shift+R"
    help = "Drag a box that stays a box, for a detection data set"

    def __init__(self, editing: Editing) -> None:
        super().__init__(editing.document.viewport, self._place)
        self._editing = editing

    def hint(self) -> str:
        return "Each drag makes an object. Click one to select it, and drag its handles to adjust it."

    def _place(self, box: Box) -> None:
        """In a video, the selected object gets the box in a frame where the user has not yet marked it."""
        document, index = self._editing.document, self._editing.hold_frame()
        item = document.selected.value
        if not item or self._editing.marked_box:
            document.selected.set(document.project.add_object(frame=index, box=box))
        elif self._editing.allows(item):
            document.project.set_keyframe(item, index, box=box)


def _on_grid(point: Point) -> Point:
    return round(point[0]), round(point[1])
