"""Vector drawings on a picture. Positions are in picture pixels, and sizes in the pane's, whatever the zoom."""

from collections.abc import Sequence
from typing import NamedTuple

from segtrack.project import Color
from segtrack_gui.models.viewport import Point

WHITE = 255, 255, 255


class Line(NamedTuple):
    points: Sequence[Point]
    color: Color = WHITE
    width: float = 1.5
    dashed: bool = False


class Dot(NamedTuple):
    point: Point
    color: Color = WHITE
    radius: float = 3.5


class Label(NamedTuple):
    """A few words on a tag, just above and to the right of a point."""

    point: Point
    text: str
    color: Color = WHITE


type Mark = Line | Dot | Label
