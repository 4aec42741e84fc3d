"""Click or scribble on what belongs to an object, or on what does not."""

import math

from segtrack_gui.models.labeling.picker import Picker
from segtrack_gui.models.viewport import Point, Viewport
from segtrack_gui.tools.tool import Press, Stroke, Tool

SPACING = 4
"""Between the points of a scribble, in pane pixels. Closer ones say nothing new, and slow the selection."""


class PickTool(Tool):
    title = "Pick"
    icon = "mdi6.auto-fix"
    key = "W"
    help = "Click or scribble on an object. The right button or Alt takes away; Shift takes exactly the outlined region"

    def __init__(self, viewport: Viewport, picker: Picker) -> None:
        super().__init__()
        self._viewport = viewport
        self._picker = picker
        self._press: Press | None = None
        self._points: list[Point] = []

    def press(self, press: Press) -> None:
        self._press, self._points = press, [press.point]

    def drag(self, point: Point) -> None:
        if self._press:
            x, y = self._points[-1]
            steps = int(math.dist((x, y), point) * self._viewport.scale / SPACING)
            shares = (step / steps for step in range(1, steps + 1))
            self._points += [(x + (point[0] - x) * share, y + (point[1] - y) * share) for share in shares]
            self.sketch.set(Stroke(tuple(self._points), self._press.removes))

    def release(self) -> None:
        press, pixels = self._press, list(dict.fromkeys(filter(None, map(self._viewport.pixel_at, self._points))))
        self.abandon()
        if press and pixels:
            self._picker.mark(pixels, inside=not press.removes, exact=press.exact)

    def abandon(self) -> None:
        self._press = None
        super().abandon()
