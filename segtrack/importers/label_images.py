"""Label images, alone, as the pages of a file, or in a folder as in DAVIS."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from segtrack.exporters.davis import PALETTE, VOID
from segtrack.importers.results import MaskImport
from segtrack.labels import region_masks
from segtrack.media.failures import unreadable
from segtrack.media.folder_pages import frame_files
from segtrack.media.formats import image_format
from segtrack.media.pillow_pages import open_unguarded
from segtrack.settings import Progress
from segtrack.states import State

_FEW_SHADES = 8  # With more than this, and none in flat areas, they are a soft edge or a photo.


def read_label_images(found: MaskImport, progress: Progress | None) -> None:
    files, name = [found.path], found.project.name
    if found.path.is_dir():
        clips = (path for path in sorted(found.path.glob("Annotations/*/*"), reverse=True) if path.name == name)
        files = frame_files(next(clips, found.path))
        if found.project.video.is_still:
            files = [file for file in files if file.stem in (name, f"{name}.labels")][:1] or files
    objects: dict[int, dict[int, State]] = {}
    for done, (file, first) in enumerate(zip(files, found.frames_of([file.stem for file in files]), strict=True), 1):
        for frame, ids in enumerate(_pages(file), first):
            if frame >= len(found.project.video):
                raise unreadable(file, "it has more pages than there are frames")
            found.check_shape(ids.shape)
            used = np.unique(ids[ids > 0])
            masks = region_masks(np.where(ids > 0, np.searchsorted(used, ids), -1), (ids.shape[0], ids.shape[1]))
            for id, mask in zip(used.tolist(), masks, strict=True):
                if state := found.keyframe(mask):
                    objects.setdefault(id, {})[frame] = state
            if progress:
                progress(done / len(files))
    found.entries = [(None, "object", objects[id]) for id in sorted(objects)]


def _pages(path: Path) -> Iterator[NDArray[np.integer]]:
    if (plugin := image_format(path)) in (None, "Heif"):
        raise unreadable(path, "it is neither a label image nor a COCO .json file")
    with closing(open_unguarded(path, str(plugin))) as image:
        for page in ImageSequence.Iterator(image):
            yield _ids(page, path)


def _ids(image: Image.Image, path: Path) -> NDArray[np.integer]:
    if image.mode == "P":
        ids = np.asarray(image)
        return np.where(ids == VOID, 0, ids) if bytes((image.getpalette() or [])[:9]) == PALETTE[:9] else ids
    if image.mode[0] in "IF":
        values = np.asarray(image)
        if (values % 1).any():
            raise unreadable(path, "its values are not whole numbers")
        return values.astype(np.int32)
    red, green, blue, alpha = np.asarray(image.convert("RGBA")).transpose(2, 0, 1)
    ids = red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue
    if alpha.min() < 128:
        ids = np.where(alpha < 128, 0, ids + 1)
        return (ids > 0).astype(np.int32) if _is_shaded(ids, ids > 0) else ids
    ids[ids == int.from_bytes(PALETTE[-3:])] = 0
    between = (ids > 0) & (ids < 0xFFFFFF)
    if not _is_shaded(ids, between):
        return ids
    if np.mean((green < 32) | (green > 223)) < 0.9 or (red != blue).any():
        raise unreadable(path, "it looks like a photo, not a mask")
    return np.where(green > 127, 0xFFFFFF, 0)


def _is_shaded(ids: NDArray[np.int32], among: NDArray[np.bool_]) -> bool:
    flat = (ids[1:, 1:] == ids[:-1, 1:]) & (ids[1:, 1:] == ids[1:, :-1]) & among[1:, 1:]
    return bool(2 * flat.sum() < among.sum()) and len(np.unique(ids[among])) > _FEW_SHADES
