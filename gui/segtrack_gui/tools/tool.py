"""What every tool has in common."""

from typing import ClassVar, NamedTuple

from segtrack.boxes import Box
from segtrack_gui.models.events import Value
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


class Tool:
    title: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    help: ClassVar[str]

    def __init__(self) -> None:
        self.sketch: Value[Box | Stroke | None] = Value(None)
        """What the panes draw of a gesture that is under way."""

    def press(self, press: Press) -> None:
        pass

    def drag(self, point: Point) -> None:
        """Only called once the pointer has moved further than a shaky click would take it."""

    def release(self) -> None:
        pass

    def abandon(self) -> None:
        """Drop the gesture that is under way."""
        self.sketch.set(None)
