"""The .segtrack file: a ZIP archive of plain data. docs/project-files.md describes it."""

import hashlib
import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import IO, Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, PlainValidator

from segtrack.boxes import Box
from segtrack.calibration import Calibration
from segtrack.errors import FileError, MediaChangedError, MediaMissingError, SegtrackError
from segtrack.masks import PackedMask
from segtrack.media import Video
from segtrack.outputs import staged
from segtrack.project import Project, ProjectObject
from segtrack.states import State

SUFFIX = ".segtrack"
VERSION = 1
_MANIFEST, _STATES, _MASKS = "project.json", "states.bin", "masks.bin"
_MOST_BYTES = {_MANIFEST: 1 << 28, _STATES: 1 << 30, _MASKS: 1 << 32}
_RECORD = np.dtype(
    [
        ("object", "<u4"),
        ("frame", "<u4"),
        ("keyframe", "u1"),
        ("confidence", "<f8"),
        ("box", "<f8", 4),
        ("mask_box", "<u4", 4),
        ("mask_bytes", "<u4"),
    ]
)
_SAMPLED_FILES, _SAMPLED_BLOCKS, _BLOCK_BYTES = 8, 64, 1 << 16

_Byte = Annotated[int, Field(ge=0, le=255)]
_Text = Annotated[str, PlainValidator(str)]  # Names made from file names may hold bytes that are not Unicode.


class _Object(BaseModel):
    id: Annotated[int, Field(ge=1, lt=1 << 31)]
    name: _Text
    category: _Text
    color: tuple[_Byte, _Byte, _Byte]
    hidden: bool
    locked: bool


class _Media(BaseModel):
    path: _Text
    width: int
    height: int
    fingerprint: str


class _Manifest(BaseModel):
    version: int
    name: _Text
    media: _Media
    last_id: int
    objects: list[_Object]
    calibration: Calibration
    settings: dict[str, dict[str, Any]]


def save_project(project: Project, path: Path) -> None:
    height, width = project.video.shape
    rows, masks = [], []
    for item in project.objects:
        for frame, state in sorted(item.states.items()):
            mask = state.packed_mask
            masks.append(mask.bits if mask else b"")
            boxes = state.box or (0, 0, 0, 0), mask.box if mask else (0, 0, 0, 0)
            rows.append((item.id, frame, state.keyframe, state.confidence, *boxes, len(masks[-1])))
    with staged(path.parent, [Path(path.name)], project.video.sources, overwrite=True) as staging:
        if path.is_dir():
            raise FileError(f"Cannot save as {path}: it is a folder.")
        manifest = _Manifest(
            version=VERSION,
            name=project.name,
            media=_Media(
                path=_route(path, project.path), width=width, height=height, fingerprint=_fingerprint(project.video)
            ),
            last_id=project.last_id,
            objects=[_Object.model_validate(item, from_attributes=True) for item in project.objects],
            calibration=project.calibration,
            settings=project.settings,
        )
        # In pieces, since NumPy holds every other thread up while it converts them.
        records = b"".join(np.array(rows[at : at + 1000], _RECORD).tobytes() for at in range(0, len(rows), 1000))
        parts = json.dumps(manifest.model_dump()).encode(), records, b"".join(masks)
        with staging.drafts[0].open("wb") as file:
            _write_archive(file, dict(zip(_MOST_BYTES, parts, strict=True)))


def _write_archive(file: IO[bytes], parts: dict[str, bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            _check_size(name, len(content))
            archive.writestr(
                zipfile.ZipInfo(name), content, zipfile.ZIP_STORED if name == _MASKS else zipfile.ZIP_DEFLATED, 1
            )
    file.flush()
    os.fsync(file.fileno())  # Or a power cut could leave the new name on data that was never written.


def load_project(path: Path, media: Path | None, accept_changed: bool) -> Project:
    manifest, objects = _read(path)
    media = media or path.resolve().parent / os.fsdecode(manifest.media.path.encode(errors="surrogateescape"))
    if not media.exists():
        raise MediaMissingError(f"{path.name} belongs to {os.path.normpath(media)}, which is not there.", media)
    project, saved = Project(media.resolve()), manifest.media
    try:
        if project.video.shape != (saved.height, saved.width):
            raise FileError(
                f"{path.name} was made on a {saved.width}x{saved.height} picture, which {media.name} is not."
            )
        if _fingerprint(project.video) != saved.fingerprint:
            if not accept_changed:
                raise MediaChangedError(f"{media.name} has changed since {path.name} was saved.")
            if (last := max((frame for item in objects for frame in item.states), default=0)) >= len(project.video):
                raise FileError(f"{path.name} reaches frame {last}, but {media.name} ends before that.")
    except SegtrackError:
        project.video.close()
        raise
    project.name, project.last_id, project.calibration = manifest.name, manifest.last_id, manifest.calibration
    project.objects, project.settings = objects, manifest.settings
    return project


def _read(path: Path) -> tuple[_Manifest, list[ProjectObject]]:
    try:
        with zipfile.ZipFile(path) as archive:

            def part(name: str) -> bytes:
                _check_size(name, archive.getinfo(name).file_size)
                if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("We write no other method, and each raises errors of its own.")
                with archive.open(name) as member:
                    return member.read(archive.getinfo(name).file_size)

            document = json.loads(part(_MANIFEST))
            if document["version"] > VERSION:
                raise FileError(f"{path.name} was saved by a newer segtrack; upgrade to open it.")
            manifest = _Manifest.model_validate(document)
            return manifest, _objects(manifest, part(_STATES), part(_MASKS))
    except FileError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError) as error:
        raise FileError(f"{path.name} is damaged, or is not a segtrack project.") from error
    except OSError as error:
        raise FileError(f"Cannot read {path}: {str(error.strerror or error).lower()}.") from error


def _objects(manifest: _Manifest, states: bytes, masks: bytes) -> list[ProjectObject]:
    objects = {entry.id: ProjectObject(**dict(entry)) for entry in manifest.objects}
    records, shape, offset = np.frombuffer(states, _RECORD), (manifest.media.height, manifest.media.width), 0
    if len(objects) < len(manifest.objects) or max(objects, default=0) > manifest.last_id:
        raise ValueError("The ids are inconsistent.")
    if not (np.isfinite(records["box"]).all() and np.isfinite(records["confidence"]).all()):
        raise ValueError("A number is not finite.")
    for id, frame, keyframe, confidence, box, mask_box, size in zip(
        *(records[name].tolist() for name in _RECORD.names or ()), strict=True
    ):
        mask = PackedMask.from_bits(shape, Box(*mask_box), masks[offset : offset + size]) if size else None
        objects[id].states[frame] = State(Box(*box) if box[2] > 0 else None, mask, confidence, bool(keyframe))
        offset += size
    return list(objects.values())


def _check_size(name: str, size: int) -> None:
    if size > _MOST_BYTES[name]:
        raise FileError(
            f"A project's {name} may hold {_MOST_BYTES[name] >> 20:,} MB, and this one has {size >> 20:,} MB."
        )


def _route(project_file: Path, media: Path) -> str:
    """From the project's folder to its media. On Windows, another drive has only an absolute path."""
    start, target = project_file.parent.resolve(), media.resolve()
    route = Path(os.path.relpath(target, start) if start.drive == target.drive else target).as_posix()
    return os.fsencode(route).decode(errors="surrogateescape")  # UTF-8, whatever the locale.


def _fingerprint(video: Video) -> str:
    """A hash of the media's sizes and of samples of its bytes. It survives copying, and is quick for any length."""
    sizes, digest = [source.stat().st_size for source in video.sources], hashlib.sha256()
    digest.update(np.array(sizes, "<u8").tobytes())
    stride = -(-len(sizes) // _SAMPLED_FILES)
    for source, size in zip(video.sources[::stride], sizes[::stride], strict=True):
        with source.open("rb") as file:
            for start in range(0, size, max(-(-size // _SAMPLED_BLOCKS), _BLOCK_BYTES)):
                file.seek(start)
                digest.update(file.read(_BLOCK_BYTES))
    return digest.hexdigest()
