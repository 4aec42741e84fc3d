"""What the readers of the image formats have in common."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from segtrack.media.depth import Pixels


class PageInfo(NamedTuple):
    shape: tuple[int, int] | None = None
    """Upright. None where pages cannot differ, or it would take too long to find out."""
    seconds: float | None = None


class Pages(Protocol):
    """An open image file, or a folder of them. For one thread at a time."""

    @property
    def several(self) -> bool:
        """Whether there is more than one page."""

    @property
    def cumulative(self) -> bool:
        """Whether a page is drawn over the one before, so that reading it decodes all earlier ones."""

    def read(self, index: int) -> Pixels:
        """A new array: upright, sRGB, at the file's own depth."""

    def survey(self) -> Iterator[PageInfo]:
        """Describe each page in turn. Raises on reaching one that is missing."""

    def close(self) -> None: ...
