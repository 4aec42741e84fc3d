"""What every format is given, and what it must declare."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress
from segtrack_core.threads import map_items, stage

Result = TypeVar("Result")

_JPEG_QUALITY = 95
_BATCH_BYTES = 1 << 26  # Decoded pictures that wait to be written.


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    description: str
    paths: Callable[[Project, ExportSettings], list[Path]]
    """The files and folders that it makes, relative to the export folder."""
    write: Callable[..., None]
    """Takes a `Job`, then the place to write each of those paths."""


@dataclass(frozen=True)
class Job:
    project: Project
    settings: ExportSettings
    progress: Progress | None

    def map_frames(self, function: Callable[[int], Result], pictures: Path | None = None) -> list[Result]:
        """Call `function` with each frame number, on all cores. Also write each frame into the folder `pictures`."""
        video = self.project.video
        count, results = len(video), list[Result]()
        if pictures is None:
            return map_items(function, range(count), self.progress)
        pictures.mkdir()

        def with_picture(frame: tuple[int, NDArray[np.uint8]]) -> Result:
            picture = Image.fromarray(frame[1]).convert("RGB")
            picture.save(pictures / f"{frame_name(frame[0])}.jpg", quality=_JPEG_QUALITY)
            return function(frame[0])

        frames = enumerate(video)
        while batch := list(islice(frames, 2 + _BATCH_BYTES // (3 * video.shape[0] * video.shape[1]))):
            shares = len(results) / count, (len(results) + len(batch)) / count
            results += map_items(with_picture, batch, stage(self.progress, *shares))
        return results


def frame_name(frame: int) -> str:
    return f"{frame:05}"
