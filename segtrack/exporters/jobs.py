"""What every format is given, and what it must declare."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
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
    """The files and folders that it makes for this project alone, relative to the export folder."""
    write: Callable[..., None]
    """Takes a `Job`, then the place to write each of those paths."""
    settings: tuple[str, ...] = ()
    """The names of the export settings that matter to it."""
    objection: Callable[[Project], str | None] = lambda _: None
    """A sentence on why it does not suit a project, or None if it does. Never waits for a video's index."""
    stale: Callable[[Project, Path], list[Path]] = lambda *_: []
    """What an earlier export of this name left in an export folder, and `paths` would not replace."""
    declare: Callable[[Sequence[str], Path, ExportSettings], object] = lambda *_: None
    """Gives classes their ids in an export folder, ahead of exports that may come in any order."""
    combine: Callable[[Path], list[Path]] = lambda _: []
    """Rewrites and returns the files that cover every project in an export folder."""


@dataclass(frozen=True)
class Job:
    project: Project
    settings: ExportSettings
    progress: Progress | None
    folder: Path
    """The export folder, which other projects may share."""

    def map_frames(self, function: Callable[[int], Result], pictures: Sequence[Path] = ()) -> list[Result]:
        """Call `function` with each frame number, on all cores. Also write each frame to its place in `pictures`."""
        if not pictures:
            return map_items(function, range(len(self.project.video)), self.progress)

        def with_picture(frame: int, picture: NDArray[np.uint8]) -> Result:
            save_jpeg(picture, pictures[frame])
            return function(frame)

        return list(self.map_pictures(with_picture))

    def map_pictures(self, function: Callable[[int, NDArray[np.uint8]], Result]) -> Iterator[Result]:
        """Call `function` with each frame's number and picture, on all cores, a few frames ahead of the caller."""
        video = self.project.video
        count, done = len(video), 0
        with closing(video.frames(range(count))) as pictures:
            frames = enumerate(pictures)
            while batch := list(islice(frames, 2 + _BATCH_BYTES // (3 * video.shape[0] * video.shape[1]))):
                progress = stage(self.progress, done / count, (done + len(batch)) / count)
                yield from map_items(lambda frame: function(*frame), batch, progress)
                done += len(batch)

    def numbered(self, folder: Path | None, pattern: str = "{:05}.jpg", first: int = 0) -> list[Path]:
        """Make a folder, and name a file in it for each frame. There are none without a folder."""
        if folder is None:
            return []
        folder.mkdir(exist_ok=True)
        return [folder / pattern.format(first + frame) for frame in range(len(self.project.video))]

    def frame_files(self, path: Path, suffix: str) -> list[Path]:
        """A file for each frame: `path` itself for an image, and numbered files in it for a clip."""
        return [path] if self.project.video.is_still else self.numbered(path, "{:05}" + suffix)


def file_or_folder(project: Project, kind: str, suffix: str) -> list[Path]:
    """The path to give `Job.frame_files`."""
    return [Path(f"{project.name}.{kind}{suffix if project.video.is_still else ''}")]


def clips_only(title: str, instead: str) -> Callable[[Project], str | None]:
    def objection(project: Project) -> str | None:
        sentence = f"{title} is for videos, but {project.path.name} is a single image; use {instead}."
        return sentence if project.video.is_still else None

    return objection


def save_jpeg(picture: NDArray[np.uint8], path: Path) -> None:
    # Given a file, Pillow does not notice when a full disk takes only part of its last write.
    image, encoded = Image.fromarray(picture), io.BytesIO()
    (image if image.mode == "RGB" else image.convert("RGB")).save(encoded, "JPEG", quality=_JPEG_QUALITY)
    path.write_bytes(encoded.getvalue())
