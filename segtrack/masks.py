"""Masks, kept compressed so that thousands of frames or regions fit in memory."""

import math
import zlib
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError

_MOST_PLAIN_BYTES = 128  # Compressing so few would save little memory, and slow down images of many small regions.


@dataclass(frozen=True)
class PackedMask:
    """A mask with at least one pixel: its tight box, and the compressed bits inside that box."""

    shape: tuple[int, int]
    box: Box
    area: int
    bits: bytes = field(repr=False)

    @classmethod
    def pack(
        cls, pixels: NDArray[np.bool_], shape: tuple[int, int] | None = None, origin: tuple[int, int] = (0, 0)
    ) -> PackedMask | None:
        """Pack a whole mask, or a crop whose corner is at (x, y) `origin` in a frame of `shape`. None if empty."""
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(pixels).view(np.uint8))
        if width == 0:
            return None
        crop = pixels[y : y + height, x : x + width]
        box = Box(x + origin[0], y + origin[1], width, height)
        shape = shape or (pixels.shape[0], pixels.shape[1])
        return cls.from_rows(shape, box, int(np.count_nonzero(crop)), np.packbits(crop, axis=1))

    @classmethod
    def from_rows(cls, shape: tuple[int, int], box: Box, area: int, rows: NDArray[np.uint8]) -> PackedMask:
        """From the bits in a tight box, each row padded to whole bytes. Nothing is checked."""
        return cls(shape, box, area, zlib.compress(rows.tobytes(), level=int(rows.size > _MOST_PLAIN_BYTES)))

    @classmethod
    def from_bits(cls, shape: tuple[int, int], box: Box, bits: bytes) -> PackedMask:
        """From stored bits. Raises `ValueError` unless they unpack to exactly the box, which must lie in the frame."""
        size, stream = int(box.h) * -(-int(box.w) // 8), zlib.decompressobj()
        if box.clipped(shape) != box or len(rows := stream.decompress(bits, size + 1)) != size or not stream.eof:
            raise ValueError("The bits do not fit their box.")
        if (area := int(np.bitwise_count(np.frombuffer(rows, np.uint8)).sum())) == 0:
            raise ValueError("The mask is empty.")
        return cls(shape, box, area, bits)

    def crop(self) -> NDArray[np.bool_]:
        """The pixels inside `box`."""
        rows = np.frombuffer(zlib.decompress(self.bits), np.uint8).reshape(int(self.box.h), -1)
        return np.unpackbits(rows, axis=1, count=int(self.box.w)).view(np.bool_)

    def within(self, area: Box) -> NDArray[np.bool_]:
        """The pixels inside any box of whole pixels."""
        pixels = np.zeros((int(area.h), int(area.w)), np.bool_)
        if shared := area.intersection(self.box):
            there, here = (Box(shared.x - box.x, shared.y - box.y, *shared[2:]).slices for box in (area, self.box))
            pixels[there] = self.crop()[here]
        return pixels

    def unpack(self) -> NDArray[np.bool_]:
        pixels = np.zeros(self.shape, np.bool_)
        pixels[self.box.slices] = self.crop()
        return pixels

    def angle(self) -> float:
        """The direction of the long axis, in degrees clockwise from the x axis, from -90 to 90."""
        moments = cv2.moments(self.crop().view(np.uint8), binaryImage=True)
        return math.degrees(math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)


type MaskLike = ArrayLike | PackedMask


def mask_in_frame(mask: MaskLike, shape: tuple[int, ...]) -> PackedMask:
    """Check and pack a mask that a user gave. Any value other than zero is inside."""
    given = mask if isinstance(mask, PackedMask) else np.asarray(mask, np.bool_)
    if given.shape != shape[:2]:
        raise InputError(f"The mask has shape {given.shape}, but the frame has shape {shape[:2]}.")
    packed = given if isinstance(given, PackedMask) else PackedMask.pack(given)
    if packed is None:
        raise InputError("The mask is empty.")
    return packed
