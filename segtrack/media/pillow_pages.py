"""The formats that Pillow reads, still or animated, with libpng and libavif where Pillow would lose depth."""

import importlib
import io
import itertools
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageFile
lazy import imagecodecs

from segtrack.errors import FileError
from segtrack.media.depth import Pixels, bands
from segtrack.media.failures import unreadable
from segtrack.media.formats import check_size
from segtrack.media.orientation import upright
from segtrack.media.pages import PageInfo
from segtrack.media.profiles import apply_profile, from_cmyk, with_alpha
from segtrack.media.signals import Signal

# Browsers show a frame that asks for 10 ms or less for 100 ms, and animations are made to suit them.
SHORTEST_DELAY_MS, DEFAULT_DELAY_MS = 10, 100


class PillowPages:
    cumulative = True

    def __init__(self, path: Path, plugin: str) -> None:
        self._path, self._plugin = path, plugin
        self._image = self._open()
        self._has_alpha = self._image.has_transparency_data
        # An animated PNG may begin with a poster, which is no part of the animation.
        self._start = int(self._image.info.get("default_image", False))

    @property
    def several(self) -> bool:
        try:
            return getattr(self._image, "is_animated", False)
        except IndexError, OSError, struct.error:  # A GIF that ends inside its second frame's header.
            return True

    def read(self, index: int) -> Pixels:
        if index + self._start < self._image.tell():  # Pillow's own rewinding can leave later frames showing.
            self._image.close()
            self._image = self._open()
        self._image.seek(index + self._start)
        pixels = self._decode()
        try:
            # PNG's override would decode the picture again.
            orientation = Image.Image.getexif(self._image).get(ExifTags.Base.Orientation)
        except SyntaxError, ValueError, struct.error:  # Broken metadata does not spoil the picture.
            orientation = None
        return upright(pixels, orientation)

    def survey(self) -> Iterator[PageInfo]:
        for index in itertools.count(self._start):
            try:
                self._image.seek(index)
            except EOFError:
                if self._plugin != "Gif" and index < getattr(self._image, "n_frames", 1):
                    raise
                return
            self._image.load()
            delay = self._image.info.get("duration", 0)
            is_unset = delay <= (SHORTEST_DELAY_MS if self._plugin == "Gif" else 0)
            yield PageInfo(seconds=(DEFAULT_DELAY_MS if is_unset else delay) / 1000)

    def close(self) -> None:
        self._image.close()

    def _open(self) -> ImageFile.ImageFile:
        return open_unguarded(self._path, self._plugin)

    def _decode(self) -> Pixels:
        return pillow_pixels(self._image, self._has_alpha)


class PngPages(PillowPages):
    def _open(self) -> ImageFile.ImageFile:
        # Pillow refuses the megabytes of editing history that some programs leave in text chunks.
        self._content = _without_text(self._path.read_bytes())
        return open_unguarded(self._path, self._plugin, self._content)

    def _decode(self) -> Pixels:
        bits = self._content[24]
        # Pillow cuts 16-bit colour to 8 bits, and misses the transparent shade of 2- and 4-bit grey.
        if self.several or not (bits == 16 or (bits < 8 and self._image.mode == "L" and self._has_alpha)):
            return super()._decode()
        pixels = imagecodecs.png_decode(self._content)
        if pixels.shape[2:] == (2,):
            return with_alpha(pixels[..., 0], pixels[..., 1])
        return apply_profile(pixels, self._image.info.get("icc_profile"))


class AvifPages(PillowPages):
    def __init__(self, path: Path, plugin: str) -> None:
        super().__init__(path, plugin)
        # Pillow reports neither depth nor colour codes. The main picture's properties precede those of any other.
        with path.open("rb") as file:
            header = file.read(1 << 16).partition(b"mdat")[0]
        codes, settings = header.partition(b"colrnclx")[2], header.partition(b"av1C")[2]
        has_codes = codes and "icc_profile" not in self._image.info
        self._signal = Signal(*struct.unpack_from(">HH", codes)) if has_codes else Signal()
        self._bits = {0x40: 10, 0x60: 12}.get(settings[2] & 0x60, 8) if settings else 8

    def _decode(self) -> Pixels:
        if self._bits == 8 or self.several:
            return self._signal.to_srgb(super()._decode())
        pixels = imagecodecs.avif_decode(self._path.read_bytes())
        if pixels.dtype == np.uint16:
            pixels = pixels << (16 - self._bits) | pixels >> (2 * self._bits - 16)
        if pixels.shape[2:] == (2,):
            return with_alpha(pixels[..., 0], pixels[..., 1])
        return self._signal.to_srgb(apply_profile(pixels, self._image.info.get("icc_profile")))


def open_with_pillow(path: Path, plugin: str) -> PillowPages:
    return {"Png": PngPages, "Avif": AvifPages}.get(plugin, PillowPages)(path, plugin)


def open_unguarded(path: Path, plugin: str, content: bytes | None = None) -> ImageFile.ImageFile:
    """Open under our size limit. `Image.open` has a lower one, which can be raised only for the whole program."""
    opener = getattr(importlib.import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    try:
        image = opener(io.BytesIO(content) if content else path)
    except Image.DecompressionBombError as error:
        raise unreadable(path, "it has more pixels than the limit for its format") from error
    try:
        check_size(path, *image.size)
    except FileError:
        image.close()
        raise
    return image


def pillow_pixels(image: Image.Image, has_alpha: bool = False) -> Pixels:
    """The current frame in sRGB, not yet upright."""
    image.load()
    if image.mode == "LAB":
        return np.array(image.convert("RGB"))
    is_gray = image.mode in ("1", "L", "LA")
    if image.mode in ("CMYK", "F") or image.mode.startswith("I"):
        mode = image.mode
    else:
        mode = "RGBA" if has_alpha else "L" if is_gray else "RGB"
    # Band by band, since Pillow's own export makes two more copies of the whole picture.
    corner = np.asarray(Image.new(mode, (1, 1)))
    pixels = np.empty((image.height, image.width, *corner.shape[2:]), corner.dtype.newbyteorder("="))
    for rows in bands(pixels.shape):
        pixels[rows] = image.crop((0, rows.start, image.width, min(rows.stop, image.height))).convert(mode)
    profile = image.info.get("icc_profile")
    if is_gray and has_alpha:
        return with_alpha(apply_profile(pixels[..., 0], profile), pixels[..., 3])
    return from_cmyk(pixels, profile) if mode == "CMYK" else apply_profile(pixels, profile)


def _without_text(png: bytes) -> bytes:
    kept, start = [memoryview(png)[:8]], 8
    while start + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind not in (b"tEXt", b"zTXt", b"iTXt"):
            kept.append(memoryview(png)[start : start + length + 12])
        start += length + 12
    return b"".join(kept)
