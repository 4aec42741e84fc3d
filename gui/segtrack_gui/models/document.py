"""One open file, with everything that the window knows about it. Nothing here survives opening another."""

import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager

from segtrack.project import Project, ProjectObject
from segtrack_gui.models.choices import Remembered
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.jobs import Job, Jobs, Worker
from segtrack_gui.models.labeling.editing import Editing
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.playhead import Playhead
from segtrack_gui.models.scenes import Scene
from segtrack_gui.models.video.coverages import Coverages
from segtrack_gui.models.viewport import Viewport


class Document:
    def __init__(self, project: Project, first: Scene, jobs: Jobs, remembered: Remembered) -> None:
        self.project = project
        self.jobs = jobs
        self.remembered = remembered
        self.changed = Event()
        self.history = project.keep_history()
        self.restored = Event()
        """After undo or redo, and after `changed`."""
        self.revision = 0
        """Counts the changes to the project."""
        self.selected: Value[ProjectObject | None] = Value(None)
        """The object that tools work on. With none, they start a new one."""
        self.viewport = Viewport(first.picture.size)
        self._workers: list[Worker] = []
        self.settled = threading.Event()
        """Clear from a gesture until the work that it may be waiting for has ended."""
        self.settled.set()
        self.playhead = Playhead(project, first, self.worker(interrupts=False), self.worker(), jobs.notice)
        self.editing = Editing(self)
        self.coverages = Coverages(self)
        self.changed.subscribe(self.playhead.refresh)
        self.playhead.taken_over.subscribe(self.settled.clear)
        project.subscribe(self._project_changed)
        if project.objects:
            self.playhead.refresh()

    def worker(self, *, interrupts: bool = True, must_end: bool = False) -> Worker:
        """A worker whose jobs end with the document."""
        self._workers.append(Worker(self.jobs, interrupts=interrupts, must_end=must_end))
        self._workers[-1].changed.subscribe(self._check_later)
        return self._workers[-1]

    def check_settled(self) -> None:
        if not any(worker.busy for worker in self._workers):
            self.settled.set()

    def tell(self, notice: Notice | None) -> None:
        self.jobs.notice.set(notice)

    def changing(self, title: str = "Edit", key: Hashable = None) -> AbstractContextManager[None]:
        """Make several changes that are heard of, and undone, as one. Steps in a row with the same `key` join."""
        return self.history.step(title, key)

    def undo(self) -> None:
        self._restore(self.history.undo)

    def redo(self) -> None:
        self._restore(self.history.redo)

    def start_new_object(self) -> None:
        """The next click or box makes it."""
        self.selected.set(None)
        self.selected.announce()  # Also when the last new object is still being made, and so not yet selected.

    def close(self) -> None:
        self.project.unsubscribe(self._project_changed)
        self.playhead.playing.set(False)
        for worker in self._workers:
            worker.retire()
        video, readers = self.project.video, [worker.running for worker in self._workers if worker.running]

        def release(_: Job) -> None:
            video.close()
            for job in readers:
                job.wait()

        Worker(self.jobs).submit(release)

    def _check_later(self) -> None:
        """Once every listener has had the chance to start the next job."""
        if not self.settled.is_set():
            self.jobs.post(self.check_settled)

    def _restore(self, move: Callable[[], object]) -> None:
        self.playhead.taken_over.announce()  # A tracking run would go on writing into what was taken back.
        known = set(self.project.objects)
        move()
        if returned := [item for item in self.project.objects if item not in known]:
            self.selected.set(returned[-1])
        self.restored.announce()

    def _project_changed(self) -> None:
        self.revision += 1
        if self.selected.value not in self.project.objects:
            self.selected.set(None)
        self.changed.announce()
