"""What outlives any one file: the jobs, the notices, the chosen settings, and which file is open."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from segtrack_gui.models.choices import Remembered
from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job, Jobs, Post, Worker
from segtrack_gui.models.library import Library, import_library
from segtrack_gui.models.notices import Notice

if TYPE_CHECKING:
    from segtrack.project import Project
    from segtrack_gui.models.document import Document
    from segtrack_gui.models.scenes import Scene

Confirm = Callable[[Callable[[bool], object]], object]
"""Asks whether the open work may be dropped, and calls back with the answer."""


class Workspace:
    def __init__(self, post: Post, confirm: Confirm) -> None:
        self.notice: Value[Notice | None] = Value(None)
        self.jobs = Jobs(post, self.notice)
        self.library = Library(self.jobs)
        self.remembered: Remembered = {}
        self.document: Value[Document | None] = Value(None)
        self._confirm = confirm
        self._opener = Worker(self.jobs)

    @property
    def has_unexported_work(self) -> bool:
        return bool(self.document.value and self.document.value.has_unexported_work)

    def open(self, path: Path) -> None:
        """The open work is given up only once the new file has shown that it can be read."""
        self.notice.set(None)
        self._opener.submit(lambda job: _read(path, job), self._offer, title=f"Opening {path.name}")

    def close_document(self) -> None:
        self._replace(None)

    def _offer(self, opened: tuple["Project", "Scene"]) -> None:
        from segtrack_gui.models.document import Document

        project, scene = opened

        def answered(agreed: bool) -> None:
            if agreed:
                self._replace(Document(project, scene, self.jobs, self.remembered))
            else:
                Worker(self.jobs).submit(lambda _: project.video.close())

        if self.has_unexported_work:
            self._confirm(answered)
        else:
            answered(True)

    def _replace(self, document: "Document | None") -> None:
        if self.document.value:
            self.document.value.close()
        self.document.set(document)


def _read(path: Path, job: Job) -> tuple["Project", "Scene"]:
    import_library()
    from segtrack.project import Project
    from segtrack_gui.models.scenes import Frame, Scene

    project = Project(path)
    try:
        scene = Scene.compose(Frame(0, project.video[0]), [])
        job.progress(1)
    except Exception:
        project.video.close()
        raise
    return project, scene
