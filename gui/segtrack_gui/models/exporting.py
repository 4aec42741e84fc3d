"""Writes the open work to files, while the user carries on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from segtrack.errors import OutputExistsError
from segtrack.exporters import export
from segtrack.project import Project
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.notices import Notice


@dataclass(frozen=True)
class ExportRequest:
    format_name: str
    folder: Path
    settings: dict[str, Any]
    regions: Segmentation | None = None
    """Export every region of this segmentation of an image, in place of the objects."""
    overwrite: bool = False


class Exporter:
    def __init__(self, document: Document, ask_to_replace: Callable[[str, Callable[[], object]], object]) -> None:
        """`ask_to_replace` receives a sentence about the files in the way, and what to call if they may go."""
        self.worker = document.worker(must_end=True)
        self._document = document
        self._ask_to_replace = ask_to_replace

    def export(self, request: ExportRequest) -> None:
        self._document.tell(None)
        self.worker.submit(
            partial(_write, self._document.project.snapshot(), request),
            partial(self._written, request, self._document.revision),
            failed=partial(self._failed, request),
            title="Exporting",
        )

    def _written(self, request: ExportRequest, revision: int, paths: list[Path]) -> None:
        if request.regions is None:
            self._document.exported_revision = revision
        written = paths[0] if len(paths) == 1 else request.folder
        self._document.tell(Notice(f"Exported to {written}", is_problem=False, folder=request.folder))

    def _failed(self, request: ExportRequest, error: Exception) -> None:
        if isinstance(error, OutputExistsError) and not request.overwrite:
            self._ask_to_replace(str(error), lambda: self.export(replace(request, overwrite=True)))
        else:
            self._document.jobs.report(error)


def _write(project: Project, request: ExportRequest, job: Job) -> list[Path]:
    if request.regions is not None:
        project = Project(project.path)  # Afresh, so that the regions are numbered from 1.
        project.add_regions(request.regions.labels)
    return export(
        project,
        request.format_name,
        request.folder,
        overwrite=request.overwrite,
        progress=job.progress,
        **request.settings,
    )
