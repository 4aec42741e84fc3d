"""One open file, with everything that the window knows about it. Nothing here survives opening another."""

from collections.abc import Iterator
from contextlib import contextmanager

from segtrack.project import Project, ProjectObject
from segtrack_gui.models.choices import Remembered
from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.jobs import Job, Jobs, Worker
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.playhead import Playhead
from segtrack_gui.models.scenes import Scene
from segtrack_gui.models.viewport import Viewport


class Document:
    def __init__(self, project: Project, first: Scene, jobs: Jobs, remembered: Remembered) -> None:
        self.project = project
        self.jobs = jobs
        self.remembered = remembered
        self.changed = Event()
        self.revision = 0
        """Counts the changes to the project."""
        self.exported_revision = 0
        self.selected: Value[ProjectObject | None] = Value(None)
        """The object that tools work on. With none, they start a new one."""
        self.viewport = Viewport(first.picture.size)
        self._workers: list[Worker] = []
        self._changing = False
        self.playhead = Playhead(project, first, self.worker(interrupts=False), self.worker(), jobs.notice)
        self.changed.subscribe(self.playhead.refresh)
        project.subscribe(self._project_changed)

    @property
    def has_unexported_work(self) -> bool:
        return bool(self.project.objects) and self.revision != self.exported_revision

    def worker(self, *, interrupts: bool = True, must_end: bool = False) -> Worker:
        """A worker whose jobs end with the document."""
        self._workers.append(Worker(self.jobs, interrupts=interrupts, must_end=must_end))
        return self._workers[-1]

    def tell(self, notice: Notice | None) -> None:
        self.jobs.notice.set(notice)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Make several changes to the project that views hear of as one."""
        self._changing = True
        try:
            yield
        finally:
            self._changing = False
            self._project_changed()

    def start_new_object(self) -> None:
        """The next click or box makes it."""
        self.selected.set(None)
        self.selected.announce()  # Also when the last new object is still being made, and so not yet selected.

    def delete_selected(self) -> None:
        if self.selected.value:
            self.project.remove_object(self.selected.value)

    def close(self) -> None:
        self.playhead.playing.set(False)
        for worker in self._workers:
            worker.retire()
        readers = [worker.running for worker in self._workers if worker.running]

        def release(_: Job) -> None:
            self.project.video.close()
            for job in readers:
                job.wait()

        Worker(self.jobs).submit(release)

    def _project_changed(self) -> None:
        if self._changing:
            return
        self.revision += 1
        if self.selected.value not in self.project.objects:
            self.selected.set(None)
        self.changed.announce()
