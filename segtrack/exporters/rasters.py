"""The pixels that objects cover. An object with no mask fills its box."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.project import Project
from segtrack.states import State


def footprint(state: State) -> tuple[tuple[slice, slice], NDArray[np.bool_]]:
    """The rows and columns of a visible object, and its pixels within those."""
    if mask := state.packed_mask:
        x, y, width, height = map(int, mask.box)
        return (slice(y, y + height), slice(x, x + width)), mask.crop()
    assert state.box
    rows, columns = state.box.slices
    return (rows, columns), np.ones((rows.stop - rows.start, columns.stop - columns.start), np.bool_)


def fill(canvas: NDArray[Any], state: State, value: int) -> None:
    if state.packed_mask:
        place, pixels = footprint(state)
        canvas[place][pixels] = value
    elif state.box:
        canvas[state.box.slices] = value


def cut_out(picture: NDArray[np.uint8], states: Iterable[State], crop: bool = False) -> NDArray[np.uint8]:
    """RGBA, and transparent outside the objects. The colours there go too, or anyone could bring them back."""
    inside = np.zeros(picture.shape[:2], np.uint8)
    for state in states:
        fill(inside, state, 1)
    place = Box(*cv2.boundingRect(inside)).slices
    whole = np.zeros((*inside.shape, 4), np.uint8)
    if whole[place].size:
        colors = picture[place] if picture.shape[2] == 4 else cv2.cvtColor(picture[place], cv2.COLOR_RGB2RGBA)
        cv2.copyTo(colors, inside[place], whole[place])
    return whole[place].copy() if crop else whole


def label_frame(project: Project, frame: int, dtype: type[np.integer]) -> NDArray[np.integer]:
    """Each pixel holds its object's id. The newer of two objects wins an overlap."""
    labels = np.zeros(project.video.shape, dtype)
    for item in project.objects:
        if state := item.states.get(frame):
            fill(labels, state, item.id)
    return labels


def highest_id(project: Project) -> int:
    return max((item.id for item in project.objects), default=0)


def label_type(project: Project) -> type[np.integer]:
    """The narrowest type in which no id wraps."""
    highest = highest_id(project)
    return np.uint8 if highest < 1 << 8 else np.uint16 if highest < 1 << 16 else np.int32
