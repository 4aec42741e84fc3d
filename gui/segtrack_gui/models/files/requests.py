"""What the user asks to open, and what the user is asked in return."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from segtrack.errors import MediaMissingError
from segtrack_gui.models.files.recovery import Leftover
lazy from segtrack_gui.models.files.work import Work

type Act = Callable[[], object]


@dataclass(frozen=True)
class OpenRequest:
    path: Path
    as_images: bool = False
    """Whether a folder holds separate images, and not the frames of a video."""
    media: Path | None = None
    """Where the media has moved to."""
    accept_changed: bool = False
    leftover: Leftover | None = None


class Questions(Protocol):
    """Each returns at once, and calls back with the answer."""

    def unsaved(self, name: str, save: Act, discard: Act, declined: Act) -> None: ...

    def still_exporting(self, stop: Act, declined: Act) -> None: ...

    def where_to_save(self, work: Work, chosen: Callable[[Path], object]) -> None: ...

    def replace(self, sentence: str, agreed: Act) -> None: ...

    def kind_of_folder(self, folder: Path, images: Act, frames: Act) -> None: ...

    def missing_media(
        self, error: MediaMissingError, is_folder: bool, found: Callable[[Path], object], declined: Act
    ) -> None: ...

    def changed_media(self, sentence: str, agreed: Act, declined: Act) -> None: ...

    def recover(self, leftover: Leftover, agreed: Act, discard: Act, declined: Act) -> None: ...
