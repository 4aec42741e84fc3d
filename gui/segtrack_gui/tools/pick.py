"""Click regions into an object, or out of it."""

from segtrack_gui.models.picker import Picker
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.tool import Tool


class PickTool(Tool):
    title = "Pick"
    icon = "mdi6.auto-fix"
    key = "W"
    help = "Click a region to add it to the object. Right-click or Alt-click takes it out"

    def __init__(self, viewport: Viewport, picker: Picker) -> None:
        super().__init__()
        self._viewport = viewport
        self._picker = picker

    def press(self, point: Point, removes: bool) -> None:
        if pixel := self._viewport.pixel_at(point):
            self._picker.click(pixel, inside=not removes)
