"""Video files as numbered packets, and the frames that those decode to."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
from av.stream import Disposition

from segtrack.errors import FileError
from segtrack.media.failures import DAMAGED, unreadable
from segtrack.media.formats import MAX_PIXELS, check_size
from segtrack.media.truncation import is_cut_short

# Only formats that hold their own pictures. Playlists and patterns, which name other files or hosts, are left out.
_DEMUXERS = (
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,ogg,mxf,dv,yuv4mpegpipe,nut,rm,wtv,dhav,cine,ser,"
    "h263,h264,hevc,m4v,mjpeg,jpeg_pipe,ivf,obu,vc1"
)
_OPTIONS = {"protocol_whitelist": "file", "format_whitelist": _DEMUXERS, "max_pixels": str(MAX_PIXELS)}


class Landmark(NamedTuple):
    """What finds a packet again, and recognises it."""

    number: int
    pts: int | None
    dts: int | None
    position: int | None
    size: int


class Container:
    """An open video file.

    Packets are numbered from the start of the file, and a decoded frame carries its packet's number as its `pts`.
    Real timestamps could not name frames: they may be missing, repeated or out of order.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._absolute = path, path.absolute()
        self.failed = False
        """Whether reading ran into a damaged part of the file."""
        self._open()

    def packets(self, start: Landmark | None = None) -> Iterator[tuple[int, av.Packet[av.VideoStream]]]:
        """The packets from a landmark on, or from the start."""
        if start:
            # Seeking is only roughly right in many formats, so aim earlier until the landmark comes by.
            for seconds_early in 0, 1, 10:
                if found := self._seek(start, seconds_early):
                    return enumerate(found, start.number)
        if self._moved:
            self.close()
            self._open()
        return itertools.islice(enumerate(self._demux()), start.number if start else 0, None)

    def frames(self, start: Landmark | None = None) -> Iterator[av.VideoFrame]:
        """The frames from a keyframe on, in the order in which they are shown. Undecodable ones are left out."""
        for number, packet in self.packets(start):
            # A packet that the end of the file cuts off would give a partly invented picture.
            if packet.is_corrupt and (packet.pos or 0) + packet.size >= (self._file.size or 0):
                break
            packet.pts, packet.dts = number, None
            yield from self._decode(packet)
        yield from self._decode(None)

    def close(self) -> None:
        self._file.close()

    def _open(self) -> None:
        try:
            self._file = av.open(f"file:{self._absolute}", options=_OPTIONS)
        except (av.error.ArgumentError, av.InvalidDataError, av.EOFError) as error:
            unknown = "it is not an image or video in a format that segtrack reads"
            raise unreadable(self.path, DAMAGED if is_cut_short(self._absolute) else unknown) from error
        try:
            self.stream = self._main_stream()
        except FileError:
            self.close()
            raise
        self.format: str = self._file.format.name
        self.stream.codec_context.thread_type = "AUTO"
        self._moved = False

    def _main_stream(self) -> av.VideoStream:
        streams = [stream for stream in self._file.streams.video if Disposition.attached_pic not in stream.disposition]
        if not streams:
            raise unreadable(self.path, DAMAGED if is_cut_short(self._absolute) else "it holds no video")
        best = self._file.streams.best("video")
        stream = next((stream for stream in streams if stream is best), streams[0])
        if stream.codec_context is None:
            raise unreadable(self.path, "segtrack has no decoder for its codec")
        check_size(self.path, stream.codec_context.width or 1, stream.codec_context.height or 1)
        return stream

    def _demux(self) -> Iterator[av.Packet[av.VideoStream]]:
        self._moved = True
        try:
            yield from (packet for packet in self._file.demux(self.stream) if packet.size)
        except av.FFmpegError:
            self.failed = True

    def _decode(self, packet: av.Packet[av.VideoStream] | None) -> list[av.VideoFrame]:
        with suppress(av.InvalidDataError, av.error.ArgumentError, av.error.PermissionError, av.EOFError):
            return self.stream.decode(packet)
        return []

    def _seek(self, target: Landmark, seconds_early: int) -> Iterator[av.Packet[av.VideoStream]] | None:
        time = target.pts if target.dts is None else target.dts
        if time is None or not self.stream.time_base:
            return None
        self._moved = True
        try:
            self._file.seek(time - int(seconds_early / self.stream.time_base), stream=self.stream)
        except av.FFmpegError:
            return None
        packets = self._demux()
        for packet in packets:
            if packet.pos is None or target.position is None:
                beyond = packet.dts is not None and packet.dts > max(time, target.pts or time)
                in_place = not beyond
            else:
                beyond, in_place = packet.pos > target.position, packet.pos == target.position
            if in_place and (packet.pts, packet.size) == (target.pts, target.size):
                return itertools.chain([packet], packets)
            if beyond:
                break
        return None
