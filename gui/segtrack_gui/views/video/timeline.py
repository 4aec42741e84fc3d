"""Playing, stepping and scrubbing through a video, over a lane for each object."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action, label, tool_button
from segtrack_gui.views.layouts import column, holding, row
from segtrack_gui.views.settings_form import chooser
from segtrack_gui.views.video.lanes import Lanes
from segtrack_gui.views.video.scrubber import Scrubber

TICK_MILLISECONDS = 5
"""How late a frame may be asked for. Shorter would only wake the UI thread more often."""
SPEEDS = {"1": "True speed", "0.5": "Half speed", "0.25": "Quarter speed", "0.1": "A tenth of the speed"}


class Timeline(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._playhead = playhead = document.playhead
        coverages = document.coverages
        self.play = action(self, "&Play", playhead.toggle_playing, "Space", help="Play or pause")
        transport = [
            action(self, "&First frame", lambda: playhead.seek(0), "Home", icon="mdi6.page-first"),
            action(self, "Pre&vious frame", lambda: playhead.step(-1), "Left", icon="mdi6.chevron-left"),
            self.play,
            action(self, "&Next frame", lambda: playhead.step(1), "Right", icon="mdi6.chevron-right"),
            action(self, "&Last frame", lambda: playhead.seek(playhead.last), "End", icon="mdi6.page-last"),
        ]
        keyframes = [
            action(self, "Previous keyframe", partial(coverages.go_to_keyframe, -1), "Shift+Left"),
            action(self, "Next &keyframe", partial(coverages.go_to_keyframe, 1), "Shift+Right"),
        ]
        doubt = coverages.go_to_doubt
        back = action(self, "Previous doubtful frame", partial(doubt, -1), "Shift+D")
        self.next_doubt = action(self, "Next &doubtful frame", partial(doubt, 1), "D", icon="mdi6.alert-outline")
        limits = [
            self._limit("Start the range here", playhead.set_in, "Shift+I", "mdi6.contain-start"),
            self._limit("End the range here", playhead.set_out, "Shift+O", "mdi6.contain-end"),
            action(self, "Use all frames", lambda: playhead.limits.set((None, None)), "Shift+A", icon="mdi6.contain"),
        ]
        self.menus = {"&Go": [*transport, *keyframes, back, self.next_doubt, *limits]}
        self.scrubber = Scrubber(playhead)
        self.lanes = Lanes(document, self.scrubber)
        self.position = label(role="muted")
        speed = Value("1")
        speed.subscribe(lambda: playhead.speed.set(float(speed.value)))
        self.speeds = chooser(SPEEDS, speed)
        self.speeds.setToolTip("How fast the video plays")
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(playhead.tick)

        self._side = holding(
            column(_buttons([*limits, self.next_doubt]), self.speeds, margins=(theme.GAP, 0, 0, 0), gap=0)
        )
        self.position.setIndent(theme.GAP)
        layout = QGridLayout(self)
        layout.setContentsMargins(theme.GAP, 4, theme.PADDING, 6)
        layout.setSpacing(0)
        layout.addLayout(_buttons(transport), 0, 0)
        layout.addWidget(self.scrubber, 0, 1)
        layout.addWidget(self.position, 0, 3)
        layout.addWidget(self.lanes, 1, 0, 1, 2)
        layout.addWidget(self.lanes.scroll_bar, 1, 2)
        layout.addWidget(self._side, 1, 3)
        layout.setColumnStretch(1, 1)
        follow(self._show_playing, playhead.playing)
        follow(self._show_position, playhead.index, playhead.times, document.changed)
        follow(lambda: limits[-1].setEnabled(playhead.limits.value != (None, None)), playhead.limits)

    def show_lanes(self, shown: bool) -> None:
        for part in (self.lanes, self.lanes.scroll_bar, self._side):
            part.setVisible(shown)

    def _limit(self, title: str, put: Callable[[int], object], key: str, icon: str) -> QAction:
        help = f"{title}. Only the range is tracked, plotted and played"
        return action(self, title, lambda: put(self._playhead.index.value), key, icon=icon, help=help)

    def _show_playing(self) -> None:
        playing = self._playhead.playing.value
        self.play.setText("&Pause" if playing else "&Play")
        self.play.setIcon(theme.icon("mdi6.pause" if playing else "mdi6.play"))
        if playing:
            self._timer.start(TICK_MILLISECONDS)
        else:
            self._timer.stop()

    def _show_position(self) -> None:
        self.position.setText(self._describe(self._playhead.index.value))
        # Room for the longest text, so that the scrubber keeps its length under the mouse.
        longest = self._describe(self._playhead.last)
        self.position.setFixedWidth(self.fontMetrics().horizontalAdvance(longest) + 2 * theme.GAP)

    def _describe(self, index: int) -> str:
        if self._playhead.last == 0:
            return f"Frame {index}"
        project = self._document.project
        minutes, seconds = divmod(round(project.calibration.times(project.video.times)[index], 3), 60)
        return f"Frame {index} / {self._playhead.last}  ·  {minutes:.0f}:{seconds:06.3f}"


def _buttons(actions: list[QAction]) -> QHBoxLayout:
    return row(*map(tool_button, actions), gap=0)
