"""HEIC and other HEIF files. libheif turns them upright."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pillow_heif

from segtrack.media.depth import Pixels
from segtrack.media.formats import check_size
from segtrack.media.pages import PageInfo
from segtrack.media.profiles import apply_profile, with_alpha
from segtrack.media.signals import Signal


class HeifPages:
    cumulative = False

    def __init__(self, path: Path) -> None:
        self._path, self._content = path, path.read_bytes()
        self._shapes = [(image.size[1], image.size[0]) for image in self._images()]
        self.several = len(self._shapes) > 1

    def read(self, index: int) -> Pixels:
        image = self._images()[index]
        check_size(self._path, *image.size)
        pixels = np.array(image)
        if image.has_alpha:
            colors = pixels[..., 0] if pixels.shape[2] == 2 else pixels[..., :3]
            pixels = with_alpha(colors, pixels[..., -1], image.premultiplied_alpha)
        if codes := image.info.get("nclx_profile"):
            return Signal(codes["color_primaries"], codes["transfer_characteristics"]).to_srgb(pixels)
        return apply_profile(pixels, image.info.get("icc_profile"))

    def survey(self) -> Iterator[PageInfo]:
        return map(PageInfo, self._shapes)

    def close(self) -> None:
        self._content = b""

    def _images(self) -> list[pillow_heif.HeifImage]:
        """The primary image first. Parsed afresh each time, because an image holds on to its pixels once decoded."""
        images = pillow_heif.open_heif(self._content, convert_hdr_to_8bit=False)
        return sorted(images, key=lambda image: not image.info["primary"])
