"""Which files segtrack reads, and how large. A file's content, not its name, decides how it is read."""

import re
import stat
from pathlib import Path

from segtrack.media.failures import reading, unreadable

IMAGE_SUFFIXES = (
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".webp", ".gif", ".bmp"),
    *(".heic", ".heif", ".hif", ".avif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm"),
)
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".vob"),
    *(".wmv", ".asf", ".flv", ".3gp", ".ogv", ".mxf", ".dv", ".y4m", ".h264", ".h265", ".hevc", ".mjpeg", ".mjpg"),
)

MAX_PIXELS = 250_000_000
MAX_BYTES = 4_000_000_000

# Formats that Pillow reads go by the name of its plug-in.
_SIGNATURES = {
    "Png": rb"\x89PNG",
    "Jpeg": rb"\xff\xd8\xff",
    "Tiff": rb"II[*+]\x00|MM\x00[*+]",
    "WebP": rb"RIFF....WEBP",
    "Gif": rb"GIF8[79]a",
    "Bmp": rb"BM.{12}[\x0c-\x7c]\x00\x00\x00",
    "Avif": rb"....ftyp(avi[fs]|m[is]f1(....){1,8}avi[fs])",
    "Heif": rb"....ftyp(hei[cmsx]|hev[cmsx]|m[is]f1)",
    "Jpeg2K": rb"\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51",
    "Ppm": rb"P[1-6]\s+[#\d]",
}


def image_format(path: Path) -> str | None:
    """The format of an image file, or None for any other file that has content."""
    with reading(path):
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
            raise unreadable(path, "it is a folder" if stat.S_ISDIR(mode) else "it is not a regular file")
        with path.open("rb") as file:
            head = file.read(64)
    if not head:
        raise unreadable(path, "the file is empty")
    if path.suffix.lower() in (".mjpeg", ".mjpg"):  # Such a video starts just as one JPEG does.
        return None
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, head, re.DOTALL)), None)


def check_size(path: Path, width: int, height: int, pixel_bytes: int = 1) -> None:
    """Refuse a picture from what its header claims, before memory is set aside for it."""
    if width * height > MAX_PIXELS:
        raise unreadable(path, f"{width:,} x {height:,} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")
    if width * height * pixel_bytes > MAX_BYTES:
        raise unreadable(path, f"its pixels would take more than the limit of {MAX_BYTES // 10**9} GB")
    if width < 1 or height < 1:
        raise unreadable(path, "it has no pixels")
