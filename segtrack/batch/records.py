"""What was written into an output folder, from which input and with which settings: one JSON file for each name."""

import contextlib
import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

RECORDS_FOLDER = ".segtrack"

type Fingerprint = list[Any]
"""A file's size, time and hash. The hash recognises it once copying has changed its time."""

_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # File managers leave these in any folder that is looked at.


@dataclass
class Entry:
    """One format's outputs. Paths are relative to the output folder."""

    recipe: str
    paths: list[str]
    files: dict[str, Fingerprint]


@dataclass
class Record:
    name: str
    sources: list[str]
    """The input's path, in full and relative to the output folder. Either may survive a move."""
    stamp: str
    entries: dict[str, Entry] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path, name: str) -> Record | None:
        """None if there is none, or if it is damaged. Its outputs then count as the user's."""
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            fields = json.loads((folder / RECORDS_FOLDER / f"{name}.json").read_bytes())
            entries = {key: Entry(**entry) for key, entry in fields["entries"].items()}
            # A record may have come with someone else's folder, and must not point outside it.
            if all(_stays_inside(path) for entry in entries.values() for path in (*entry.paths, *entry.files)):
                return cls(name, fields["sources"], fields["stamp"], entries)
        return None

    def save(self, folder: Path) -> None:
        draft = folder / RECORDS_FOLDER / f"{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(self, default=vars), encoding="utf-8")
        draft.replace(draft.with_name(f"{self.name}.json"))

    def owns(self, folder: Path, file: str) -> bool:
        """Whether a file is just as it was written."""
        return any(_matches(folder / file, entry.files[file]) for entry in self.entries.values() if file in entry.files)


def records_in(folder: Path) -> Iterator[Record]:
    names = sorted(path.stem for path in (folder / RECORDS_FOLDER).glob("*.json"))
    return filter(None, (Record.load(folder, name) for name in names))


def source_paths(source: Path, folder: Path) -> list[str]:
    paths = [str(source.resolve())]
    with contextlib.suppress(ValueError):  # On another drive.
        paths.append(os.path.relpath(paths[0], folder.resolve()))
    return paths


def files_under(folder: Path, paths: list[str]) -> list[str]:
    """The files that are at or in these paths."""
    found = (file for path in paths for file in (folder / path, *(folder / path).rglob("*")))
    return [file.relative_to(folder).as_posix() for file in found if file.is_file() and file.name not in _CLUTTER]


def fingerprint(file: Path) -> Fingerprint:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns, _content_hash(file)]


def input_stamp(files: list[Path]) -> str:
    """Changes when the files do. Their contents are not read, since that would take as long as much of the work."""
    return digest([(file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files])


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _matches(file: Path, known: Fingerprint) -> bool:
    size, time, content = known
    status = file.stat()
    return bool(status.st_size == size and (status.st_mtime_ns == time or _content_hash(file) == content))


def _content_hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def _stays_inside(path: str) -> bool:
    return bool(Path(path).parts) and not Path(path).anchor and ".." not in Path(path).parts
