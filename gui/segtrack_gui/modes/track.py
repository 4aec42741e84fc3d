"""Draw boxes, and follow them through the video beside the back-projection."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from segtrack_gui.models.back_projection import BackProjection
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.exporting import Offer
from segtrack_gui.models.offers import offer_objects
from segtrack_gui.models.tracking import DIRECTIONS, Tracking
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.box import BoxTool
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ElidedLabel, action
from segtrack_gui.views.settings_form import Field, SettingsForm, chooser


class TrackMode(Mode):
    title = "Track"
    help = "Draw a box around an object, and follow it through the video"

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.tracking = Tracking(document)
        self.tools = [BoxTool(document.viewport, self.tracking.place_box)]
        self.tool = Value(self.tools[0])
        self.scene = BackProjection(document, self.tracking, self.active).scene
        self.changes_with(self.scene, self.tracking.worker.changed, document.selected, document.changed)
        self.header = ElidedLabel("Back-projection  ·  bright where the colours match", "muted")
        self.panel = self._build_panel()

    def placeholder(self) -> str:
        return "" if self._document.project.objects else "Drag a box around an object to see where its colours are."

    def hint(self) -> str:
        if self.tracking.running:
            return "Esc stops, and keeps what has been tracked."
        if item := self._document.selected.value:
            return f"Press Track, or drag a new box to correct “{item.name}”. N starts a new object."
        return "Drag a box around an object to follow."

    def offers(self) -> list[Offer]:
        return offer_objects(self._document)

    def _build_panel(self) -> QWidget:
        panel = QWidget()
        self._toggle = action(panel, "Track", self._start_or_stop, "T", help="Follow every object, or stop")
        self.button = QPushButton()
        self.button.setProperty("role", "primary")
        self.button.setToolTip(self._toggle.toolTip())
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.clicked.connect(self._toggle.trigger)
        self.directions = chooser(DIRECTIONS, self.tracking.direction)
        self._options = [
            Field("Direction", "Which way to go through the video.", self.directions),
            SettingsForm(self.tracking.choices),
        ]
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.PADDING)
        for widget in (*self._options, self.button):
            column.addWidget(widget)
        follow(self._show_running, self.tracking.worker.changed)
        follow(self._show_ready, self.tracking.worker.changed, self._document.changed, self._document.playhead.times)
        return panel

    def _start_or_stop(self) -> None:
        if self.tracking.running:
            self.tracking.stop()
        else:
            self.tracking.start()

    def _show_running(self) -> None:
        running = self.tracking.running
        self.button.setText(" Stop" if running else " Track")
        self.button.setIcon(theme.icon("mdi6.stop" if running else "mdi6.target", on_accent=True))
        for widget in self._options:
            widget.setEnabled(not running)

    def _show_ready(self) -> None:
        ready = self.tracking.running or self.tracking.ready
        self._toggle.setEnabled(ready)
        self.button.setEnabled(ready)
