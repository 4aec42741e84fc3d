"""Writing files whole or not at all, and never over something that the user did not give up."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from segtrack.errors import FileError, InputError, OutputExistsError, SegtrackError


class Staging(NamedTuple):
    drafts: list[Path]
    """Where to write. Their parents exist."""
    targets: list[Path]
    """Where each draft ends up."""


def checked_name(name: str) -> str:
    """A name from which outputs can be named without leaving their folder."""
    if not name.strip(".") or Path(name).name != name:
        raise InputError(f"An export cannot be called {name!r}; rename the file.")
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        raise InputError(f"This locale cannot spell the name {name}; use a UTF-8 one.") from None
    return name


def check_targets(targets: Iterable[Path], inputs: Iterable[Path], overwrite: bool) -> None:
    """Raise if writing these files or folders would destroy an input or, unless told to, anything else."""
    existing = [target for target in targets if os.path.lexists(target)]
    if not existing:
        return
    # An input may be a link, and then both it and what it leads to must stay.
    sources = {place for source in inputs for place in (source.absolute(), source.resolve())}
    protected = {_identity(place) for place in sources.union(*(source.parents for source in sources))} - {None}
    for target in existing:
        if _identity(target) in protected:
            raise FileError(f"Writing {target} would replace an input; choose another folder.")
    if not overwrite:
        raise OutputExistsError(f"{existing[0]} already exists.")


@contextlib.contextmanager
def staged(
    folder: Path, paths: list[Path], inputs: Iterable[Path], overwrite: bool, stale: Sequence[Path] = ()
) -> Iterator[Staging]:
    """Have drafts of `paths` written in a hidden folder, and move them under `folder` if nothing is raised.

    A folder is replaced as a whole, so that nothing stale stays in it. The `stale` paths are removed in the same step.
    """
    targets, removed, inputs = [folder / path for path in paths], [folder / path for path in stale], list(inputs)
    with writing(folder):
        check_targets(targets + removed, inputs, overwrite)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".segtrack-", dir=folder) as scratch:
            drafts = [Path(scratch, "new", path) for path in paths]
            for parent in {draft.parent for draft in drafts}:
                parent.mkdir(parents=True, exist_ok=True)
            yield Staging(drafts, targets)
            if not overwrite:  # Another program may have written there meanwhile.
                check_targets(targets, inputs, overwrite)
            _move_in(list(zip(drafts, targets, strict=True)), removed, Path(scratch))


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Whatever the system refuses becomes one sentence."""
    try:
        yield
    except SegtrackError:
        raise
    except (FileExistsError, NotADirectoryError) as error:
        raise FileError(f"Cannot write to {folder}: a file is in the place of a folder.") from error
    except OSError as error:
        raise FileError(f"Cannot write to {folder}: {str(error.strerror or error).lower()}.") from error


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every spelling of a path, also where the file system ignores case."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _move_in(pairs: list[tuple[Path, Path]], removed: list[Path], scratch: Path) -> None:
    for parent in {target.parent for _, target in pairs}:
        parent.mkdir(parents=True, exist_ok=True)
    if len(pairs) == 1 and not removed and pairs[0][0].is_file() and not pairs[0][1].is_dir():
        pairs[0][0].replace(pairs[0][1])  # In one step, so that even a kill leaves the old file or the new.
        return
    with contextlib.ExitStack() as undo:
        for number, old in enumerate([target for _, target in pairs] + removed):
            if os.path.lexists(old):
                undo.callback(old.rename(scratch / str(number)).rename, old)
        for draft, target in pairs:
            undo.callback(draft.rename(target).rename, draft)
        undo.pop_all()
