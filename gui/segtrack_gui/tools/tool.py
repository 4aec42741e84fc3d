"""What every tool has in common."""

from typing import ClassVar, NamedTuple

from segtrack.boxes import Box
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.labeling.editing import Swath
from segtrack_gui.models.marks import Mark
from segtrack_gui.models.viewport import Point


class Press(NamedTuple):
    point: Point
    removes: bool
    """For the right button, or the left one with Alt."""
    exact: bool
    """For Shift."""


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    removes: bool


type Sketch = Box | Stroke | Swath | Mark | list[Mark]


class Tool:
    title: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    help: ClassVar[str]
    arranges: ClassVar[bool] = False
    """Whether boxes keep their handles under this tool, and a plain click selects an object."""
    reshapes: ClassVar[bool] = False
    """Whether the selected mask shows corners that can be dragged."""
    size: Value[int] | None = None
    """For a tool with a round tip: its width in picture pixels."""

    def __init__(self) -> None:
        self.sketch: Value[Sketch | None] = Value(None)
        """What the panes draw of a gesture that is under way."""
        self.abandoned = Event()

    def hint(self) -> str:
        """What the user can do next, if the tool knows that better than its mode."""
        return ""

    @property
    def unfinished(self) -> bool:
        """Whether a gesture of several clicks is under way, which `finish` and `retract` act on."""
        return False

    def press(self, press: Press) -> None:
        pass

    def drag(self, point: Point) -> None:
        """Only called once the pointer has moved further than a shaky click would take it."""

    def release(self) -> None:
        pass

    def finish(self) -> None:
        pass

    def retract(self) -> None:
        """Take back the last click."""

    def abandon(self) -> None:
        """Drop the gesture that is under way."""
        self.sketch.set(None)
        self.abandoned.announce()
