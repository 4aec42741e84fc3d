"""Reading what the user asked for. All of this runs on a job's thread."""

from collections.abc import Callable
from dataclasses import dataclass

from segtrack.errors import FileError, MediaChangedError, MediaMissingError
from segtrack.image_folders import ImageFolder, PutAway, find_image_folder
from segtrack.media.folder_pages import frame_files
from segtrack.project import Project
from segtrack.project_files import SUFFIX
from segtrack_gui.models.files.recovery import Leftover
from segtrack_gui.models.files.requests import OpenRequest
from segtrack_gui.models.files.work import Work
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Frame, Scene


@dataclass(frozen=True)
class Opened:
    work: Work
    index: int
    project: Project
    scene: Scene
    problem: FileError | None = None
    """With an image of a folder, which was passed over."""


def read(request: OpenRequest, job: Job) -> Opened:
    path = request.path
    if request.leftover and request.as_images:
        return _recover_folder(request, request.leftover, job)
    if request.as_images:
        return _start(Work.of_folder(find_image_folder(path.resolve(), request.media)), 0, request, job)
    if request.leftover:
        origin = request.leftover.origin
        copy = request.leftover.recovery.copy_of(path, origin)
        project = Project.load(copy, request.media or path, request.accept_changed)
        work = Work.of_project(project, origin.file)
    elif path.suffix.lower() == SUFFIX:
        project = Project.load(path, request.media, request.accept_changed)
        work = Work.of_project(project, path.absolute(), is_saved=not (request.media or request.accept_changed))
    else:
        project = Project(path)
        work = Work.of_project(project)
    return Opened(work, 0, project, _first_scene(project, job))


def first_readable(work: Work, openers: Callable[[int], Callable[[], Project]], order: range, job: Job) -> Opened:
    """One bad image must not bar the way to the rest."""
    problems: list[FileError] = []
    for index in order:
        job.progress(0)
        try:
            project = openers(index)()
            return Opened(work, index, project, _first_scene(project, job), next(iter(problems), None))
        except MediaChangedError:
            raise
        except FileError as error:
            problems.append(error)
    raise FileError(str(problems[0]))


def _start(work: Work, index: int, request: OpenRequest, job: Job) -> Opened:
    order = range(index, len(work.sheets))
    return first_readable(work, lambda index: work.sheets[index].opener(request.accept_changed), order, job)


def _recover_folder(request: OpenRequest, leftover: Leftover, job: Job) -> Opened:
    folder, origin = request.media or request.path, leftover.origin
    if not folder.is_dir():
        raise MediaMissingError(f"The folder {folder} is not there.", folder)
    assert origin.file
    projects = folder / origin.file.relative_to(origin.path) if origin.file.is_relative_to(origin.path) else origin.file
    work = Work.of_folder(ImageFolder(folder, frame_files(folder), projects))
    copies = {index: leftover.recovery.copy_of(sheet.media, origin) for index, sheet in enumerate(work.sheets)}
    copies = {index: copy for index, copy in copies.items() if copy.exists()}
    if not copies:
        raise MediaMissingError(f"The images that had unsaved work are not in {folder}.", folder)
    for done, (index, copy) in enumerate(copies.items()):
        job.progress(done / len(copies))
        project = Project.load(copy, work.sheets[index].media, request.accept_changed)
        with project.video:
            project.video = PutAway(project.video)
        work.sheets[index].take(project, is_saved=False)
    return _start(work, max(copies, key=lambda index: copies[index].stat().st_mtime), request, job)


def _first_scene(project: Project, job: Job) -> Scene:
    try:
        scene = Scene.compose(Frame(0, project.video[0]), [])
        job.progress(1)
    except Exception:
        project.video.close()
        raise
    return scene
