"""Label images: alone, as the pages of a file, in a folder as in DAVIS, or with a picture or folder for each object."""

from itertools import chain
from pathlib import Path

from segtrack.importers.label_files import label_pages, masks_by_id
from segtrack.importers.results import MaskImport
from segtrack.media import IMAGE_SUFFIXES
from segtrack.media.failures import reading, unreadable
from segtrack.media.folder_pages import frame_files
from segtrack.project import Project
from segtrack.settings import Progress
from segtrack.states import State
from segtrack_core.threads import map_items, stage


def read_label_images(found: MaskImport, progress: Progress | None) -> None:
    path = _own_part(found.path, found.project) if found.path.is_dir() else found.path
    parts = _object_parts(path) or [path]
    for done, part in enumerate(parts):
        tracks = _tracks(found, part, stage(progress, done / len(parts), (done + 1) / len(parts)))
        name = _object_name(part) if part != path and len(tracks) == 1 else None
        found.entries += [(name, found.project.default_category, states) for states in tracks]


def _own_part(folder: Path, project: Project) -> Path:
    """What belongs to this project, in a folder that may hold the masks of many."""
    name = project.name
    if project.video.is_still:
        files = sorted(file for file in folder.iterdir() if file.suffix.lower() in IMAGE_SUFFIXES)
        own = (file for stem in (f"{name}.labels", name) for file in files if file.stem == stem)
        if file := next((file for file in own if not file.samefile(project.path)), None):
            return file
    roots = [root / "Annotations" for root in (folder, folder / "davis")]
    # The largest size comes last by name: 480p, then Full-Resolution.
    homes = [home for root in roots for home in (*sorted(root.glob("*"), reverse=True), root)]
    places = [*(home / name for home in homes), folder / f"{name}.labels", folder / f"{name}.masks"]
    return next(filter(Path.is_dir, places), folder)


def _object_parts(path: Path) -> list[Path]:
    """The picture or folder of each object, if these are laid out as the `masks` format has them."""
    if path.suffix != ".masks" or not path.is_dir():
        return []
    parts = [part for part in path.iterdir() if not part.name.startswith(".")]
    parts = [part for part in parts if part.is_dir() or part.suffix.lower() in IMAGE_SUFFIXES]
    return sorted(parts, key=lambda part: (len(part.stem.partition("-")[0]), part.name))


def _object_name(part: Path) -> str | None:
    return part.stem.partition("-")[2].replace("-", " ").strip() or None


def _tracks(found: MaskImport, path: Path, progress: Progress | None) -> list[dict[int, State]]:
    """The keyframes of each id in a file or in a folder of frames."""
    files = frame_files(path) if path.is_dir() else [path]
    objects: dict[int, dict[int, State]] = {}
    firsts = found.frames_of([file.stem for file in files], numbered=path.is_dir())

    def read(place: int) -> list[tuple[int, int, State | None]]:
        file, states = files[place], []
        with reading(file):
            for frame, ids in enumerate(label_pages(file), firsts[place]):
                if frame >= len(found.project.video):
                    raise unreadable(file, "it has more pages than there are frames")
                found.check_shape(ids.shape)
                states += [(id, frame, found.keyframe(mask)) for id, mask in masks_by_id(ids).items()]
                if progress and len(files) == 1:  # A stack is read on the caller's thread, which may stop it.
                    progress(frame / len(found.project.video))
        return states

    for id, frame, state in chain.from_iterable(map_items(read, range(len(files)), progress)):
        if state:
            objects.setdefault(id, {})[frame] = state
    return [objects[id] for id in sorted(objects)]
