"""COCO instances: run lengths in both forms, polygons and bare boxes."""

import json
from functools import reduce
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from segtrack.importers.results import MaskImport
from segtrack.mask_edits import polygon_mask, union
from segtrack.media.failures import unreadable
from segtrack.media.formats import check_size
from segtrack.run_lengths import runs_to_mask, text_to_runs
from segtrack.settings import Progress
from segtrack.states import State


def read_coco(found: MaskImport, progress: Progress | None) -> None:
    try:
        _read(json.loads(found.path.read_bytes()), found, progress)
    except json.JSONDecodeError as error:
        raise unreadable(found.path, f"it is not valid JSON in line {error.lineno}, column {error.colno}") from error
    except KeyError as error:
        raise unreadable(found.path, f"one of its entries has no {error}") from error


def _read(document: Any, found: MaskImport, progress: Progress | None) -> None:
    if not isinstance(document, dict) or not document.get("images") or "annotations" not in document:
        raise unreadable(found.path, "it is not a COCO file with images and annotations")
    # This kind of path takes either slash.
    named = [(PureWindowsPath(image["file_name"]), image) for image in document["images"]]
    own = [(path, image) for path, image in named if found.project.name in (path.stem, *path.parent.parts)] or named
    frames = found.frames_of([path.stem for path, _ in own])
    images = {str(image["id"]): (frame, image) for frame, (_, image) in zip(frames, own, strict=True)}
    classes = {str(category["id"]): category["name"] for category in document.get("categories") or []}
    tracks: dict[object, dict[int, State]] = {}
    annotations = [each for each in document["annotations"] if str(each["image_id"]) in images]
    for done, each in enumerate(annotations, 1):
        frame, image = images[str(each["image_id"])]
        if state := _state(found, each, (int(image["height"]), int(image["width"]))):
            track = each.get("track_id", (each.get("attributes") or {}).get("track_id"))
            if track is None or frame in tracks.get(track, ()):
                track = object()
            if track not in tracks:
                category = classes.get(str(each.get("category_id"))) or found.project.default_category
                found.entries.append((each.get("name") or None, category, tracks.setdefault(track, {})))
            tracks[track][frame] = state
        if progress:
            progress(done / len(annotations))


def _state(found: MaskImport, annotation: dict[str, Any], shape: tuple[int, int]) -> State | None:
    outline = annotation.get("segmentation")
    if isinstance(outline, dict):
        shape = int(outline["size"][0]), int(outline["size"][1])
    check_size(found.path, *shape[::-1])
    found.check_shape(shape)
    if isinstance(outline, dict):
        runs = text_to_runs(outline["counts"]) if isinstance(outline["counts"], str) else outline["counts"]
        return found.keyframe(runs_to_mask(np.array(runs, np.int64), shape))
    if outline and any(outline):
        parts = (polygon_mask(shape, np.reshape(part, (-1, 2)).tolist(), even_odd=True) for part in outline if part)
        return found.keyframe(reduce(union, parts))
    scale = found.project.video.shape[1] / shape[1]
    return State.given(found.project.video.shape, [float(value) * scale for value in annotation["bbox"]])
