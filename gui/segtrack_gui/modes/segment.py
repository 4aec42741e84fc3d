"""See an image beside its regions, and click them together into objects."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from segtrack.segmentation import VIEWS
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.picker import Picker
from segtrack_gui.models.segmenter import Segmenter
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.box import BoxTool
from segtrack_gui.tools.pick import PickTool
from segtrack_gui.views.controls import ElidedLabel, action, tool_button
from segtrack_gui.views.settings_form import SettingsForm, chooser


class SegmentMode(Mode):
    title = "Segment"
    help = "Split the picture into regions, and click them together into objects"

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.segmenter = segmenter = Segmenter(document, self.active)
        picker = Picker(document, segmenter)
        self.tools = [PickTool(document.viewport, picker), BoxTool(document.viewport, picker.enclose)]
        self.tool = Value(self.tools[0])
        self.scene = segmenter.scene
        self.changes_with(self.scene, self.tool, segmenter.worker.changed, segmenter.painter.changed)
        self.changes_with(document.playhead.scene, document.playhead.playing, document.selected)
        self.header = self._build_header()
        self.panel = self._build_panel()

    def placeholder(self) -> str:
        if self.segmenter.worker.busy or self.segmenter.painter.busy:
            return "Segmenting…"
        return "Click the picture to segment it." if self._document.playhead.settled else "Pause to see the regions."

    def hint(self) -> str:
        item = self._document.selected.value
        if isinstance(self.tool.value, BoxTool):
            return (
                f"Drag a box around “{item.name}”. N starts a new object." if item else "Drag a box around an object."
            )
        if item:
            return f"Click to add to “{item.name}”, right-click to take away. N starts a new object."
        return "Click a region to start a new object."

    def _summary(self) -> str:
        if current := self.segmenter.current:
            count = current.regions.n_regions
            return f"Segmentation  ·  {count:,} region{'s' * (count != 1)}"
        if self.segmenter.worker.busy:
            return "Segmentation  ·  working…"
        return "Segmentation  ·  out of date" if self.scene.value else "Segmentation"

    def _build_header(self) -> QWidget:
        header = QWidget()
        summary = ElidedLabel(role="muted")
        follow(lambda: summary.setText(self._summary()), self.changed)
        self.views = chooser(VIEWS, self.segmenter.view)
        self.views.setToolTip("How the regions are shown")
        row = QHBoxLayout(header)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(summary, 1)
        row.addWidget(self.views)
        return header

    def _build_panel(self) -> QWidget:
        panel, choices = QWidget(), self.segmenter.choices
        self.form = SettingsForm(choices)
        self.reset = action(
            panel, "Defaults", choices.reset, icon="mdi6.restore", help="Go back to the default settings"
        )
        follow(lambda: self.reset.setEnabled(not choices.are_defaults), choices)
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.form)
        column.addWidget(tool_button(self.reset, with_text=True), alignment=Qt.AlignmentFlag.AlignRight)
        return panel
