"""The selected mask as polygons, whose corners can be moved, added and removed."""

import math
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.polygons import is_hole, nearly_straight_sides, rings
from segtrack.mask_edits import difference, fill_holes, polygon_mask, remove_specks, union
from segtrack.masks import PackedMask
from segtrack.states import State
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.labeling.editing import Edit
from segtrack_gui.models.viewport import Point

SLACK = 3
"""How far a traced outline may stray from the line between two corners, in pane pixels. Less gives more corners."""
LEAST_SLACK = 1.5
"""In picture pixels. Less would put a corner on each step of a slanting edge."""
MOST_CORNERS = 250
"""More would hide the object, and slow the drawing."""
MOST_BYTES = 100_000
"""A mask that packs to more is too intricate to trace at once, or to edit by its corners."""

# Polygons that the user has placed, for as long as a project or its history holds their mask.
_placed: WeakKeyDictionary[PackedMask, list[Outline]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Outline:
    sides: list[list[Point]]
    """Each starts at a corner. A traced one goes on along the pixels, which so stay put until that side is moved."""
    is_hole: bool = False

    @classmethod
    def through(cls, corners: list[Point]) -> Outline:
        return cls([[corner] for corner in corners])

    @property
    def corners(self) -> list[Point]:
        return [side[0] for side in self.sides]

    def spliced(self, place: int, count: int, corners: list[Point]) -> Outline:
        """With `corners` in the place of `count` others, joined to their neighbours by straight sides."""
        before, *after = (self.sides * 2)[(place - 1) % len(self.sides) :][: len(self.sides)]
        return replace(self, sides=[before[:1], *([corner] for corner in corners), *after[count:]])

    def filled(self, shape: tuple[int, int]) -> PackedMask | None:
        return polygon_mask(shape, [point for side in self.sides for point in side])


def remember(mask: PackedMask | None, outlines: list[Outline]) -> PackedMask | None:
    """Have `mask` show these corners, in place of traced ones. Any thread may call this."""
    if mask and sum(len(outline.sides) for outline in outlines) <= MOST_CORNERS:
        _placed[mask] = outlines
    return mask


class Outlines:
    def __init__(self, document: Document, wanted: Value[bool]) -> None:
        self.shown: Value[list[Outline]] = Value([])
        self._document, self._wanted = document, wanted
        self._worker = document.worker()
        self._source: tuple[PackedMask | None, float] | None = None
        playhead, editing = document.playhead, document.editing
        for event in (
            wanted,
            document.selected,
            document.viewport,
            playhead.scene,
            playhead.playing,
            editing.progressed,
        ):
            event.subscribe(self._follow)

    def change(self, title: str, old: Outline, new: Outline) -> None:
        """Only the pixels between the two change."""
        if old not in self.shown.value:
            return
        outlines = [new if each is old else each for each in self.shown.value]

        def reshape(mask: PackedMask | None) -> PackedMask | None:
            before, after = (each.filled(shape) for each in ((new, old) if old.is_hole else (old, new)))
            return remember(union(difference(mask, difference(before, after)), difference(after, before)), outlines)

        shape, self._source = self._document.viewport.picture_size[::-1], None
        self._worker.cancel()
        self._document.editing.ask(Edit.reshaping(title, reshape, may_empty=False))
        self.shown.set(outlines)

    def _follow(self) -> None:
        document, item = self._document, self._document.selected.value
        is_free = item and self._wanted.value and not (item.locked or item.hidden or document.playhead.playing.value)
        state = item.states.get(document.playhead.scene.value.frame.index) if item and is_free else None
        mask = state.packed_mask if state else None
        # In steps, so that the corners do not dance while the wheel turns.
        slack = max(2 ** round(math.log2(SLACK / document.viewport.scale)), LEAST_SLACK)
        if (mask, slack) == self._source or (mask and document.editing.waiting):
            return
        self._source = mask, slack
        self._worker.cancel()
        self.shown.set(_placed.get(mask, []) if mask else [])
        if mask and not self.shown.value and len(mask.bits) <= MOST_BYTES:
            self._worker.submit(lambda _: _traced(mask, slack), self.shown.set)


def _traced(mask: PackedMask, slack: float) -> list[Outline]:
    """The longest borders, as far as `MOST_CORNERS` allows."""
    # Specks and pinholes would get no corners, and tracing thousands of them holds the window up.
    if not (tidy := remove_specks(fill_holes(mask, 4 * slack**2) or mask, slack**2)):
        return []
    borders = sorted(rings(State(tidy.box, tidy)), key=len, reverse=True)[: MOST_CORNERS // 4]
    while True:
        outlines = [each for each in map(partial(_simplified, slack=slack), borders) if len(each.sides) >= 3]
        if sum(len(outline.sides) for outline in outlines) <= MOST_CORNERS:
            return outlines
        slack *= 2


def _simplified(border: NDArray[np.int32], slack: float) -> Outline:
    sides = [[(x, y) for x, y in side.tolist()] for side in nearly_straight_sides(border, slack)]
    return Outline(sides, is_hole(border))
