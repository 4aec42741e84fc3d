"""Hands the mouse to the chosen tool, or to the handles of a box where those lie on top."""

from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.labeling.editing import Editing
from segtrack_gui.models.viewport import Point
from segtrack_gui.tools.select import Grip, SelectTool
from segtrack_gui.tools.tool import Press, Sketch, Tool


class Pointer:
    def __init__(self, editing: Editing, tools: list[Tool], chosen: Value[Tool]) -> None:
        self.chosen = chosen
        self.sketched = Event()
        self.selector = SelectTool(editing)
        self._working = self._last = chosen.value
        self._click: Point | None = None
        for tool in tools:
            tool.abandoned.subscribe(self._abandon)
        for event in (editing.progressed, *(tool.sketch for tool in (*tools, self.selector))):
            event.subscribe(self.sketched.announce)
        chosen.subscribe(self._switch)

    @property
    def sketch(self) -> Sketch | None:
        return self.selector.sketch.value or self.chosen.value.sketch.value

    def handles(self) -> list[Point]:
        return list(self.selector.handles().values()) if self.chosen.value.arranges and not self.sketch else []

    def handle_at(self, point: Point) -> Grip | None:
        return self.selector.handle_at(point) if self.chosen.value.arranges else None

    def press(self, press: Press) -> None:
        on_handle = not press.removes and self.handle_at(press.point)
        self._working = self.selector if on_handle else self.chosen.value
        self._click = press.point if self._working.arranges and not (on_handle or press.removes) else None
        self._working.press(press)

    def drag(self, point: Point) -> None:
        self._click = None
        self._working.drag(point)

    def release(self) -> None:
        click, self._click = self._click, None
        self._working.release()
        if click:
            self.selector.select_at(click)

    def _abandon(self) -> None:
        self._click = None
        self.selector.abandon()

    def _switch(self) -> None:
        self._last.abandon()
        self._last = self.chosen.value
        self.sketched.announce()
