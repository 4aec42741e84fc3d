"""Adds the objects in other tools' masks to the open project."""

from pathlib import Path

from segtrack.importers import MaskImport, read_masks
from segtrack_gui.models.document import Document
from segtrack_gui.models.notices import Notice


class Importer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._worker = document.worker()

    def read(self, path: Path) -> None:
        """A lone picture's objects go into the frame on the screen."""
        project, frame = self._document.project.snapshot(), self._document.playhead.scene.value.frame.index
        self._document.tell(None)
        self._worker.submit(lambda job: read_masks(project, path, frame, job.progress), self._add, title="Importing")

    def _add(self, found: MaskImport) -> None:
        with self._document.changing("Import masks"):
            count = len(self._document.project.add_objects(found.entries))
        text = f"Imported {count:,} object{'s' * (count != 1)} from {found.path.name}. {found.warning or ''}"
        self._document.tell(Notice(text.strip(), is_problem=bool(found.warning)))
