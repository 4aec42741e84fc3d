"""A folder whose image files are the frames of a video."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from segtrack.media.depth import Pixels
from segtrack.media.failures import unreadable
from segtrack.media.formats import IMAGE_SUFFIXES
from segtrack.media.images import read_image
from segtrack.media.pages import PageInfo


class FolderPages:
    several = True
    cumulative = False

    def __init__(self, files: list[Path]) -> None:
        self._files = files

    def read(self, index: int) -> Pixels:
        return read_image(self._files[index])

    def survey(self) -> Iterator[PageInfo]:
        return (PageInfo() for _ in self._files)

    def close(self) -> None:
        """No file stays open."""


def frame_files(folder: Path) -> list[Path]:
    """The images in a folder, without hidden files, and with frame2 before frame10."""
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if not entry.name.startswith(".") and not entry.is_dir()]
    names = [name for name in names if name.lower().endswith(IMAGE_SUFFIXES)]
    if not names:
        raise unreadable(folder, "the folder holds no images")
    return [folder / name for name in sorted(names, key=_natural_order)]


def _natural_order(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", name.rpartition(".")[0].casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
