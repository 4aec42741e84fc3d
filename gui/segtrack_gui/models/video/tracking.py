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
from segtrack_gui.models.labeling.picker import SAME_OBJECT
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.scenes import Frame

DIRECTIONS = {"forward": "Forward", "backward": "Backward", "both": "Both ways"}

SECONDS_PER_UPDATE = 0.1
"""Shorter would look smoother, and take more time away from tracking."""

type Found = list[tuple[int, dict[ProjectObject, State]]]


class Tracking:
    def __init__(self, document: Document) -> None:
        self.choices = Choices(TrackSettings, document.remembered)
        self.direction = Value("forward")
        self.worker = document.worker()
        self._document, self._editing = document, document.editing
        self._position = document.history.position
        document.playhead.taken_over.subscribe(self.stop)
        document.changed.subscribe(self._yield_to_edits)

    @property
    def running(self) -> bool:
        return self.worker.busy

    @property
    def ready(self) -> bool:
        """Planning a run needs the number of frames, which a long video takes a moment to count."""
        return any(not item.locked for item in self._document.project.objects) and self._document.playhead.last > 0

    def place_box(self, box: Box) -> None:
        """Correct the selected object, or start a new one."""
        project, item, index = self._document.project, self._document.selected.value, self._editing.hold_frame()
        given = item.states.get(index) if item else None
        # A box beside the one that the user has just drawn is the next object, not a correction.
        if not item or (given and given.keyframe and given.box and given.box.iou(box) < SAME_OBJECT):
            self._document.selected.set(project.add_object(frame=index, box=box))
        elif self._editing.allows(item):
            project.set_keyframe(item, index, box=box)

    def mark_absent(self) -> None:
        if (item := self._document.selected.value) and self._editing.allows(item):
            self._document.project.mark_absent(item, self._editing.hold_frame())

    def clear_frame(self) -> None:
        if (item := self._document.selected.value) and self._editing.allows(item):
            self._document.project.clear_frames(item, [self._editing.hold_frame()])

    def clear_tracked(self) -> None:
        """Forget what tracking found of the selected object in the range, and keep its keyframes."""
        if (item := self._document.selected.value) and self._editing.allows(item):
            span = self._document.playhead.span
            tracked = [index for index, state in item.states.items() if index in span and not state.keyframe]
            self._document.project.clear_frames(item, tracked)

    def start(self, only: ProjectObject | None = None) -> None:
        document = self._document
        document.playhead.pause()
        document.tell(None)
        if not self._editing.allows(only):
            return
        items = [only] if only else [item for item in document.project.objects if not item.locked]
        direction: Any = self.direction.value
        frames = self._remaining(items)
        run = TrackingRun(document.project, items, frames, direction, **self.choices.values)
        self._position = document.history.position
        self.worker.submit(partial(self._track, run), partial(self._finished, items), title="Tracking")

    def stop(self) -> None:
        """Everything up to the frame on the screen is kept."""
        if self.running:
            self.worker.cancel()

    def _yield_to_edits(self) -> None:
        """A run knows only the objects that it began with, and must stay one step in the history."""
        if self._position not in (None, self._document.history.position):
            self.stop()

    def _remaining(self, items: list[ProjectObject]) -> range:
        """The frames from here on, unless that would leave out an object that starts behind here."""
        index, span = self._document.playhead.index.value, self._document.playhead.span
        before, after = range(span.start, index + 1), range(index, span.stop)
        ahead, behind = (after, before) if self.direction.value == "forward" else (before, after)
        if self.direction.value == "both" or index not in span or len(ahead) < 2:
            return span
        left_out = any(index not in item.states and not item.states.keys().isdisjoint(behind) for item in items)
        return span if left_out else ahead

    def _track(self, run: TrackingRun, job: Job) -> set[ProjectObject]:
        """Returns the objects that the run reached."""
        found: Found = []
        reached: set[ProjectObject] = set()
        frame, due, key = None, 0.0, object()
        try:
            for tracked in run:
                found.append((tracked.index, dict(tracked.states)))
                reached.update(tracked.states)
                frame = Frame(tracked.index, tracked.image)
                job.progress(tracked.share)
                if time.monotonic() >= due:
                    job.send(partial(self._record, key, found, frame))
                    found, due = [], time.monotonic() + SECONDS_PER_UPDATE
        finally:
            # Also when a damaged frame ends the run early.
            if found and frame and not job.cancelled:
                job.send(partial(self._record, key, found, frame))
        return reached

    def _record(self, key: object, found: Found, frame: Frame) -> None:
        document = self._document
        self._position = None
        with document.playhead.presenting(frame), document.changing("Track", key):
            for index, states in found:
                document.project.record(index, states)
        self._position = document.history.position

    def _finished(self, items: list[ProjectObject], reached: set[ProjectObject]) -> None:
        if names := ", ".join(f"“{item.name}”" for item in items if item not in reached):
            self._document.tell(Notice(f"Not tracked, for want of a box or a mask in these frames: {names}."))
