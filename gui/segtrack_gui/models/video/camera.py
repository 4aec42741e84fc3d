"""Live tracking, and the recording that it hands over to the workspace."""

import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from segtrack import live
from segtrack.previews import Preview
from segtrack.settings import TrackSettings
from segtrack_gui.models.events import Value
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.jobs import Job, Worker
from segtrack_gui.models.notices import Notice


@dataclass(frozen=True, eq=False)
class LiveScene:
    frame: live.LiveFrame
    picture: Preview
    stencils: dict[int, Preview]


class CameraFeed:
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self.folder = Value(folder)
        """For recordings."""
        self.scene: Value[LiveScene | None] = Value(None)
        self.problem = Value("")
        self.tracking: Value[live.LiveTracking | None] = Value(None)
        self.recorded: Value[Path | None] = Value(None)
        """The project that was saved."""
        self._workspace = workspace
        self._worker = Worker(workspace.jobs, must_end=True)  # Quitting still completes a recording.

    def start(self, number: int) -> None:
        settings = self._workspace.remembered.get(TrackSettings.__name__, {})
        tracking = live.LiveTracking(live.read_camera(number), **settings)
        self.problem.set("")
        self.tracking.set(tracking)
        self._worker.submit(partial(self._run, tracking), self._ended, failed=self._ended)

    def record(self) -> None:
        if self.tracking.value:
            self.tracking.value.record(self.folder.value / time.strftime("camera-%Y-%m-%d-%H%M%S.mp4"))

    def forget_all(self) -> None:
        if self.tracking.value:
            self.tracking.value.forget_all()

    def stop(self) -> None:
        if self.tracking.value:
            self.tracking.value.stop()

    def _run(self, tracking: live.LiveTracking, job: Job) -> None:
        with closing(iter(tracking)) as frames:
            for frame in frames:
                masks = {number: state.packed_mask for number, state in frame.states.items() if state.packed_mask}
                stencils = {number: Preview.of_mask(mask) for number, mask in masks.items()}
                job.send(partial(self.scene.set, LiveScene(frame, Preview.of_image(frame.image), stencils)))

    def _ended(self, error: Exception | None) -> None:
        saved = self.tracking.value and self.tracking.value.saved
        notice = Notice.of_error(error) if error else None
        self.problem.set(notice.text if notice else "")
        self.scene.set(None)
        self.tracking.set(None)
        if saved:
            self.recorded.set(saved)
            self._workspace.open(saved)
            self._workspace.notice.set(notice or Notice(f"Recorded {saved.stem}.mp4.", False, saved.parent))
