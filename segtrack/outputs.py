"""Writing files whole or not at all, and never over something that the user did not give up."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator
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
    return name


def check_targets(targets: Iterable[Path], inputs: Iterable[Path], overwrite: bool) -> None:
    """Raise if writing these files or folders would destroy an input or, unless told to, anything else."""
    existing = [target for target in targets if target.exists()]
    sources = [source.resolve() for source in inputs] if existing else []
    for target in existing:
        resolved = target.resolve()
        if any(source.is_relative_to(resolved) for source in sources):
            raise FileError(f"Writing {target} would replace an input; choose another folder.")
    if existing and not overwrite:
        raise OutputExistsError(f"{existing[0]} already exists.")


@contextlib.contextmanager
def staged(folder: Path, paths: list[Path], inputs: Iterable[Path], overwrite: bool) -> Iterator[Staging]:
    """Have drafts of `paths` written in a hidden folder, and move them under `folder` if nothing is raised.

    A folder is replaced as a whole, so that nothing stale stays in it.
    """
    targets = [folder / path for path in paths]
    try:
        check_targets(targets, inputs, overwrite)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".segtrack-", dir=folder) as scratch:
            drafts = [Path(scratch, "new", path) for path in paths]
            for draft in drafts:
                draft.parent.mkdir(parents=True, exist_ok=True)
            yield Staging(drafts, targets)
            _move_in(list(zip(drafts, targets, strict=True)), Path(scratch))
    except SegtrackError:
        raise
    except OSError as error:
        raise FileError(f"Cannot write to {folder}: {str(error.strerror or error).lower()}.") from error


def _move_in(pairs: list[tuple[Path, Path]], scratch: Path) -> None:
    with contextlib.ExitStack() as undo:
        for number, (draft, target) in enumerate(pairs):
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                undo.callback(target.rename(scratch / str(number)).rename, target)
            undo.callback(draft.rename(target).rename, draft)
        undo.pop_all()
