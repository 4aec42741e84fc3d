"""What a `Video` needs from a video file or a sequence of images."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from segtrack.media.depth import Pixels

# For frames that carry no times.
DEFAULT_FRAME_RATE = 25


class Picture(Protocol):
    """A decoded frame in its most compact form. Each conversion gives a new array."""

    @property
    def nbytes(self) -> int: ...

    def raw(self) -> Pixels: ...

    def shown(self) -> Pixels:
        """Uint8 RGB or RGBA, unless the frame is deep data whose range the whole sequence decides."""


class Decoder(Protocol):
    """A position in a source. For one thread at a time."""

    def decode_to(self, index: int) -> Iterator[tuple[int, Picture]]:
        """Yield the frames that must be decoded on the way to one, and then that one, each with its index."""

    def close(self) -> None: ...


class Source(Protocol):
    shape: tuple[int, int]
    files: list[Path]
    is_still: bool
    shows_raw: bool
    warning: str | None

    @property
    def first(self) -> Picture:
        """Frame 0, which is decoded on opening."""

    @property
    def indexed(self) -> bool: ...

    def times(self) -> NDArray[np.float64]:
        """Waits for the index."""

    def open_decoder(self) -> Decoder:
        """For the frames after the first."""

    def close(self, wait: bool = True) -> None:
        """Stop indexing."""


def truncation_warning(path: Path, count: int) -> str:
    return f"{path.name} is truncated or damaged: it has {count:,} readable frame{'' if count == 1 else 's'}."
