"""What every format is given, and what it must declare."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress


@dataclass(frozen=True)
class EachFrame:
    """What a format needs done for every frame: on any thread, in any order, and perhaps while tracking goes on."""

    work: Callable[..., Any]
    """Takes a frame's number. It may read the objects' states in that frame, and in no other."""
    pictures: Sequence[Path] = ()
    """Where to save each frame as a JPEG."""
    needs_picture: Callable[[int], bool] = lambda _: False
    """For which frames `work` also takes the picture. That is shared, and must be left as it is."""
    in_order: Callable[[Any], object] | None = None
    """Uses up the results of `work` one by one, from frame 0."""


type Writing = Generator[EachFrame, list[Any]]
"""A format at work. It sets up, yields at most once, receives the results by frame, and writes whatever remains."""


def always(frame: int) -> bool:
    return True


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    description: str
    paths: Callable[[Project, ExportSettings], list[Path]]
    """The files and folders that it makes for this project alone, relative to the export folder."""
    write: Callable[..., Writing]
    """Takes a `Job`, then the place to write each of those paths."""
    settings: tuple[str, ...] = ()
    """The names of the export settings that matter to it."""
    needs_all_objects: bool = False
    """Whether its files depend on which objects there are, so that it cannot start while more may be found."""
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
