"""What every tool has in common."""

from typing import ClassVar

from segtrack.boxes import Box
from segtrack_gui.models.events import Value
from segtrack_gui.models.viewport import Point


class Tool:
    title: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    help: ClassVar[str]

    def __init__(self) -> None:
        self.sketch: Value[Box | None] = Value(None)
        """What the panes draw of a gesture that is under way."""

    def press(self, point: Point, removes: bool) -> None:
        """`removes` is for the right button, or the left one with Alt."""

    def drag(self, point: Point) -> None:
        """Only called once the pointer has moved further than a shaky click would take it."""

    def release(self) -> None:
        pass

    def abandon(self) -> None:
        """Drop the gesture that is under way."""
        self.sketch.set(None)
