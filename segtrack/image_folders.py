"""A folder of separate images, with a project for each, and the one data set that they make."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from segtrack.errors import FileError
from segtrack.exporters import combine_exports, export, output_paths
from segtrack.media import IMAGE_SUFFIXES, Video
from segtrack.media.failures import reading
from segtrack.media.folder_pages import frame_files
from segtrack.project import Project
from segtrack.project_files import SUFFIX
from segtrack.settings import ExportSettings, Progress
from segtrack_core.threads import stage

PROJECTS_FOLDER = "segtrack-projects"


class ImageFolder(NamedTuple):
    path: Path
    images: list[Path]
    projects: Path
    """The folder that holds their projects, or will."""


class PutAway(Video):
    """Stands for a closed video, without its pixels. A project that has it can be saved, but not shown."""

    def __init__(self, video: Video) -> None:
        self.path, self.shape, self.is_still, self.sources = video.path, video.shape, video.is_still, video.sources
        self._closed = True

    def close(self) -> None:
        """It holds nothing."""


def project_file(projects: Path, image: Path) -> Path:
    """The image keeps its suffix, so that a.jpg and a.png each have a project."""
    return projects / f"{image.name}{SUFFIX}"


def has_projects(folder: Path) -> bool:
    return (folder / PROJECTS_FOLDER).is_dir() or bool(_projects_in(folder))


def find_image_folder(path: Path, moved_to: Path | None = None) -> ImageFolder:
    """From the folder of the images, or that of their projects. Give `moved_to` after a `MediaMissingError`."""
    with reading(path):
        saved = _projects_in(path)
        if not saved or any(file.with_suffix("").exists() for file in saved):
            return ImageFolder(path, frame_files(path), path if saved else path / PROJECTS_FOLDER)
        folder = moved_to or _images_of(saved[0])
        return ImageFolder(folder, frame_files(folder), path)


def reopened(project: Project) -> Video:
    """The project's media, read afresh."""
    video = Video(project.path)
    if video.shape != project.video.shape:
        video.close()
        raise FileError(f"{project.path.name} has changed in size since its objects were made.")
    return video


def export_images(
    projects: Sequence[Callable[[], Project]],
    images: Sequence[Path],
    format: str,
    folder: Path,
    *,
    keep_empty: bool,
    overwrite: bool,
    progress: Progress,
    **settings: Any,
) -> list[Path]:
    """Open, export and close one project at a time. None of `images` is ever replaced."""
    written, inputs, options = [], {image.resolve() for image in images}, ExportSettings.of(**settings)
    for done, open_project in enumerate(projects):
        progress(done / len(projects))
        project = open_project()
        with project.video:
            if not (project.objects or keep_empty):
                continue
            for path in output_paths(project, format, options):
                if (folder / path).resolve() in inputs:
                    raise FileError(f"Writing {folder / path} would replace an input; choose another folder.")
            share = stage(progress, done / len(projects), (done + 1) / len(projects))
            written += export(project, format, folder, overwrite=overwrite, combine=False, progress=share, **settings)
    return written + combine_exports(format, folder)


def _projects_in(folder: Path) -> list[Path]:
    """Only those that are named after an image, suffix and all."""
    return sorted(file for file in folder.glob(f"*{SUFFIX}") if file.stem.lower().endswith(IMAGE_SUFFIXES))


def _images_of(file: Path) -> Path:
    project = Project.load(file, accept_changed=True)
    project.video.close()
    return project.path.parent
