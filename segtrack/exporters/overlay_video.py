"""The clip with its objects drawn in, as an H.264 file that keeps the time of every frame."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy from av import VideoFrame

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, always, clips_only
from segtrack.exporters.overlay_pictures import draw_overlay
from segtrack.media.sources import DEFAULT_FRAME_RATE
from segtrack.project import Project
lazy from segtrack.media.encoding import TICKS, encoding, open_mp4, video_frame

_LONGEST_SIDE = 16_384


def _objection(project: Project) -> str | None:
    if max(project.video.shape) > _LONGEST_SIDE:
        return f"An MP4 holds frames of up to {_LONGEST_SIDE:,} pixels a side; use overlay."
    return clips_only("An overlay MP4", "overlay")(project)


def _ticks(times: NDArray[np.float64], per_second: int) -> list[int]:
    """When each frame starts, always rising, and then when the last one ends."""
    order = np.arange(len(times))
    starts = (np.maximum.accumulate(np.rint(times * per_second).astype(np.int64) - order) + order).tolist()
    return [*starts, starts[-1] + (starts[-1] - starts[-2] if len(starts) > 1 else per_second // DEFAULT_FRAME_RATE)]


def _write(job: Job, path: Path) -> Writing:
    ticks = _ticks(job.project.video.times, TICKS)
    durations = dict(zip(ticks, np.diff(ticks).tolist(), strict=False))
    rate = Fraction(len(durations) * TICKS, ticks[-1]).limit_denominator(1001) or Fraction(1)

    def draw(frame: int, picture: NDArray[np.uint8]) -> VideoFrame:
        return video_frame(draw_overlay(job.project, frame, picture), ticks[frame])

    def encode(frame: VideoFrame | None) -> None:
        for packet in stream.encode(frame):
            packet.duration = durations[packet.pts or 0]
            file.mux(packet)

    with encoding(job.folder / path.name):
        file, stream = open_mp4(path, job.project.video.shape, rate, "+faststart", preset="veryfast")
        with file:
            stream.codec_context.thread_type = "AUTO"
            yield EachFrame(draw, needs_picture=always, in_order=encode)
            encode(None)


FORMAT = Format(
    "mp4",
    "Overlay MP4",
    "The video with its objects drawn in, at its own timing and without sound.",
    lambda project, _: [Path(f"{project.name}.overlay.mp4")],
    _write,
    objection=_objection,
)
