"""The zoom and pan that the panes share."""

from segtrack.boxes import Point as Point
from segtrack_gui.models.events import Event, Value

MARGIN = 12
"""Around a fitted picture, so that a drag can start outside its edge."""
MOST_SCALE = 64.0
LEAST_SCALE = 0.5
"""Of the fitted scale, or of 100% if that is smaller."""


class Viewport(Event):
    """Maps between picture pixels and pane coordinates, which are the window system's logical pixels."""

    def __init__(self, picture_size: tuple[int, int]) -> None:
        super().__init__()
        self.picture_size = picture_size
        self.scale = 1.0
        self.pixel_ratio = 1.0
        """Screen pixels per logical pixel."""
        self.pointer: Value[Point | None] = Value(None)
        """Where in the picture the mouse is."""
        self._pane_size: Point = (1.0, 1.0)
        self._origin: Point = (0.0, 0.0)
        self._fitted = True

    @property
    def zoom(self) -> float:
        """Screen pixels per picture pixel."""
        return self.scale * self.pixel_ratio

    @property
    def pointed_pixel(self) -> tuple[int, int] | None:
        return self.pointer.value and self.pixel_at(self.pointer.value)

    def to_picture(self, point: Point) -> Point:
        return (point[0] - self._origin[0]) / self.scale, (point[1] - self._origin[1]) / self.scale

    def to_pane(self, point: Point) -> Point:
        return point[0] * self.scale + self._origin[0], point[1] * self.scale + self._origin[1]

    def box_on_pane(self, box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
        return *self.to_pane(box[:2]), box[2] * self.scale, box[3] * self.scale

    def pixel_at(self, point: Point) -> tuple[int, int] | None:
        """The pixel that holds a point of the picture, or None outside it."""
        width, height = self.picture_size
        return (int(point[0]), int(point[1])) if 0 <= point[0] < width and 0 <= point[1] < height else None

    def resize(self, pane_size: Point, pixel_ratio: float) -> None:
        center = self.to_picture(self._middle)
        self._pane_size, self.pixel_ratio = pane_size, pixel_ratio
        if self._fitted:
            self.fit()
        else:
            self._place(center, self._middle)

    def fit(self) -> None:
        self._fitted = True
        self.scale = self._fitted_scale
        self._place((self.picture_size[0] / 2, self.picture_size[1] / 2), self._middle)

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        """What is under `anchor`, or in the middle of the pane, stays there."""
        anchor = anchor or self._middle
        point = self.to_picture(anchor)
        least = LEAST_SCALE * min(self._fitted_scale, 1 / self.pixel_ratio)
        self._fitted = False
        self.scale = min(max(self.scale * factor, least), MOST_SCALE)
        self._place(point, anchor)

    def zoom_to(self, zoom: float) -> None:
        self.zoom_by(zoom / self.zoom)

    def reveal(self, point: Point) -> None:
        """Bring a point of the picture to the middle, if it is out of sight."""
        if not all(0 <= at < side for at, side in zip(self.to_pane(point), self._pane_size, strict=True)):
            self._place(point, self._middle)

    def pan_by(self, right: float, down: float) -> None:
        self._fitted = False
        self._place((0, 0), (self._origin[0] + right, self._origin[1] + down))

    @property
    def _middle(self) -> Point:
        return self._pane_size[0] / 2, self._pane_size[1] / 2

    @property
    def _fitted_scale(self) -> float:
        sides = zip(self._pane_size, self.picture_size, strict=True)
        return min(MOST_SCALE, *(max(pane - 2 * MARGIN, 1) / picture for pane, picture in sides))

    def _place(self, point: Point, where: Point) -> None:
        # A sliver stays in sight, so that the picture cannot be lost off the edge.
        x, y = (
            min(max(target - source * self.scale, MARGIN - side * self.scale), pane - MARGIN)
            for source, target, side, pane in zip(point, where, self.picture_size, self._pane_size, strict=True)
        )
        self._origin = x, y
        self.announce()
