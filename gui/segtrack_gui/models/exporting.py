"""Writes the open work to files, while the user carries on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from segtrack.errors import OutputExistsError
from segtrack_gui.models.document import Document
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.notices import Notice


@dataclass(frozen=True)
class Offer:
    """Something that can be exported, as it is at one moment."""

    title: str
    formats: dict[str, tuple[str, str]]
    """Titles and descriptions, by name."""
    write: Callable[["ExportRequest", Job], list[Path]]
    has_settings: bool = False
    """Whether `ExportSettings` apply."""
    revision: int | None = None
    """The project's, if this saves its objects."""


@dataclass(frozen=True)
class ExportRequest:
    offer: Offer
    format_name: str
    folder: Path
    settings: dict[str, Any]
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
            partial(request.offer.write, request),
            partial(self._written, request),
            failed=partial(self._failed, request),
            title="Exporting",
        )

    def _written(self, request: ExportRequest, paths: list[Path]) -> None:
        if request.offer.revision is not None:
            self._document.exported_revision = request.offer.revision
        written = paths[0] if len(paths) == 1 else request.folder
        self._document.tell(Notice(f"Exported to {written}", is_problem=False, folder=request.folder))

    def _failed(self, request: ExportRequest, error: Exception) -> None:
        if isinstance(error, OutputExistsError) and not request.overwrite:
            self._ask_to_replace(str(error), lambda: self.export(replace(request, overwrite=True)))
        else:
            self._document.jobs.report(error)
