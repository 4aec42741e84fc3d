"""Calibrate the picture, and see where objects are, how fast they move and how large they are."""

from dataclasses import replace

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.files.exporting import Offer
from segtrack_gui.models.files.offers import offer_objects
from segtrack_gui.models.marks import Dot, Label, Line, Mark
from segtrack_gui.models.video.kinematics import Kinematics
from segtrack_gui.models.viewport import Point
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.calibrating import Ends, OriginTool, RulerTool, ruler_marks
from segtrack_gui.views.controls import ElidedLabel
from segtrack_gui.views.video.measure_panel import MeasurePanel
from segtrack_gui.views.video.motion_plots import MotionPlots

AXIS_LENGTH = 44
"""Of the lines at the origin, in pane pixels."""


class MeasureMode(Mode):
    title = "Measure"
    help = "Give the picture a scale, and see position, speed and area in real units"

    panel: MeasurePanel

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.kinematics = kinematics = Kinematics(document, self.active)
        self._ruler = RulerTool(document.viewport, lambda: document.project.calibration.line, self._set_line)
        self.tools = [self._ruler, OriginTool(lambda point: kinematics.calibrate(origin=point))]
        self.tool = Value(self.tools[0])
        self.scene = kinematics.exposure
        self.changes_with(self.scene, self.tool, document.changed)
        for event in (kinematics.measured, kinematics.trail, document.changed):
            event.subscribe(self.highlighted.announce)
        is_still = document.project.video.is_still
        self.header = ElidedLabel("Objects" if is_still else "Multiple exposure  ·  at even steps in time", "muted")
        self.panel = MeasurePanel(document, kinematics, self.active)
        self.plots = None if is_still else MotionPlots(kinematics, document.playhead)
        self.drawer.set(self.plots)
        self.menus = {"&Measure": [self.panel.no_ruler, self.panel.no_origin]}

    def placeholder(self) -> str:
        if any(not item.hidden for item in self._document.project.objects):
            return ""
        return f"Make an object in the {'Track' if self.plots else 'Segment'} tab, to measure it here."

    def hint(self) -> str:
        if self.tool.value is not self._ruler:
            return "Click the point from which positions are measured. Export writes the figures as CSV."
        if self._document.project.calibration.line:
            return (
                "Type the ruler's true length, or drag its ends. X sets the origin. Export writes the figures as CSV."
            )
        return "Drag along something whose length you know, to measure in real units."

    def offers(self) -> list[Offer]:
        offers = offer_objects(self._document)
        return [
            *(replace(each, title="The measurements", formats={"csv": each.formats["csv"]}) for each in offers),
            *offers,
        ]

    def marks(self) -> list[Mark]:
        calibration, marks = self._document.project.calibration, self.kinematics.trails()
        if calibration.line and not self._ruler.sketch.value:
            (x, y), (other_x, other_y) = calibration.line
            middle = (x + other_x) / 2, (y + other_y) / 2
            marks += [*ruler_marks(calibration.line), Label(middle, f"{calibration.length:g} {calibration.unit}")]
        return marks + (self._axes(calibration.origin) if calibration.origin else [])

    def _axes(self, origin: Point) -> list[Mark]:
        (x, y), length = origin, AXIS_LENGTH / self._document.viewport.scale
        right, top = (x + length, y), (x, y - length)
        return [Line((top, origin, right)), Dot(origin), Label(right, "x"), Label(top, "y")]

    def _set_line(self, ends: Ends) -> None:
        self.kinematics.calibrate(line=ends)
        self.panel.ask_for_length()
