"""Copies of unsaved work, which outlive a crash. Each open piece of work has a folder, and holds its lock."""

import json
import shutil
import sqlite3
import threading
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from segtrack.errors import FileError
from segtrack.outputs import staged, writing
from segtrack_gui.models.places import data_folder
lazy from segtrack.project import Project

_NOTE = "work.json"


@dataclass(frozen=True)
class Origin:
    """What the copies are copies of."""

    path: Path
    file: Path | None
    is_folder: bool


class Recovery:
    """Any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "recovery" / uuid.uuid4().hex
        self._claim: sqlite3.Connection | None = None
        self._writing = threading.Lock()
        self._ended = False

    def claim(self) -> bool:
        """False if a running window has it. SQLite's lock is the same on every system, and ends with its process."""
        if self._claim is None:
            with suppress(sqlite3.Error):
                connection = sqlite3.connect(self.folder / "lock", timeout=0, check_same_thread=False)
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
                self._claim = connection
        return self._claim is not None

    def release(self) -> None:
        if self._claim:
            self._claim.close()
        self._claim = None

    def copy_of(self, media: Path, origin: Origin) -> Path:
        return self.folder / f"{media.name if origin.is_folder else 'work'}.segtrack"

    def write(self, origin: Origin, changed: Mapping[Path, Project], unsaved: list[Path]) -> None:
        """Copy the projects of the `changed` media, and keep only the copies of the `unsaved`."""
        with self._writing, writing(self.folder):
            if self._ended:
                return
            if not unsaved:
                self._remove()
                return
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.claim():
                raise FileError(f"Cannot lock {self.folder}.")
            for media, project in changed.items():
                project.save(self.copy_of(media, origin))
            for copy in set(self.folder.glob("*.segtrack")) - {self.copy_of(media, origin) for media in unsaved}:
                copy.unlink()
            # Last, since other windows look only at folders that have it.
            with staged(self.folder, [Path(_NOTE)], [], overwrite=True) as staging:
                staging.drafts[0].write_text(json.dumps(vars(origin), default=lambda path: str(path.absolute())))

    def discard(self) -> None:
        with self._writing:
            self._ended = True
            self._remove()

    def _remove(self) -> None:
        with suppress(OSError):
            (self.folder / _NOTE).unlink()
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


@dataclass(frozen=True)
class Leftover:
    recovery: Recovery
    origin: Origin
    time: float


def claim_leftover() -> Leftover | None:
    """The newest work that no running window has. Release it or discard it, unless it is taken up."""
    found = []
    with suppress(OSError):
        for note in (data_folder() / "recovery").glob(f"*/{_NOTE}"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                fields = json.loads(note.read_bytes())
                origin = Origin(Path(fields["path"]), fields["file"] and Path(fields["file"]), fields["is_folder"])
                found.append(Leftover(Recovery(note.parent), origin, note.stat().st_mtime))
    return next((each for each in sorted(found, key=lambda each: -each.time) if each.recovery.claim()), None)
