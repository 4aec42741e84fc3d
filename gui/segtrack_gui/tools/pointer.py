"""Hands the mouse to the chosen tool, or to the handles of a box or an outline where those lie on top."""

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Event, Value, derived
from segtrack_gui.models.labeling.outlines import Outlines
from segtrack_gui.models.marks import Mark
from segtrack_gui.models.viewport import Point
from segtrack_gui.tools.corners import CornerTool, Handle
from segtrack_gui.tools.select import Grip, SelectTool
from segtrack_gui.tools.tool import Press, Sketch, Tool


class Pointer:
    def __init__(self, document: Document, tools: list[Tool], chosen: Value[Tool]) -> None:
        self.chosen = chosen
        self.sketched = Event()
        self.selector = SelectTool(document.editing)
        outlines = Outlines(document, derived(lambda: chosen.value.reshapes, chosen))
        self._corners = CornerTool(document.viewport, outlines)
        self._document = document
        self._working = self._last = chosen.value
        self._click: Press | None = None
        """The press, until it turns into a drag."""
        for tool in tools:
            tool.abandoned.subscribe(self._abandon)
        sketches = (tool.sketch for tool in (*tools, self.selector, self._corners))
        for event in (document.editing.progressed, outlines.shown, *sketches):
            event.subscribe(self.sketched.announce)
        chosen.subscribe(self._switch)

    @property
    def sketch(self) -> Sketch | None:
        return self.selector.sketch.value or self._corners.sketch.value or self.chosen.value.sketch.value

    def handles(self) -> list[Point]:
        return list(self.selector.handles().values()) if self.chosen.value.arranges and not self.sketch else []

    def handle_at(self, point: Point) -> Grip | None:
        return self.selector.handle_at(point) if self.chosen.value.arranges else None

    def corners(self) -> list[Mark]:
        return self._corners.marks() if self._shows_corners else []

    def corner_at(self, point: Point) -> Handle | None:
        return self._corners.handle_at(point) if self._shows_corners else None

    def press(self, press: Press) -> None:
        if (notice := self._document.jobs.notice.value) and not notice.is_problem:
            self._document.tell(None)  # It has been seen, and the hint needs its room.
        corner = None if press.exact else self.corner_at(press.point)
        on_handle = not press.removes and self.handle_at(press.point)
        if corner and (corner.is_corner or not press.removes):
            self._working = self._corners
        else:
            self._working = self.selector if on_handle else self.chosen.value
        self._click = None if on_handle or press.removes else press
        self._working.press(press)

    def drag(self, point: Point) -> None:
        self._click = None
        self._working.drag(point)

    def release(self) -> None:
        click, self._click = self._click, None
        self._working.release()
        if click and self.chosen.value.arranges:
            self.selector.select_at(click.point)
        elif click and self._working is self._corners:  # The next polygon may well start at a corner of this one.
            self.chosen.value.press(click)

    @property
    def _shows_corners(self) -> bool:
        """Not beside the handles of a box, nor during a gesture."""
        return not (self.sketch or self.handles())

    def _abandon(self) -> None:
        self._click = None
        self.selector.abandon()
        self._corners.abandon()

    def _switch(self) -> None:
        self._last.abandon()
        self._last = self.chosen.value
        self.sketched.announce()
