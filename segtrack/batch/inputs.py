"""Which files a batch takes, and what their outputs are called."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from segtrack.batch.records import RECORDS_FOLDER, Record, digest, input_stamp, records_in
from segtrack.errors import FileError
from segtrack.media import IMAGE_SUFFIXES, VIDEO_SUFFIXES
from segtrack.media.folder_pages import frame_files

_LONGEST_NAME = 200  # In bytes. File systems allow 255, and formats add to it.


def images_in(folder: Path) -> list[Path]:
    return [file for _, files in _walk(folder) for file in files if file.suffix.lower() in IMAGE_SUFFIXES]


def clips_in(folder: Path) -> list[Path]:
    """Video files, and folders of frames. Pictures beside a video are taken for its stills, not for another clip."""
    clips = []
    for parent, files in _walk(folder):
        videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]
        is_clip = sum(file.suffix.lower() in IMAGE_SUFFIXES for file in files) > 1
        if is_clip and not videos and parent == folder:
            return [folder]  # Its subfolders hold such things as masks.
        clips += videos or [parent] * is_clip
    return clips


def source_files(source: Path) -> list[Path]:
    return frame_files(source) if source.is_dir() else [source]


def without_outputs(sources: Iterable[Path], folder: Path, records: list[Record]) -> dict[Path, Path]:
    """Each source once, by its full path, less what was made from the others: `*.png` matches that on a second run."""
    unique: dict[Path, Path] = {}
    for source in sources:
        unique.setdefault(source.resolve(), source)
    root = folder.resolve()
    for record in records:
        if any(path in unique for path in _recorded_sources(record, root)):
            for path in (path for entry in record.entries.values() for path in entry.paths):
                unique.pop(root / path, None)
    return unique


def output_names(sources: Iterable[Path], folder: Path, records: list[Record]) -> dict[Path, str]:
    """The name that each full path had before, or else as little of it as tells it from every other, ignoring case."""
    root, sources = folder.resolve(), list(sources)
    earlier = {path: record.name for record in records for path in _recorded_sources(record, root)}
    moved = {record.stamp: record.name for record in records if not _still_exists(record, root)}
    names, given = dict[Path, str](), set[str]()
    for source in sources:
        name = earlier.get(source) or (moved and moved.get(_stamp(source)))
        if name and name not in given:
            names[source] = name
            given.add(name)

    taken = {record.name.casefold() for record in records}
    choices = {source: _choices(source) for source in sources if source not in names}
    for length in range(4):
        uses = Counter(options[length].casefold() for options in choices.values())
        for source, options in list(choices.items()):
            name = options[length]
            if length == 3 or (uses[name.casefold()] == 1 and name.casefold() not in taken and _is_usable(name)):
                names[source] = name
                taken.add(name.casefold())
                del choices[source]
    return names


def _choices(source: Path) -> list[str]:
    stem = source.name if source.is_dir() else source.stem
    return [stem, source.name, f"{source.parent.name}_{source.name}", f"{stem[:40]}_{digest(str(source))[:12]}"]


def _is_usable(name: str) -> bool:
    return bool(name.strip(".")) and len(os.fsencode(name)) <= _LONGEST_NAME


def _recorded_sources(record: Record, root: Path) -> list[Path]:
    return [Path(os.path.normpath(root / path)) for path in record.sources]


def _still_exists(record: Record, root: Path) -> bool:
    return any(path.exists() for path in _recorded_sources(record, root))


def _stamp(source: Path) -> str:
    try:
        return input_stamp(source_files(source))
    except OSError:
        return ""  # The batch reports it when its turn comes.


def _walk(folder: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder with its files, in order, less what is hidden and what any batch wrote."""

    def refuse(error: OSError) -> None:
        raise FileError(f"Cannot read {error.filename}: {str(error.strerror).lower()}.") from error

    written = set[Path]()
    for directory, folders, files in os.walk(folder, onerror=refuse):
        parent = Path(directory)
        if RECORDS_FOLDER in folders:
            entries = (entry for record in records_in(parent) for entry in record.entries.values())
            written |= {parent / path for entry in entries for path in entry.paths}
        for names in folders, files:
            names[:] = sorted(name for name in names if not name.startswith(".") and parent / name not in written)
        yield parent, [parent / name for name in files]
