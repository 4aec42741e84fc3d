"""Sentences for the user: what went wrong, or what was done."""

import logging
from dataclasses import dataclass
from pathlib import Path

from segtrack.errors import SegtrackError


@dataclass(frozen=True)
class Notice:
    text: str
    is_problem: bool = True
    folder: Path | None = None
    """A folder to offer to show."""

    @classmethod
    def of_error(cls, error: BaseException) -> Notice:
        if isinstance(error, SegtrackError):
            return cls(str(error))
        if isinstance(error, MemoryError):
            return cls("There is not enough memory to do that.")
        logging.getLogger(__name__).error("Unexpected error", exc_info=error)
        return cls(f"Something went wrong ({type(error).__name__}: {error}).")
