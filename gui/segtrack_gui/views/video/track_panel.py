"""The Track mode's settings and buttons."""

from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, derived, follow
from segtrack_gui.models.video.moving_objects import MovingObjects
from segtrack_gui.models.video.tracking import DIRECTIONS, Tracking
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action, label, outlined_button, primary_button
from segtrack_gui.views.layouts import column, holding, row
from segtrack_gui.views.settings_form import Field, SettingsForm, chooser

ABSENT_HELP = "Say that the selected object is not in this frame. Tracking leaves it out until its next keyframe"
FIND_HELP = "Outline what moves in this frame, to choose from. The camera must be still"


class TrackPanel(QWidget):
    def __init__(self, document: Document, tracking: Tracking, moving: MovingObjects, active: Value[bool]) -> None:
        super().__init__()
        self._document, self._tracking, self._moving, self._active = document, tracking, moving, active
        self.toggle = action(self, "&Track", self._start_or_stop, "T", help="Follow every unlocked object, or stop")
        self.only = action(
            self,
            "Track only the &selected object",
            lambda: tracking.start(document.selected.value),
            "Shift+T",
            help="Follow the selected object, and leave the others as they are",
        )
        self.absent = action(self, "Mark &absent", tracking.mark_absent, "A", help=ABSENT_HELP)
        self.clear = action(
            self,
            "&Clear frame",
            tracking.clear_frame,
            "Shift+K",
            help="Forget the selected object's keyframe or result here",
        )
        self.clear_tracked = action(
            self, "Clear what was tracked in the &range", tracking.clear_tracked, "Ctrl+Shift+K"
        )
        self.search = action(self, "&Find moving objects", moving.find, "Ctrl+F", help=FIND_HELP)
        self.only.setIconText("Selected only")
        self.button = primary_button("Track", self.toggle.trigger)
        self.add_all = primary_button("Add all", moving.accept_all)
        self.button.setToolTip(self.toggle.toolTip())
        self.directions = chooser(DIRECTIONS, tracking.direction)
        self._options = [
            Field("Direction", "Which way to go through the video.", self.directions),
            SettingsForm(tracking.choices),
        ]
        self.found = label(role="heading")
        self.dismiss = action(self, "Done", moving.dismiss, help="Dismiss the rest")
        starting = row((self.button, 1), (outlined_button(self.only), 1))
        correcting = row(outlined_button(self.absent), outlined_button(self.clear))
        taking = row((self.add_all, 1), (outlined_button(self.dismiss), 1))
        self._tracking_page = holding(column(*self._options, starting, correcting, outlined_button(self.search)))
        self._offer_page = holding(column(self.found, taking, SettingsForm(moving.choices)))
        self.setLayout(column(self._tracking_page, self._offer_page))

        playhead, self._running = document.playhead, derived(lambda: tracking.running, tracking.worker.changed)
        follow(self._show_running, self._running)
        follow(self._show_possible, active, self._running, document.changed, document.selected)
        follow(self._show_possible, playhead.times, playhead.index, moving.open)
        follow(self._show_offer, moving.open, moving.offered, moving.worker.changed)

    def _start_or_stop(self) -> None:
        if self._tracking.running:
            self._tracking.stop()
        else:
            self._moving.dismiss()
            self._tracking.start()

    def _show_running(self) -> None:
        running = self._tracking.running
        self.button.setText(" Stop" if running else " Track")
        self.button.setIcon(theme.icon("mdi6.stop" if running else "mdi6.target", on_accent=True))
        for widget in self._options:
            widget.setEnabled(not running)

    def _show_possible(self) -> None:
        tracking, playhead, item = self._tracking, self._document.playhead, self._document.selected.value
        idle = self._active.value and not tracking.running and playhead.last > 0
        self.toggle.setEnabled(tracking.running or (idle and tracking.ready))
        self.button.setEnabled(self.toggle.isEnabled())
        self.search.setEnabled(idle)
        for each in (self.only, self.absent, self.clear_tracked):
            each.setEnabled(idle and item is not None)
        self.clear.setEnabled(idle and item is not None and playhead.index.value in item.states)

    def _show_offer(self) -> None:
        moving, count = self._moving, len(self._moving.offered.value)
        self._tracking_page.setHidden(moving.open.value)
        self._offer_page.setHidden(not moving.open.value)
        found = f"{count} moving object{'s' * (count != 1)}" if count else "Nothing new moves in this frame"
        self.found.setText("Looking for motion…" if moving.worker.busy else found)
        self.add_all.setEnabled(count > 0)
