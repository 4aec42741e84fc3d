"""The picture with its objects tinted, outlined and named."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, always, file_or_folder
from segtrack.exporters.picture_files import save_jpeg, save_png
from segtrack.exporters.rasters import footprint
from segtrack.project import Project, ProjectObject
from segtrack.states import State

_TINT = 0.35  # More shows the mask better, and the picture worse.
_MOST_NAMES = 20  # More names than this would hide the picture.
_PIXELS_PER_LINE = 500  # Lines and text grow with the picture, so that they show when it is fitted to a screen.
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_overlay(project: Project, frame: int, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A copy of `picture` with the objects drawn in."""
    picture = picture.copy()
    visible, line = project.visible(frame), max(round(min(picture.shape[:2]) / _PIXELS_PER_LINE), 1)
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * line + 1, 2 * line + 1))
    for item, state in visible:
        place, pixels = footprint(state)
        patch, inside = picture[place], pixels.view(np.uint8)
        paint = np.empty_like(patch)
        cv2.rectangle(paint, (0, 0), pixels.shape[::-1], (*item.color, 255), cv2.FILLED)
        if state.packed_mask:
            cv2.copyTo(cv2.addWeighted(patch, 1 - _TINT, paint, _TINT, 0), inside, patch)
        cv2.copyTo(paint, inside - cv2.erode(inside, brush, borderValue=(0,)), patch)
    for item, state in visible if len(visible) <= _MOST_NAMES else []:
        _draw_name(picture, item, state, line)
    return picture


def _draw_name(picture: NDArray[np.uint8], item: ProjectObject, state: State, line: int) -> None:
    assert state.box
    text = item.name if item.name.isascii() and item.name.isprintable() else f"#{item.id}"  # The font has no more.
    scale, margin, color = 0.2 + 0.25 * line, 2 * line, item.color
    (width, ascent), descent = cv2.getTextSize(text, _FONT, scale, line)
    width, height = width + 2 * margin, ascent + descent + margin
    if height > state.box.y and 4 * height > len(picture):  # It would cover much of a tiny picture.
        return
    left, top = max(min(int(state.box.x), picture.shape[1] - width), 0), max(int(state.box.y) - height, 0)
    cv2.rectangle(picture, (left, top, width, height), (*color, 255), cv2.FILLED)
    ink = (0, 0, 0, 255) if np.dot(color, (0.3, 0.59, 0.11)) > 140 else (255, 255, 255, 255)
    cv2.putText(picture, text, (left + margin, top + ascent + margin // 2), _FONT, scale, ink, line, cv2.LINE_AA)


def _write(job: Job, path: Path) -> Writing:
    files, save = job.frame_files(path, ".jpg"), save_png if job.project.video.is_still else save_jpeg
    yield EachFrame(
        lambda frame, picture: save(draw_overlay(job.project, frame, picture), files[frame]), needs_picture=always
    )


FORMAT = Format(
    "overlay",
    "Overlay picture",
    "Each frame with its objects tinted, outlined and named.",
    lambda project, _: file_or_folder(project, "overlay", ".png"),
    _write,
)
