"""What a pane draws: a picture and the objects on it, made whole by a job so that they never disagree."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.previews import Preview
from segtrack.project import ProjectObject
from segtrack.states import State


@dataclass(frozen=True, eq=False)
class Frame:
    index: int
    image: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Shape:
    item: ProjectObject
    state: State
    stencil: Preview | None


@dataclass(frozen=True, eq=False)
class Highlight:
    """An outline that belongs to no object."""

    box: Box
    stencil: Preview

    @classmethod
    def of(cls, mask: PackedMask | None) -> Highlight | None:
        return cls(mask.box, Preview.of_mask(mask)) if mask else None


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    picture: Preview
    shapes: tuple[Shape, ...]

    @classmethod
    def compose(cls, frame: Frame, visible: list[tuple[ProjectObject, State]], last: Scene | None = None) -> Scene:
        """Takes over from `last` whatever has not changed."""
        known = {shape.state.packed_mask: shape.stencil for shape in last.shapes} if last else {}
        shapes = tuple(
            Shape(item, state, (known.get(mask) or Preview.of_mask(mask)) if (mask := state.packed_mask) else None)
            for item, state in visible
        )
        return cls(frame, last.picture if last and last.frame is frame else Preview.of_image(frame.image), shapes)

    def showing(self, picture: Preview) -> Scene:
        """The same objects on another picture."""
        return replace(self, picture=picture)
