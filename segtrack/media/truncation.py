"""Noticing that a video file was cut short. FFmpeg just stops at the end of one."""

import struct
from pathlib import Path


def is_cut_short(path: Path) -> bool:
    """Whether a file is smaller than its own structure says."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(256)
        if head[:4] == b"\x1a\x45\xdf\xa3":
            return _matroska_end(head) > size
        for cell in 188, 192:  # A transport stream is made of cells, each with a G as its mark.
            if head[cell - 188 :: cell] == b"GG":
                return size % cell != 0
        is_avi, start = head[:4] == b"RIFF", 0
        if not is_avi and head[4:8] not in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
            return False
        while start + 16 <= size:
            file.seek(start)
            box = file.read(16)
            length, kind = struct.unpack("<4sI", box[:8])[::-1] if is_avi else struct.unpack(">I4s", box[:8])
            length = length + 8 if is_avi else int.from_bytes(box[8:]) if length == 1 else length
            if length < 8 or start + length > size:
                # Cameras append data of their own, which is no box.
                return length >= 8 and kind in (b"RIFF", b"mdat", b"moov", b"moof")
            start += length
    return False


def _matroska_end(head: bytes) -> int:
    """Where the segment says it ends, or 0 if it was written live."""
    before, _, rest = head.partition(b"\x18\x53\x80\x67")
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(before) + 4 + width + length
