"""Which packet each frame of a video comes from, when it is shown, and where decoding can start.

A packet is not always a frame. The packets' headers nearly always tell which are, and that guess is checked against
the first decoded frames. Only where it cannot be made or is wrong is the whole file decoded.
"""

import itertools
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from segtrack.media.containers import Container, Landmark
from segtrack.media.sources import DEFAULT_FRAME_RATE
from segtrack.media.workers import Checkpoint

# More frames catch more wrong guesses, and delay the index.
CHECKED_FRAMES = 8

_PREDICTABLE_CODECS = "h264", "hevc", "vp8", "vp9", "av1", "mpeg1video", "mpeg2video", "mpeg4", "ffv1"
# These store no presentation times, so FFmpeg's are in decoding order.
_UNTIMED_FORMATS = "avi", "asf", "h264", "hevc", "m4v"
# An MPEG-4 packet this small may be a placeholder that gives no frame.
_PLACEHOLDER_BYTES = 8


@dataclass(frozen=True)
class ClipIndex:
    times: NDArray[np.float64]
    frame_of_packet: NDArray[np.intp]
    """-1 for a packet that shows no frame."""
    keyframes: list[int]
    """The frames at which decoding can start, in order. The first is 0."""
    landmarks: list[Landmark | None]
    """One for each keyframe. None stands for the start of the file."""


class _Header(NamedTuple):
    landmark: Landmark
    is_key: bool
    is_shown: bool


def build_index(container: Container, is_cut: bool, checkpoint: Checkpoint) -> ClipIndex:
    def decoded(start: Landmark | None = None, limit: int | None = None) -> list[int]:
        numbers = []
        for frame in itertools.islice(container.frames(start), limit):
            checkpoint()
            numbers.append(frame.pts)
        return [number for number in dict.fromkeys(numbers) if number is not None]

    headers = _read_headers(container, checkpoint)
    order, head = _guess_order(container, headers), decoded(limit=CHECKED_FRAMES)
    # A recording that starts in mid-stream has leading frames that cannot be decoded.
    order = order[order.index(head[0]) :] if head[0] in order else []
    if order[:CHECKED_FRAMES] != head:
        order = decoded()
    elif is_cut or container.format in ("mpegts", "mpeg"):  # These can end anywhere, without a sign.
        last_key = max((place for place, number in enumerate(order) if headers[number].is_key), default=0)
        # From the keyframe before the last, which may itself be the packet that was cut.
        key = max((place for place in range(last_key) if headers[order[place]].is_key), default=0)
        tail = set(decoded(headers[order[key]].landmark if key else None))
        order = order[:last_key] + [number for number in order[last_key:] if number in tail] or head

    frame_of_packet = np.full(len(headers), -1, np.intp)
    frame_of_packet[order] = np.arange(len(order))
    keyframes = [frame for frame, number in enumerate(order) if frame and headers[number].is_key]
    landmarks = [headers[order[frame]].landmark for frame in keyframes]
    times = _times(container, [headers[number].landmark for number in order])
    return ClipIndex(times, frame_of_packet, [0, *keyframes], [None, *landmarks])


def _read_headers(container: Container, checkpoint: Checkpoint) -> list[_Header]:
    context, time_base = container.stream.codec_context, container.stream.time_base
    codec = context.codec.canonical_name
    # Interlaced H.264 may store a frame as two packets, each of which lasts half as long.
    has_fields = codec == "h264" and context.field_order > 1 and context.framerate and time_base
    longest_field = 0.75 / float(context.framerate * time_base) if has_fields and time_base else 0
    headers, awaits_field = [], False
    for number, packet in container.packets():
        checkpoint()
        is_field = 0 < (packet.duration or 0) < longest_field
        is_shown = not (packet.is_discard or (is_field and awaits_field) or _is_hidden(codec, packet))
        awaits_field = is_field and not awaits_field
        landmark = Landmark(number, packet.pts, packet.dts, packet.pos, packet.size)
        headers.append(_Header(landmark, packet.is_keyframe, is_shown))
    return headers


def _is_hidden(codec: str, packet: av.Packet[av.VideoStream]) -> bool:
    """Whether a packet holds only a reference picture, by the first bits of its header."""
    if codec not in ("vp8", "vp9"):
        return False
    content = memoryview(packet)
    if codec == "vp8":
        return not content[0] & 0x10
    is_superframe = content[-1] & 0xE0 == 0xC0
    flags = content[0] << 1 if content[0] & 0x30 == 0x30 else content[0]  # Profile 3 has one more bit before them.
    shows_existing, shows_itself = flags & 0x08, flags & 0x02
    return not (is_superframe or shows_existing or shows_itself)


def _guess_order(container: Container, headers: list[_Header]) -> list[int]:
    """The numbers of the packets that give frames, in the order shown. Empty if the headers cannot tell."""
    context = container.stream.codec_context
    codec = context.codec.canonical_name
    shown = [header.landmark for header in headers if header.is_shown]
    by_time = {packet.pts: packet.number for packet in shown if packet.pts is not None}
    decoding_times = [packet.dts for packet in shown if packet.dts is not None]
    if (
        not (codec in _PREDICTABLE_CODECS or context.codec.intra_only)
        or (container.format in _UNTIMED_FORMATS and context.has_b_frames)
        or (codec == "mpeg4" and any(packet.size <= _PLACEHOLDER_BYTES for packet in shown))
        or len(by_time) < len(shown)
        or decoding_times != sorted(decoding_times)  # Recordings that were joined.
    ):
        return []
    return [by_time[time] for time in sorted(by_time)]


def _times(container: Container, packets: list[Landmark]) -> NDArray[np.float64]:
    """Seconds from the first frame. Where the file's clock is missing or runs backward, its usual step stands in."""
    stream = container.stream
    if container.format in _UNTIMED_FORMATS:
        ticks = np.sort(np.array([packet.dts for packet in packets], np.float64))
    else:
        ticks = np.array([packet.pts for packet in packets], np.float64)
    tick = stream.time_base or Fraction(1)
    steps = np.diff(ticks)
    known = steps > 0
    usual = np.median(steps[known]) if known.any() else float(1 / tick / (stream.guessed_rate or DEFAULT_FRAME_RATE))
    return np.cumsum(np.r_[0, np.where(known, steps, usual)]) * tick.numerator / tick.denominator
