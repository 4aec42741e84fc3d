"""Writing H.264 in MP4, with the colours and the time of every frame stated."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.errors import FileError

TICKS = 120_000  # A second, in units that divide the frames of all the usual rates, 23.976 and 29.97 too.
# Without reordered frames, the file's length is right however uneven the times are.
_ENCODING = {"crf": "18", "bf": "0"}
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


def video_frame(picture: NDArray[np.uint8], tick: int) -> av.VideoFrame:
    """RGB or RGBA as the encoder takes it. Any thread may call this."""
    if picture.shape[0] % 2 or picture.shape[1] % 2:  # Players expect colour at half the size, which needs even sides.
        picture = np.asarray(
            cv2.copyMakeBorder(picture, 0, picture.shape[0] % 2, 0, picture.shape[1] % 2, cv2.BORDER_REPLICATE)
        )
    frame = av.VideoFrame.from_numpy_buffer(picture, "rgba" if picture.shape[2] == 4 else "rgb24")
    frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
    frame.pts, frame.time_base = tick, Fraction(1, TICKS)
    return frame


def open_mp4(
    path: Path, shape: tuple[int, ...], rate: Fraction | None, layout: str, **options: str
) -> tuple[av.container.OutputContainer, av.VideoStream]:
    """A file for frames of this (height, width). `layout` is FFmpeg's movflags, and `options` are those of x264."""
    file = av.open(path.absolute(), "w", "mp4", container_options={"movflags": layout})
    stream = file.add_stream("libx264", rate, _ENCODING | options)
    assert isinstance(stream, av.VideoStream)
    codec = stream.codec_context
    codec.height, codec.width, codec.pix_fmt = shape[0] + shape[0] % 2, shape[1] + shape[1] % 2, "yuv420p"
    stream.time_base = codec.time_base = Fraction(1, TICKS)
    codec.colorspace = codec.color_primaries = _BT709
    codec.color_trc, codec.color_range = _SRGB_CURVE, _LIMITED_RANGE
    return file, stream


@contextmanager
def encoding(path: Path) -> Iterator[None]:
    """Whatever FFmpeg refuses becomes one sentence about the file."""
    try:
        yield
    except av.FFmpegError as error:
        raise FileError(f"Cannot write {path}: {str(error.strerror).lower()}.") from error
