"""What has happened or what to do next, where the pointer is, and what is being computed."""

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QProgressBar, QStatusBar

from segtrack_gui.models.events import follow
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.jobs import Job
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ElidedLabel, label, tool_button
from segtrack_gui.views.layouts import holding, row
from segtrack_gui.views.window.banner import Banner

QUIET_MILLISECONDS = 150
"""A job that ends sooner shows no progress, which would only flicker."""


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, stop: QAction) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeGripEnabled(False)
        self.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        self.hint = ElidedLabel(role="muted")
        self.banner = Banner(workspace.notice)
        self.readout = label(role="muted")
        self.warm_up = label(role="muted")
        self.warm_up.setContentsMargins(0, 0, theme.PADDING, 0)
        self.title = label()
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(140)
        self.stop = tool_button(stop)
        self.stop.setStyleSheet("padding: 0")
        self.progress = holding(row(self.title, self.bar, self.stop, margins=(theme.GAP, 0, theme.GAP, 0)))
        self.hint.setMinimumHeight(self.stop.sizeHint().height())  # So that nothing moves when progress appears.
        self.addPermanentWidget(holding(row(self.hint, self.banner)), 1)
        for part in (self.warm_up, self.progress, self.readout):
            self.addPermanentWidget(part)
        self._delay = QTimer(self)
        self._delay.setSingleShot(True)
        self._delay.timeout.connect(self.progress.show)
        follow(lambda: self.hint.setHidden(bool(workspace.notice.value)), workspace.notice)
        follow(self._show_jobs, workspace.jobs.changed)

    def _show_jobs(self) -> None:
        self._show_warm_up(self._workspace.library.warm_up.running)
        job = next((job for job in reversed(self._workspace.jobs.running) if job.title and job.worker.busy), None)
        if job is None:
            self._delay.stop()
            self.progress.hide()
            return
        self.title.setText(self.fontMetrics().elidedText(f"{job.title}…", Qt.TextElideMode.ElideMiddle, 260))
        self.bar.setMaximum(0 if job.share is None else 100)
        self.bar.setValue(round(100 * (job.share or 0)))
        if self.progress.isHidden() and not self._delay.isActive():
            self._delay.start(QUIET_MILLISECONDS)

    def _show_warm_up(self, job: Job | None) -> None:
        self.warm_up.setVisible(job is not None)
        if job:
            self.warm_up.setText(f"Warming up, slow only the first time… {job.share or 0:.0%}")
