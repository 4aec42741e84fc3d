"""Whatever a decoder raises or logs becomes one sentence about the file."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from segtrack.errors import FileError, SegtrackError

DAMAGED = "the file is truncated or damaged"

_reading = ContextVar("reading", default=False)

# The filter passes everything that these libraries log for the host program's own calls.
for _library in "tifffile", "imagecodecs":
    logging.getLogger(_library).addFilter(lambda _: not _reading.get())


def unreadable(path: Path, cause: str) -> FileError:
    return FileError(f"Cannot read {path}: {cause}.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    token = _reading.set(True)
    try:
        yield
    except SegtrackError:
        raise
    except MemoryError as error:
        raise unreadable(path, "there is not enough memory") from error
    except (FileNotFoundError, NotADirectoryError) as error:
        raise unreadable(path, "there is no such file") from error
    except Exception as error:  # Decoders raise nearly every kind on a broken file.
        from_system = isinstance(error, OSError) and error.errno not in (None, errno.EINVAL) and error.strerror
        raise unreadable(path, from_system.lower() if from_system else DAMAGED) from error
    finally:
        _reading.reset(token)
