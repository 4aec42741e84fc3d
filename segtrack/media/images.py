"""Image files, whatever their format."""

import os
from contextlib import closing
from pathlib import Path

from segtrack.media.depth import Pixels
from segtrack.media.failures import reading, unreadable
from segtrack.media.formats import VIDEO_SUFFIXES, image_format
from segtrack.media.pages import Pages
lazy from segtrack.media.heif_pages import HeifPages
lazy from segtrack.media.pillow_pages import open_with_pillow
lazy from segtrack.media.tiff_pages import TiffPages


def read_image(path: str | os.PathLike[str]) -> Pixels:
    """Read an image upright, in sRGB and at the file's own depth, with shape (H, W), (H, W, 3) or (H, W, 4).

    Of a file with several pages, this is the first; `open_video` gives them all.
    """
    path = Path(path)
    with reading(path), closing(open_pages(path)) as pages:
        return pages.read(0)


def open_pages(path: Path) -> Pages:
    match image_format(path):
        case None if path.suffix.lower() in VIDEO_SUFFIXES:
            raise unreadable(path, "it is a video, not an image")
        case None:
            raise unreadable(path, "it is not an image in a format that segtrack reads")
        case "Tiff":
            return TiffPages(path)
        case "Heif":
            return HeifPages(path)
        case plugin:
            return open_with_pillow(path, plugin)
