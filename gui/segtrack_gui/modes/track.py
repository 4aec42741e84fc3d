"""Mark objects, follow them through the video beside the back-projection, and correct them."""

from segtrack.boxes import Box
from segtrack.coverage import Status
from segtrack.project import ProjectObject
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, derived
from segtrack_gui.models.files.exporting import Offer
from segtrack_gui.models.files.offers import offer_objects
from segtrack_gui.models.labeling.hover import Hover
from segtrack_gui.models.labeling.picker import Picker
from segtrack_gui.models.marks import Label, Line, Mark
from segtrack_gui.models.scenes import Highlight
from segtrack_gui.models.video.back_projection import BackProjection
from segtrack_gui.models.video.moving_objects import MovingObjects
from segtrack_gui.models.video.tracking import Tracking
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.accept import AcceptTool
from segtrack_gui.tools.box import BoxTool
from segtrack_gui.tools.editing import editing_tools
from segtrack_gui.tools.pick import PickTool
from segtrack_gui.views.controls import ElidedLabel, separator
from segtrack_gui.views.video.track_panel import TrackPanel

MOST_GAPS_SHOWN = 5
"""Labels of lost objects. More would cover the picture."""


class TrackMode(Mode):
    title = "Track"
    help = "Draw a box around an object, and follow it through the video"

    panel: TrackPanel

    def __init__(self, document: Document, picker: Picker) -> None:
        super().__init__()
        self._document, self._coverages = document, document.coverages
        self.tracking, self.moving = tracking, moving = Tracking(document), MovingObjects(document)
        pick = PickTool(document.viewport, picker)
        self.tools = [BoxTool(document.viewport, tracking.place_box), pick, *editing_tools(document)]
        self.tool = Value(self.tools[0])
        self._accept = AcceptTool(moving)
        picking = derived(
            lambda: self.active.value and self.tool.value is pick and not tracking.running,
            *(self.active, self.tool, tracking.worker.changed),
        )
        picker.segmenter.work_while(picking)  # At other times it would only slow down stepping and tracking.
        self._hover = Hover(document, picker.segmenter, picking)
        moving.open.subscribe(self._follow_offer)
        self.active.subscribe(moving.dismiss)
        panes = document.editing.panes
        projecting = derived(lambda: self.active.value and panes.value > 1, self.active, panes)
        self.scene = BackProjection(document, projecting).scene
        self._lost = derived(self._is_lost, document.playhead.scene, document.selected)
        self.changes_with(self.scene, self.tool, self._lost, tracking.worker.changed)
        self.changes_with(document.selected, document.changed)
        for event in (moving.offered, self._hover.highlight):
            event.subscribe(self.highlighted.announce)
        self.header = ElidedLabel("Back-projection  ·  bright where the object's colours are", "muted")
        self.panel = panel = TrackPanel(document, tracking, moving, self.active)
        corrections = [panel.absent, panel.clear, panel.clear_tracked]
        self.menus = {"&Track": [panel.toggle, panel.only, panel.search, separator(panel), *corrections]}

    def placeholder(self) -> str:
        return "Drag a box around an object to see where its colours are."

    def hint(self) -> str:
        item = self._document.selected.value
        if self.tracking.running:
            return "Esc stops, and keeps what has been tracked."
        if own := self.tool.value.hint():
            return own
        if not item:
            verb = "Click" if isinstance(self.tool.value, PickTool) else "Drag a box around"
            return f"{verb} an object to follow, or let “Find moving objects” offer some."
        if self._lost.value:
            return f"“{item.name}” is lost here. Mark it if you see it, and press Track; or press A if it is absent."
        if isinstance(self.tool.value, PickTool):
            return f"Click to add to “{item.name}”; the right button takes away. Then press Track."
        if len(item.states) == 1:
            return f"Press Track to follow “{item.name}”, or box another object first."
        count = len(self._coverages.of(item).doubts())
        doubts = f"{count} doubtful stretch{'es' * (count != 1)}: D goes there" if count else "no doubtful frames"
        return f"“{item.name}” has {doubts}. Space plays. To correct it, drag a new box and press Track."

    def offers(self) -> list[Offer]:
        return offer_objects(self._document)

    def highlights(self) -> list[Highlight]:
        return [*self.moving.offered.value.values(), *filter(None, [self._hover.highlight.value])]

    def marks(self) -> list[Mark]:
        index, objects = self._document.playhead.scene.value.frame.index, self._document.project.objects
        gone = [item for item in objects if not item.hidden and (state := item.states.get(index)) and not state.box]
        marks: list[Mark] = [Line(_corners(mask.box), dashed=True) for mask in self.moving.offered.value]
        for item in gone[-MOST_GAPS_SHOWN:]:
            seen = self._coverages.of(item).nearest_visible(index)
            if seen is not None and (box := item.states[seen].box):
                word = "absent" if self._status(item) == Status.ABSENT else "lost"
                marks.append(Line(_corners(box), item.color, 1, dashed=True))
                marks.append(Label((box.x, box.y), f"{word}: {item.name}", item.color))
        return marks

    def _status(self, item: ProjectObject) -> int:
        index = self._document.playhead.scene.value.frame.index
        return int(self._coverages.of(item).status[index])

    def _is_lost(self) -> bool:
        item = self._document.selected.value
        return bool(item and self._status(item) == Status.LOST)

    def _follow_offer(self) -> None:
        if self.moving.open.value:
            self.tool.set(self._accept)
        elif self.tool.value is self._accept:
            self.tool.set(self.tools[0])


def _corners(box: Box) -> list[tuple[float, float]]:
    left, top, right, bottom = box.x, box.y, box.x + box.w, box.y + box.h
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
