"""Runs the tracker, records what it finds, and moves the playhead along with it."""

import time
from functools import partial
from typing import Any

from segtrack.boxes import Box
from segtrack.project import ProjectObject
from segtrack.settings import TrackSettings
from segtrack.states import State
from segtrack.tracking import TrackingRun
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Frame

DIRECTIONS = {"forward": "Forward", "backward": "Backward", "both": "Both ways"}

SECONDS_PER_UPDATE = 1 / 30
"""Shorter would look smoother, and take more time away from tracking."""

Found = list[tuple[int, dict[ProjectObject, State]]]


class Tracking:
    def __init__(self, document: Document) -> None:
        self.choices = Choices(TrackSettings, document.remembered)
        self.direction = Value("forward")
        self.worker = document.worker()
        self._document = document
        document.playhead.taken_over.subscribe(self.stop)

    @property
    def running(self) -> bool:
        return self.worker.busy

    @property
    def ready(self) -> bool:
        """Planning a run needs the number of frames, which a long video takes a moment to count."""
        return bool(self._document.project.objects) and self._document.playhead.last > 0

    def place_box(self, box: Box) -> None:
        """Correct the selected object, or start a new one."""
        project, playhead, item = self._document.project, self._document.playhead, self._document.selected.value
        index = playhead.scene.value.frame.index
        playhead.seek(index)
        given = item.states.get(index) if item else None
        # A box beside the one that the user has just drawn is the next object, not a correction.
        if item and not (given and given.keyframe and given.box and not _overlap(given.box, box)):
            project.set_keyframe(item, index, box=box)
        else:
            self._document.selected.set(project.add_object(frame=index, box=box))

    def start(self) -> None:
        self._document.playhead.pause()
        self._document.tell(None)
        direction: Any = self.direction.value
        run = TrackingRun(
            self._document.project, None, self._remaining(), direction, back_projection=True, **self.choices.values
        )
        self.worker.submit(partial(self._track, run), title="Tracking")

    def stop(self) -> None:
        """Everything up to the frame on the screen is kept."""
        if self.running:
            self.worker.cancel()

    def _remaining(self) -> range | None:
        """The frames from here on, if every object can carry on from here. Otherwise None, for all of them."""
        index, last = self._document.playhead.index.value, self._document.playhead.last
        ahead = {"forward": range(index, last + 1), "backward": range(index + 1)}.get(self.direction.value, range(0))
        project = self._document.project
        return ahead if len(ahead) > 1 and len(project.visible(index)) == len(project.objects) else None

    def _track(self, run: TrackingRun, job: Job) -> None:
        found: Found = []
        frame, due = None, 0.0
        try:
            for tracked in run:
                found.append((tracked.index, dict(tracked.states)))
                frame = Frame(tracked.index, tracked.image, tracked.back_projection)
                job.progress(tracked.share)
                if time.monotonic() >= due:
                    job.send(partial(self._record, found, frame))
                    found, due = [], time.monotonic() + SECONDS_PER_UPDATE
        finally:
            # Also when a damaged frame ends the run early.
            if found and frame and not job.cancelled:
                job.send(partial(self._record, found, frame))

    def _record(self, found: Found, frame: Frame) -> None:
        project = self._document.project
        with self._document.changing():
            for index, states in found:
                project.record(index, states)
            self._document.playhead.present(frame)


def _overlap(a: Box, b: Box) -> bool:
    return a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h
