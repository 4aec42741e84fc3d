"""From a decoder's frames to upright arrays with square pixels and the right colours."""

from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import Colorspace

from segtrack.media.depth import Pixels
from segtrack.media.orientation import matrix_orientation, upright, upright_shape
from segtrack.media.signals import Signal

_UNSPECIFIED_MATRIX = 2


class Presentation:
    """How a clip's frames are shown. The first frame decides for all."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: av.AVRational) -> None:
        # Only the width changes, which keeps the fields of interlaced video apart.
        self._width, self._height = max(1, round(first.width * (pixel_aspect or 1))), first.height
        matrix = first.side_data.get("DISPLAYMATRIX")
        self._orientation = matrix_orientation(bytes(matrix)) if matrix else 1
        self.shape = upright_shape((self._height, self._width), self._orientation)
        self._signal = Signal(first.color_primaries, first.color_trc)
        # Players take untagged video to be BT.709 if it is high definition, and BT.601 otherwise.
        is_hd = first.width >= 1280 or first.height >= 720
        self._untagged = Colorspace.ITU709 if is_hd else Colorspace.ITU601
        self._is_deep = first.format.components[0].bits > 8
        self._is_gray = first.format.name.startswith("gray")
        self._has_alpha = _uses_alpha(first)
        self.shows_raw = self._signal.is_srgb and not (self._is_deep or self._is_gray)

    def raw(self, frame: av.VideoFrame) -> Pixels:
        layout = frame.format.name if self._is_gray else self._color_layout(self._is_deep)
        return upright(self._convert(frame, layout), self._orientation)

    def shown(self, frame: av.VideoFrame) -> Pixels:
        if self._is_gray and self._is_deep:
            return self.raw(frame)
        pixels = self._convert(frame, self._color_layout(self._is_deep and not self._signal.is_srgb))
        return upright(self._signal.to_srgb(pixels, np.uint8), self._orientation)

    def _color_layout(self, deep: bool) -> str:
        return (("rgb24", "rgba"), ("rgb48le", "rgba64le"))[deep][self._has_alpha]

    def _convert(self, frame: av.VideoFrame, layout: str) -> Pixels:
        matrix = self._untagged if frame.colorspace == _UNSPECIFIED_MATRIX and not self._is_gray else None
        converted = frame.reformat(self._width, self._height, layout, src_colorspace=matrix)
        pixels = converted.to_ndarray()
        # The decoder predicts later frames from this one's memory.
        return pixels.copy() if converted is frame else pixels


class ClipPicture(NamedTuple):
    frame: av.VideoFrame
    presentation: Presentation

    @property
    def nbytes(self) -> int:
        return sum(plane.buffer_size for plane in self.frame.planes)

    def raw(self) -> Pixels:
        return self.presentation.raw(self.frame)

    def shown(self) -> Pixels:
        return self.presentation.shown(self.frame)


def _uses_alpha(frame: av.VideoFrame) -> bool:
    """Screen recorders write an alpha channel that is all opaque or, by mistake, all transparent."""
    if not any(component.is_alpha for component in frame.format.components):
        return False
    alpha = frame.to_ndarray(format="rgba")[..., 3]
    return bool(alpha.max() > 0 and alpha.min() < 255)
