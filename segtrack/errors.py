"""What segtrack raises. Every message is one sentence that can be shown to a user as it is."""

from collections.abc import Collection
from pathlib import Path


class SegtrackError(Exception):
    """The base of the errors below."""


class InputError(SegtrackError, ValueError):
    """An array, box, name or setting cannot be used."""


class FileError(SegtrackError, OSError):
    """A file cannot be read or written."""


class OutputExistsError(FileError):
    """An export would replace files, and was not told to."""


class MediaMissingError(FileError):
    """A saved project's image or video is no longer at `path`."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


class MediaChangedError(FileError):
    """A saved project's image or video is not what it was saved with."""


class Cancelled(SegtrackError):
    """Raise this from a `progress` callback to stop the call that reports to it."""


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"The {what} must be one of {', '.join(choices)}, not {value!r}.")
