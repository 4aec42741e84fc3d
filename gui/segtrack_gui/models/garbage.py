"""When Python looks for cycles among its older objects. That holds every thread until it has visited them all."""

import gc
import math

lazy from segtrack_gui.models.document import Document

MOST_PIXELS = 8_000_000
"""Closed documents are freed once they add up to this. Less would hold the window up more often."""
PIXELS_PER_STATE = 100
"""As much memory as an object takes in one frame."""
NEVER = 2**31 - 1


def collect_only_when_told() -> None:
    """Python would do it whenever a large project is read, saved or tracked. Young cycles still go by themselves."""
    gc.set_threshold(*gc.get_threshold()[:2], NEVER)


class Garbage:
    """The closed documents, which are full of cycles and may hold gigabytes."""

    def __init__(self) -> None:
        self._pixels = 0

    def add(self, document: Document) -> None:
        states = sum(len(item.states) for item in document.project.objects)
        self._pixels += math.prod(document.viewport.picture_size) + PIXELS_PER_STATE * states

    def collect_if_large(self) -> None:
        if self._pixels >= MOST_PIXELS:
            self._pixels = 0
            gc.collect()
