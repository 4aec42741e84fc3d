"""What segtrack raises. Every message is one sentence that can be shown to a user as it is."""


class SegtrackError(Exception):
    """The base of the errors below."""


class InputError(SegtrackError, ValueError):
    """An array, box, name or setting cannot be used."""


class FileError(SegtrackError, OSError):
    """A file cannot be read or written."""


class OutputExistsError(FileError):
    """An export would replace files, and was not told to."""


class Cancelled(SegtrackError):
    """Raise this from a `progress` callback to stop the call that reports to it."""
