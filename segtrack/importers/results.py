"""What an import found, and how it is fitted to the project's frames."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from segtrack.errors import InputError
from segtrack.masks import PackedMask
from segtrack.project import Project
from segtrack.states import State

_ASPECT_TOLERANCE = 0.01  # Scaled copies have their sides rounded.


@dataclass
class MaskImport:
    project: Project
    path: Path
    frame: int
    entries: list[tuple[str | None, str, dict[int, State]]] = field(default_factory=list)
    """For `Project.add_objects`."""
    warning: str | None = None

    def frames_of(self, stems: list[str], numbered: bool = False) -> list[int]:
        """The frame of each picture: by the frames' own file names, else in order if all are there, else by number.

        A lone picture goes into `frame`, unless it is `numbered` as in a folder of frames.
        """
        video = self.project.video
        own = {source.stem: index for index, source in enumerate(video.sources)}
        numbers = [int(digits[-1]) if (digits := re.findall(r"\d+", stem)) else -1 for stem in stems]
        if len(own) > 1 and all(stem in own for stem in stems):
            frames = [own[stem] for stem in stems]
        elif len(stems) == 1 and not (numbered and 0 <= numbers[0] < len(video)):
            frames = [self.frame]
        else:
            frames = np.argsort(np.argsort(numbers, kind="stable")).tolist() if len(stems) == len(video) else numbers
        if len(set(frames)) < len(frames) or not 0 <= min(frames) <= max(frames) < len(video):
            raise InputError(f"The masks in {self.path.name} do not match frames 0 to {len(video) - 1}.")
        return frames

    def check_shape(self, shape: tuple[int, ...]) -> None:
        height, width = self.project.video.shape
        sizes = f"The masks in {self.path.name} are {shape[1]}x{shape[0]}, but the picture is {width}x{height}"
        if abs(shape[1] * height / (shape[0] * width) - 1) > _ASPECT_TOLERANCE:
            raise InputError(f"{sizes}.")
        if shape[:2] != (height, width):
            self.warning = f"{sizes}, so they were scaled."

    def keyframe(self, mask: PackedMask | None) -> State | None:
        shape = self.project.video.shape
        if mask and mask.shape != shape:
            scaled = cv2.resize(mask.unpack().view(np.uint8), shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            mask = PackedMask.pack(scaled > 0)
        return State(mask.box, mask, keyframe=True) if mask else None
