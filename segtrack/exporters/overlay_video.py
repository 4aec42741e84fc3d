"""The clip with its objects drawn in, as an H.264 file that keeps the time of every frame."""

from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.errors import FileError
from segtrack.exporters.jobs import Format, Job, clips_only
from segtrack.exporters.overlay_pictures import draw_overlay
from segtrack.media.sources import DEFAULT_FRAME_RATE
from segtrack.project import Project

if TYPE_CHECKING:
    from av import VideoFrame

_TICKS = 120_000  # A second, in units that divide the frames of all the usual rates, 23.976 and 29.97 too.
_LONGEST_SIDE = 16_384
# Without reordered frames, the file's length is right however uneven the times are.
_ENCODING = {"crf": "18", "preset": "veryfast", "bf": "0"}
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


def _objection(project: Project) -> str | None:
    if max(project.video.shape) > _LONGEST_SIDE:
        return f"An MP4 holds frames of up to {_LONGEST_SIDE:,} pixels a side; use overlay."
    return clips_only("An overlay MP4", "overlay")(project)


def _ticks(times: NDArray[np.float64]) -> list[int]:
    """When each frame starts, always rising, and then when the last one ends."""
    order = np.arange(len(times))
    starts = (np.maximum.accumulate(np.rint(times * _TICKS).astype(np.int64) - order) + order).tolist()
    return [*starts, starts[-1] + (starts[-1] - starts[-2] if len(starts) > 1 else _TICKS // DEFAULT_FRAME_RATE)]


def _video_frame(picture: NDArray[np.uint8]) -> "VideoFrame":
    from av import VideoFrame

    if picture.shape[0] % 2 or picture.shape[1] % 2:  # Players expect colour at half the size, which needs even sides.
        picture = np.asarray(
            cv2.copyMakeBorder(picture, 0, picture.shape[0] % 2, 0, picture.shape[1] % 2, cv2.BORDER_REPLICATE)
        )
    frame = VideoFrame.from_ndarray(picture, "rgba" if picture.shape[2] == 4 else "rgb24")
    return frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")


def _write(job: Job, path: Path) -> None:
    import av  # FFmpeg takes a while to load.

    ticks, (height, width) = _ticks(job.project.video.times), job.project.video.shape
    durations = dict(zip(ticks, np.diff(ticks).tolist(), strict=False))
    rate = Fraction(len(durations) * _TICKS, ticks[-1]).limit_denominator(1001) or Fraction(1)
    frames = job.map_pictures(lambda frame, picture: _video_frame(draw_overlay(job.project, frame, picture)))
    try:
        with av.open(path.absolute(), "w", "mp4", container_options={"movflags": "+faststart"}) as file:
            stream = file.add_stream("libx264", rate, _ENCODING)
            assert isinstance(stream, av.VideoStream)
            stream.width, stream.height, stream.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
            codec = stream.codec_context
            stream.time_base = codec.time_base = Fraction(1, _TICKS)
            codec.colorspace = codec.color_primaries = _BT709
            codec.color_trc, codec.color_range, codec.thread_type = _SRGB_CURVE, _LIMITED_RANGE, "AUTO"

            def encode(frame: av.VideoFrame | None) -> None:
                for packet in stream.encode(frame):
                    packet.duration = durations[packet.pts or 0]
                    file.mux(packet)

            for tick, frame in zip(durations, frames, strict=True):
                frame.pts, frame.time_base = tick, Fraction(1, _TICKS)
                encode(frame)
            encode(None)
    except av.FFmpegError as error:
        raise FileError(f"Cannot write {job.folder / path.name}: {str(error.strerror).lower()}.") from error


FORMAT = Format(
    "mp4",
    "Overlay MP4",
    "The video with its objects drawn in, at its own timing and without sound.",
    lambda project, _: [Path(f"{project.name}.overlay.mp4")],
    _write,
    objection=_objection,
)
