"""Writes the open work to files, while the user carries on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from segtrack.errors import OutputExistsError
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.notices import Notice


@dataclass(frozen=True)
class OfferedFormat:
    title: str
    description: str
    settings: tuple[str, ...] = ()
    """The names of the export settings that matter to it."""
    objection: str | None = None
    """Why it does not suit what is offered."""


@dataclass(frozen=True)
class Offer:
    """Something that can be exported, as it is at one moment."""

    title: str
    formats: dict[str, OfferedFormat]
    write: Callable[[ExportRequest, Job], list[Path]]


@dataclass(frozen=True)
class ExportRequest:
    offer: Offer
    format_name: str
    folder: Path
    settings: dict[str, Any]
    overwrite: bool = False


class Exporter:
    def __init__(self, workspace: Workspace) -> None:
        self.worker = workspace.exporter
        self._workspace = workspace

    def export(self, request: ExportRequest) -> None:
        self._workspace.notice.set(None)
        self.worker.submit(
            partial(request.offer.write, request),
            partial(self._written, request),
            failed=partial(self._failed, request),
            title="Exporting",
        )

    def _written(self, request: ExportRequest, paths: list[Path]) -> None:
        written = paths[0] if len(paths) == 1 else request.folder
        self._workspace.notice.set(Notice(f"Exported to {written}", is_problem=False, folder=request.folder))

    def _failed(self, request: ExportRequest, error: Exception) -> None:
        if isinstance(error, OutputExistsError) and not request.overwrite:
            self._workspace.ask.replace(str(error), lambda: self.export(replace(request, overwrite=True)))
        else:
            self._workspace.jobs.report(error)
