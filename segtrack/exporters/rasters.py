"""The pixels that objects cover. An object with no mask fills its box."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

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
