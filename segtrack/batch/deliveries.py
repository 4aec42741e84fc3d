"""Putting one input's outputs in place, so that a run that is killed at any moment can be carried on."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segtrack.batch.inputs import source_files
from segtrack.batch.records import (
    RECORDS_FOLDER,
    Entry,
    Record,
    digest,
    files_under,
    fingerprint,
    input_stamp,
    source_paths,
)
from segtrack.errors import FileError, OutputExistsError
from segtrack.media.failures import reading
from segtrack.outputs import writing


@dataclass(frozen=True)
class Destination:
    folder: Path
    overwrite: bool
    protected: frozenset[str]
    """The full paths of all the batch's inputs, and of the folders above them, in lower case."""

    @classmethod
    def beside(cls, inputs: Iterable[Path], folder: Path, overwrite: bool) -> Destination:
        """`inputs` are full paths."""
        protected = set[Path]()
        for path in inputs:
            while path not in protected:
                protected.add(path)
                path = path.parent
        return cls(folder, overwrite, frozenset(str(path).casefold() for path in protected))

    def protects(self, path: str) -> bool:
        return str((self.folder / path).resolve()).casefold() in self.protected


class Delivery:
    """The outputs of one input. `recipe` is all else that they depend on, as JSON values."""

    def __init__(self, destination: Destination, source: Path, name: str, kind: str, recipe: Any) -> None:
        self.name = name
        self.outputs: list[Path] = []
        """Those that were written, or found up to date."""
        self.warnings: list[str] = []
        self.is_partial = self._has_drafted = False
        self._destination, self._folder, self._kind = destination, destination.folder, kind
        with reading(source):
            stamp = input_stamp(source_files(source))
        known = Record.load(self._folder, name)
        self._record = Record(name, source_paths(source, self._folder), stamp, known.entries if known else {})
        self._recipe = digest([stamp, recipe])

    def missing(self, formats: Iterable[str]) -> list[str]:
        """The formats that are still to be made. An output that the user has edited since is not one of them."""
        return [format for format in dict.fromkeys(formats) if not self._keep(format)]

    @property
    def folder(self) -> Path:
        """Incomplete results are kept apart, where no data set takes them in. They never count as up to date."""
        return self._folder / "partial" if self.is_partial else self._folder

    def check(self, paths: Iterable[Path]) -> None:
        """Refuse paths, relative to `folder`, that must not be replaced."""
        for path in self._from_root(paths):
            if not os.path.lexists(self._folder / path):
                continue
            if self._destination.protects(path):
                raise FileError(f"Writing {self._folder / path} would replace an input; choose another folder.")
            if not self._destination.overwrite and (file := self._first_foreign([path])):
                ours = any(file in entry.files for entry in self._record.entries.values())
                raise OutputExistsError(f"{self._folder / file} {'has been edited' if ours else 'already exists'}.")

    @contextlib.contextmanager
    def drafts(self, format: str, paths: list[Path], stale: Sequence[Path] = ()) -> Iterator[list[Path]]:
        """A place for a draft of each path. If nothing is raised, those are put in place and the `stale` removed."""
        drafts, prefix = self._folder / RECORDS_FOLDER / "drafts", digest(self.name)
        with writing(self._folder):
            self.check([*paths, *stale])
            drafts.mkdir(parents=True, exist_ok=True)
            for abandoned in () if self._has_drafted else drafts.glob(f"{prefix}*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            self._has_drafted = True
            with tempfile.TemporaryDirectory(prefix=prefix, dir=drafts) as scratch:
                new, targets = Path(scratch, "new"), self._from_root(paths)
                _make_parents(new, targets)
                yield [new / path for path in targets]
                self.check([*paths, *stale])  # Writing may take long, and the user may have been busy.
                self._move_in(format, new, targets, self._from_root(stale))
        self.outputs += [self._folder / path for path in targets]

    def _from_root(self, paths: Iterable[Path]) -> list[str]:
        return [(self.folder.relative_to(self._folder) / path).as_posix() for path in paths]

    def _keep(self, format: str) -> bool:
        entry = self._record.entries.get(f"{self._kind} {format}")
        if not entry or entry.recipe != self._recipe or self._old_keys(format):
            return False
        if not all((self._folder / path).exists() for path in (*entry.paths, *entry.files)):
            return False
        if edited := self._first_foreign(entry.paths):
            if self._destination.overwrite:
                return False
            self.warnings.append(f"{self._folder / edited} has been edited, and was kept.")
        self.outputs += [self._folder / path for path in entry.paths]
        return True

    def _first_foreign(self, paths: list[str]) -> str | None:
        files = files_under(self._folder, paths)
        return next((file for file in files if not self._record.owns(self._folder, file)), None)

    def _old_keys(self, format: str) -> list[str]:
        """The entries of outputs that are being replaced. They outlast a run only if it is killed."""
        return [key for key in self._record.entries if key.startswith(f"{self._kind} {format} old ")]

    def _move_in(self, format: str, new: Path, paths: list[str], stale: list[str]) -> None:
        """Old and new files are both on record while they change places, so neither is ever taken for the user's."""
        entries, whole = self._record.entries, f"{self._kind} {format}"
        key = f"{whole} partial" if self.is_partial else whole
        for replaced in {key, f"{whole} partial"} & entries.keys():
            entries[f"{whole} old {digest(entries[replaced].files)}"] = entries[replaced]
            del entries[replaced]
        entries[key] = Entry(self._recipe, paths, {file: fingerprint(new / file) for file in files_under(new, paths)})
        self._record.save(self._folder)

        old = self._old_keys(format)
        in_use = {path for key, entry in entries.items() if key not in old for path in entry.paths}
        left = {path for key in old for path in entries[key].paths} - in_use
        left = {path for path in left if not self._first_foreign([path]) and not self._destination.protects(path)}
        for number, path in enumerate([*left, *stale, *paths]):
            with contextlib.suppress(FileNotFoundError):
                (self._folder / path).rename(new.with_name(str(number)))
        _make_parents(self._folder, paths)
        for path in paths:
            (new / path).rename(self._folder / path)
        for parent in {(self._folder / path).parent for path in left if path.startswith("partial/")}:
            with contextlib.suppress(OSError):  # It is not empty.
                os.removedirs(parent)
        if old:
            self._record.entries = {key: entry for key, entry in entries.items() if key not in old}
            self._record.save(self._folder)


def _make_parents(folder: Path, paths: list[str]) -> None:
    for parent in {(folder / path).parent for path in paths}:
        parent.mkdir(parents=True, exist_ok=True)
