"""What the user has open, and how much of it is saved: one image or video, or a folder of separate images."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from segtrack.batch.inputs import output_names
from segtrack.calibration import Calibration
from segtrack.image_folders import ImageFolder, project_file, reopened
from segtrack.project import Project
from segtrack.project_files import SUFFIX
from segtrack_gui.models.events import Event


@dataclass(eq=False)
class Sheet:
    """One image or video. Once it has been shown it keeps its project, and so its history."""

    media: Path
    name: str
    """For exports."""
    stored: Path | None = None
    """The file that it was last saved in."""
    project: Project | None = None
    saved: object = None
    """The history's position when it was the same as its file. None if it never was."""
    autosaved: object = None

    @property
    def position(self) -> object:
        return self.project.keep_history().position if self.project else None

    @property
    def is_unsaved(self) -> bool:
        project = self.project
        if project is None or self.position == self.saved:
            return False
        return bool(self.stored or project.objects or project.calibration != Calibration())

    @property
    def has_objects(self) -> bool:
        """A file that has not been read yet is taken to have some."""
        return bool(self.project.objects if self.project else self.stored)

    def take(self, project: Project, *, is_saved: bool) -> None:
        self.project = project
        self.saved = self.position if is_saved else None

    def opener(self, accept_changed: bool = False) -> Callable[[], Project]:
        """For a job to call. It gives a copy of the project as it is now, with a video of its own."""
        return partial(self._open, self.project and self.project.snapshot(), self.stored, accept_changed)

    def _open(self, project: Project | None, stored: Path | None, accept_changed: bool) -> Project:
        if project:
            project.video = reopened(project)
            return project
        project = Project.load(stored, self.media, accept_changed) if stored else Project(self.media)
        project.name = self.name
        return project


@dataclass(eq=False)
class Work:
    path: Path
    """Of the media, or of the folder of images."""
    sheets: list[Sheet]
    file: Path | None = None
    """Where it is saved: a project file or, for a folder of images, a folder of them."""
    is_folder: bool = False
    index: int = 0
    changed: Event = field(default_factory=Event)
    """It has been edited or saved."""

    @classmethod
    def of_project(cls, project: Project, file: Path | None = None, *, is_saved: bool = False) -> Work:
        sheet = Sheet(project.path, project.name, file)
        sheet.take(project, is_saved=is_saved)
        return cls(project.path, [sheet], file)

    @classmethod
    def of_folder(cls, folder: ImageFolder) -> Work:
        names = output_names(folder.images, folder.path, [])
        files = (project_file(folder.projects, image) for image in folder.images)
        sheets = [
            Sheet(image, names[image], file if file.exists() else None)
            for image, file in zip(folder.images, files, strict=True)
        ]
        return cls(folder.path, sheets, folder.projects, is_folder=True)

    @property
    def sheet(self) -> Sheet:
        return self.sheets[self.index]

    @property
    def name(self) -> str:
        return (self.path if self.is_folder else self.file or self.path).name

    @property
    def unsaved(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.project and sheet.is_unsaved]

    def file_of(self, sheet: Sheet, target: Path) -> Path:
        """Where a sheet goes when the work is saved as `target`."""
        return project_file(target, sheet.media) if self.is_folder else target

    def completed(self, target: Path) -> Path:
        """A project file is known by its suffix."""
        return target if self.is_folder or target.suffix.lower() == SUFFIX else target.with_name(target.name + SUFFIX)
