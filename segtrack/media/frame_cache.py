"""Decoded frames near the one last asked for, so that a step back need not start again from a keyframe."""

from collections import OrderedDict

from segtrack.media.sources import Decoder, Picture
from segtrack.media.workers import Checkpoint


class FrameCache:
    """For one thread at a time."""

    def __init__(self, decoder: Decoder, max_bytes: int) -> None:
        self._decoder, self._max_bytes = decoder, max_bytes
        self._pictures: OrderedDict[int, Picture] = OrderedDict()
        self._bytes = 0

    def get(self, index: int, checkpoint: Checkpoint) -> Picture:
        if index not in self._pictures:
            for passed, picture in self._decoder.decode_to(index):
                checkpoint()
                self._add(passed, picture)
        return self._pictures[index]

    def close(self) -> None:
        self._pictures.clear()
        self._decoder.close()

    def _add(self, index: int, picture: Picture) -> None:
        if replaced := self._pictures.pop(index, None):
            self._bytes -= replaced.nbytes
        self._pictures[index] = picture
        self._bytes += picture.nbytes
        while self._bytes > self._max_bytes and len(self._pictures) > 1:
            self._bytes -= self._pictures.popitem(last=False)[1].nbytes
