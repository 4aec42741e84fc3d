"""What the projects in one data set share: its list of classes. Any number of processes may add to it at once."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from segtrack.errors import FileError
from segtrack.outputs import staged
from segtrack.project import Project

_LOCK_SECONDS = 600
_NAMES = re.compile(r"^names: *(\[.*\]) *$", re.MULTILINE)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for the folder's lock. SQLite's is the same on every system, and ends with the process that holds it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / ".lock", timeout=_LOCK_SECONDS)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.Error as error:
        raise FileError(f"Cannot lock {folder}: {error}.") from error


def classes_of(project: Project) -> list[str]:
    return list(dict.fromkeys(item.category for item in project.objects))


def class_ids(classes: Iterable[str], folder: Path) -> dict[str, int]:
    """Every class of the data set in `folder`, now with these, and its id from 1."""
    path = folder / "classes.yaml"
    with locked(folder):
        names = add_classes(classes, path, read_listing(path) or "names: []\n")
    return {name: id for id, name in enumerate(names, 1)}


def read_listing(path: Path) -> str | None:
    return path.read_text("utf-8-sig", "replace") if path.exists() else None


def add_classes(classes: Iterable[str], path: Path, listing: str) -> list[str]:
    """Write the YAML `listing` with the new `classes` after its own, and return them all. Hold the lock."""
    line = _NAMES.search(listing)
    try:
        known = json.loads(line[1]) if line else None
    except ValueError:
        known = None
    if not line or known is None or not all(isinstance(name, str) for name in known):
        raise FileError(f'Cannot add to {path}, which needs a line like names: ["cat", "dog"]; choose another folder.')
    names = known + [name for name in dict.fromkeys(classes) if name not in known]
    listing = listing[: line.start(1)] + _flow_list(names) + listing[line.end(1) :]
    if listing != read_listing(path):
        replace_text(path, listing)
    return names


def replace_text(path: Path, text: str) -> None:
    with staged(path.parent, [Path(path.name)], [], overwrite=True) as staging:
        staging.drafts[0].write_text(text, encoding="utf-8", newline="\n")


def _flow_list(names: list[str]) -> str:
    """JSON that is also YAML, which allows no unprintable characters and does not join surrogate pairs."""
    text = json.dumps(names, ensure_ascii=False)
    return "".join(each if each.isprintable() or each > "\uffff" else json.dumps(each)[1:-1] for each in text)
