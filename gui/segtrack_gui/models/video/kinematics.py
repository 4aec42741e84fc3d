"""Keeps the objects' trajectories, their charts and their multiple exposure in step with the project."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from segtrack.calibration import Calibration
from segtrack.charts import Chart
from segtrack.motion_pictures import motion_charts, multiple_exposure
from segtrack.palettes.parsing import hex_code
from segtrack.previews import Preview
from segtrack.project import ProjectObject
from segtrack.states import State
from segtrack.trajectories import Trajectory, trajectory, units
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.marks import Dot, Line, Mark
from segtrack_gui.models.scenes import Scene

MOST_PLOTTED = 8
"""With no object selected. More curves could not be told apart."""
TRAILS = {"25": "Last 25 frames", "200": "Last 200 frames", "all": "Whole path", "0": "None"}
MOST_TRAILS = 40
"""Besides the selected object's. More would hide the picture, and slow its drawing."""
TRAIL_POINTS = 1000
"""Shared by all objects. More would follow long paths more closely, and slow playback."""

type States = dict[ProjectObject, dict[int, State]]


@dataclass(frozen=True, eq=False)
class Measured:
    paths: dict[ProjectObject, Trajectory]
    """Of the objects that are not hidden, within the range."""
    charts: list[Chart]
    times: list[float]
    """The true time of every frame."""
    units: dict[str, str]


class Kinematics:
    def __init__(self, document: Document, active: Value[bool]) -> None:
        self.measured: Value[Measured | None] = Value(None)
        self.exposure: Value[Scene | None] = Value(None)
        self.trail = document.remembered.value("trail", "200")
        self._document, self._active = document, active
        self._measurer, self._exposer = document.worker(interrupts=False), document.worker()
        self._exposed: object = None
        playhead = document.playhead
        for event in (active, document.changed, document.selected, playhead.times, playhead.limits):
            event.subscribe(self._follow)

    def calibrate(self, **changes: Any) -> None:
        self._document.project.calibrate(replace(self._document.project.calibration, **changes))

    def figures(self) -> dict[str, str]:
        """Of the selected object in the frame on the screen, with their units. Unknown ones are left out."""
        measured, item = self.measured.value, self._document.selected.value
        if not measured or not item or item not in measured.paths:
            return {}
        index, unit = self._document.playhead.scene.value.frame.index, measured.units
        now = measured.paths[item].within(range(index, index + 1))
        if not len(now.frames):
            return {}
        (x, y), speed, area = now.positions[0], now.speeds[0], now.areas[0]
        found = {"x": (x, "length"), "y": (y, "length"), "Speed": (speed, "speed"), "Area": (area, "area")}
        return {
            name: f"{_rounded(value)} {unit[kind]}" for name, (value, kind) in found.items() if math.isfinite(value)
        }

    def trails(self) -> list[Mark]:
        """The paths, each with a dot where its object is in the frame on the screen."""
        playhead, paths = self._document.playhead, self.measured.value.paths if self.measured.value else {}
        index = playhead.scene.value.frame.index
        reach = playhead.span if self.trail.value == "all" else range(index + 1 - int(self.trail.value), index + 1)
        marks: list[Mark] = []
        trailed = [
            item for place, item in enumerate(paths) if place < MOST_TRAILS or item is self._document.selected.value
        ]
        for item in trailed:
            path = paths[item]
            lines = path.within(reach).trail(TRAIL_POINTS // len(trailed) + 1)
            marks += [Line(line.tolist(), item.color, 2) for line in lines]
            marks += [Dot((x, y), item.color) for x, y in path.within(range(index, index + 1)).pixels.tolist()]
        return marks

    def _follow(self) -> None:
        if not self._active.value:
            return
        project, playhead, selected = self._document.project, self._document.playhead, self._document.selected.value
        states = {item: dict(item.states) for item in project.objects if not item.hidden}
        plotted = [selected] if selected and selected in states else list(states)[:MOST_PLOTTED]
        colors = {item: hex_code(item.color) for item in plotted}
        span, scene = playhead.span, playhead.scene.value
        self._measurer.submit(partial(self._measure, states, colors, span, project.calibration), self.measured.set)
        if (states, span) != self._exposed:
            self._exposed = states, span
            self._exposer.submit(partial(self._expose, states, span, scene), self.exposure.set)

    def _measure(
        self, states: States, colors: dict[ProjectObject, str], span: range, calibration: Calibration, _: Job
    ) -> Measured:
        shown = self._document.project.video.times
        paths = {item: trajectory(each, shown, calibration).within(span) for item, each in states.items()}
        plotted = [(paths[item], color) for item, color in colors.items() if len(paths[item].frames) > 1]
        charts = motion_charts(plotted, calibration) if plotted else []
        return Measured(paths, charts, calibration.times(shown).tolist(), units(calibration))

    def _expose(self, states: States, span: range, scene: Scene, job: Job) -> Scene | None:
        if not states:
            return None
        picture = multiple_exposure(self._document.project.video, list(states.values()), span, job.progress)
        return Scene(scene.frame, Preview.of_image(picture), ())


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.4g}"
