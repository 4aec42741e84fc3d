"""TIFF files, from scans to microscope stacks."""

import struct
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TIFF, TiffFile, TiffPage

from segtrack.media.depth import Pixels
from segtrack.media.failures import DAMAGED, unreadable
from segtrack.media.formats import check_size
from segtrack.media.orientation import upright, upright_shape
from segtrack.media.pages import PageInfo
from segtrack.media.pillow_pages import open_unguarded, pillow_pixels
from segtrack.media.profiles import apply_profile, from_cmyk, with_alpha

_PLAIN = PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE, PHOTOMETRIC.SEPARATED


class TiffPages:
    cumulative = False

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = TiffFile(path)
        self._numbers: list[int] = []
        """Where the pictures found so far are among the file's pages, which include thumbnails and masks."""
        self._searched = 0
        self._imagej = self._file.imagej_metadata or {}

    @property
    def several(self) -> bool:
        return self._imagej.get("images", 1) > 1 or self._find(1) is not None

    def read(self, index: int) -> Pixels:
        page = self._find(0 if self._is_one_block else index)
        if page is None:
            raise unreadable(
                self._path, "it holds only previews, as camera raw files do" if self._searched else DAMAGED
            )
        self._check(page)
        if page.photometric in _PLAIN or (
            page.photometric == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG
        ):
            return upright(_interpret(page, self._samples(page, index)), page.tags.valueof("Orientation"))
        with closing(open_unguarded(self._path, "Tiff")) as image:  # Lab, and YCbCr outside JPEG. Pillow turns them.
            image.seek(page.index)
            return pillow_pixels(image)

    def survey(self) -> Iterator[PageInfo]:
        seconds = self._imagej.get("finterval") or (1 / fps if (fps := self._imagej.get("fps")) else None)
        if self._is_one_block:
            first = self._file.pages.first
            for index in range(self._imagej["images"]):
                self._require(first.dataoffsets[0] + (index + 1) * first.nbytes)
                yield PageInfo(seconds=seconds)
            return
        index = 0
        while page := self._find(index):
            self._require(_end(page))
            yield PageInfo(
                upright_shape((page.imagelength, page.imagewidth), page.tags.valueof("Orientation")), seconds
            )
            index += 1
        # A whole file ends its chain of pages with zero.
        handle, layout = self._file.filehandle, self._file.tiff
        handle.seek(self._file.pages.next_page_offset or 0)
        if struct.unpack(layout.offsetformat, handle.read(layout.offsetsize))[0]:
            raise unreadable(self._path, DAMAGED)

    def close(self) -> None:
        self._file.close()

    @property
    def _is_one_block(self) -> bool:
        """ImageJ describes only the first page of a stack over 4 GB, and puts the others straight after it."""
        return self._imagej.get("images", 1) > 1 and self._find(1) is None and self._file.pages.first.is_final

    def _find(self, index: int) -> TiffPage | None:
        while index >= len(self._numbers):
            try:
                page = self._page(self._searched)
            except IndexError:
                return None
            if not page.is_reduced and not page.is_mask:
                self._numbers.append(self._searched)
            self._searched += 1
        return self._page(self._numbers[index])

    def _page(self, number: int) -> TiffPage:
        return self._file.pages.get(number, aspage=True).aspage()

    def _check(self, page: TiffPage) -> None:
        check_size(self._path, page.imagewidth, page.imagelength, page.samplesperpixel * page.bitspersample // 8)
        if page.dtype is None or page.dtype.kind == "c" or page.imagedepth > 1:
            raise unreadable(self._path, "its pixels are complex numbers, volumes or of an unknown type")
        if page.compression not in TIFF.DECOMPRESSORS:
            raise unreadable(self._path, "segtrack cannot undo its kind of compression")
        self._require(_end(page))

    def _require(self, end: int) -> None:
        if end > self._file.filehandle.size:
            raise unreadable(self._path, DAMAGED)

    def _samples(self, page: TiffPage, index: int) -> Pixels:
        """Shape (H, W, samples)."""
        if index and self._is_one_block:
            self._file.filehandle.seek(page.dataoffsets[0] + index * page.nbytes)
            values = self._file.filehandle.read_array(
                np.dtype(page.dtype).newbyteorder(self._file.byteorder), page.size
            )
        else:
            values = page.asarray()
        planes = values.reshape(page.shaped)[:, 0]
        return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)


def _end(page: TiffPage) -> int:
    return max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True)))


def _interpret(page: TiffPage, samples: Pixels) -> Pixels:
    if page.photometric != PHOTOMETRIC.PALETTE and isinstance(page.bitspersample, int) and page.bitspersample < 8:
        samples = (samples.astype(np.uint16) * 255 // (2**page.bitspersample - 1)).astype(np.uint8)
    alpha_kinds = EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA
    extras = enumerate(page.extrasamples, samples.shape[2] - len(page.extrasamples))
    alpha, kind = next(((place, kind) for place, kind in extras if kind in alpha_kinds), (None, None))
    colors = _colors(page, samples[..., :alpha])
    if alpha is not None:
        cover = samples[..., alpha] if colors.dtype == samples.dtype else _high_bytes(samples[..., alpha])
        colors = with_alpha(colors, cover, kind == EXTRASAMPLE.ASSOCALPHA)
    return apply_profile(colors, page.iccprofile)


def _colors(page: TiffPage, samples: Pixels) -> Pixels:
    if page.photometric == PHOTOMETRIC.PALETTE and (palette := page.colormap) is not None:
        # Some writers store 8-bit entries unscaled.
        return (palette >> 8 if palette.max() > 255 else palette).astype(np.uint8).T.take(samples[..., 0], axis=0)
    if page.photometric == PHOTOMETRIC.SEPARATED:
        return from_cmyk(_high_bytes(samples[..., :4]), page.iccprofile)
    colors = samples[..., :3] if samples.shape[2] >= 3 else samples[..., 0]
    if colors.dtype.kind == "f" and "GDAL_NODATA" in page.tags:
        colors[colors == page.nodata] = np.nan
    if page.photometric == PHOTOMETRIC.MINISWHITE and "PhotometricInterpretation" in page.tags:
        return 1 - colors if colors.dtype.kind == "f" else ~colors
    return colors


def _high_bytes(samples: Pixels) -> Pixels:
    return (samples >> 8 * (samples.itemsize - 1)).astype(np.uint8)
