"""Moving objects, frame by frame."""

import math
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError
from segtrack.masks import PackedMask
from segtrack.media import Video, to_rgb8
from segtrack.motion.background import Background
from segtrack.motion.blobs import Blob, Scene, grown, whole_objects
from segtrack.settings import MotionSettings, Progress
from segtrack_core.backgrounds import average_blocks

_WORKING_PIXELS = 320_000  # Larger frames are reduced by a whole factor. More finds smaller objects, more slowly.
_THRESHOLDS = 6.0, 1.5  # In standard deviations, at the lowest and the highest sensitivity.
_LEAST_AREA = 20  # In working pixels.
_NEW_SCENE = 0.7  # When more of the frame than this changes, there was a cut or the light was switched.
# The first background is the median of this many frames, from a stretch this long. A longer stretch outvotes slower
# objects, but takes longer to decode and may see the light change.
_SAMPLES, _STRETCH = 21, 400


@dataclass(frozen=True, eq=False)
class Motion:
    """What moves in one frame."""

    shape: tuple[int, int]
    objects: list[PackedMask]
    """The largest first. Each can be given to `Project.add_object` as its mask."""
    swaying: frozenset[PackedMask] = frozenset()
    """Those of them that look like bits of the scenery, such as leaves in the wind."""

    @property
    def boxes(self) -> list[Box]:
        return [found.box for found in self.objects]

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """(H, W): all the objects together."""
        mask = np.zeros(self.shape, np.bool_)
        for found in self.objects:
            mask[found.box.slices] |= found.crop()
        return mask


class MotionDetector:
    """Subtracts the background that it learns from a fixed camera. Keywords are those of `MotionSettings`."""

    def __init__(self, **settings: Any) -> None:
        self._settings = MotionSettings.of(**settings)
        self._background: Background | None = None
        self._shape, self._factor = (0, 0), 1

    @classmethod
    def for_video(cls, video: Video, frame: int = 0, *, progress: Progress | None = None, **settings: Any) -> Self:
        """A detector that already knows the background at `frame`, from the frames before and after it."""
        detector, count = cls(**settings), len(video)
        video.check_frame(frame)
        if count == 1:
            raise InputError(f"{video.path.name} has one frame, and finding motion takes several.")
        first = max(min(frame - _STRETCH // 2, count - _STRETCH), 0)
        indices = np.unique(np.linspace(first, min(first + _STRETCH, count) - 1, _SAMPLES).round().astype(int))
        samples = []
        with closing(video.frames(indices.tolist())) as images:
            for image in images:
                samples.append(detector._reduced(image))
                if progress:
                    progress(len(samples) / len(indices))
        detector._background = Background(samples)
        return detector

    def update(self, frame: ArrayLike, hold: Iterable[Box] = ()) -> Motion:
        """Find what moves in the next frame. What stands still fades into the background, except inside `hold`."""
        reduced = self._reduced(frame)
        background = self._background = self._background or Background([reduced])
        colors = reduced.astype(np.float32)
        background.match_exposure(colors)
        scene = Scene(colors, background.last_frame, background.colors, background.activity, background.compare(colors))
        dullest, keenest = _THRESHOLDS
        threshold = dullest * (keenest / dullest) ** self._settings.sensitivity
        least_area = (self._settings.min_area or 0) / self._factor**2 or _LEAST_AREA

        changed, solid, ghosts, held = np.zeros((4, *reduced.shape[:2]), np.bool_)
        for box in hold:
            held[Box(*(value / self._factor for value in box)).slices] = True
        moving = []
        for blob in scene.changes(threshold, least_area / 2):
            if not held[blob.window][blob.pixels].any() and scene.is_ghost(blob):
                ghosts[blob.window] |= grown(blob.pixels)
            else:
                changed[blob.window] |= blob.pixels
                moving.append(blob)
        if np.count_nonzero(changed | ghosts) > _NEW_SCENE * changed.size:
            self._background = Background([reduced])
            return Motion(self._shape, [])

        for blob in scene.without_shadows(moving) if self._settings.ignore_shadows else moving:
            solid[blob.window] |= blob.pixels
        objects = {}
        for blob in whole_objects(solid, least_area):
            changed[blob.window] |= blob.pixels
            sways = scene.is_swaying(blob)
            if not sways and scene.stirs(blob):
                held[blob.window] |= blob.pixels
            if mask := self._enlarged(blob):
                objects[mask] = sways
        background.adopt(colors, ghosts & ~changed)
        background.learn(colors, grown(changed), grown(held))
        swaying = frozenset(mask for mask, sways in objects.items() if sways)
        return Motion(self._shape, sorted(objects, key=lambda found: -found.area), swaying)

    def _reduced(self, frame: ArrayLike) -> NDArray[np.uint8]:
        image = to_rgb8(frame)
        height, width = image.shape[:2]
        if self._background and (height, width) != self._shape:
            raise InputError(f"This frame is {width}x{height}, but the first was {self._shape[1]}x{self._shape[0]}.")
        factor = math.ceil(math.sqrt(height * width / _WORKING_PIXELS))
        self._shape, self._factor = (height, width), factor
        if factor == 1:
            return image[..., :3].copy()
        reduced = np.empty((-(-height // factor), -(-width // factor), 3), np.uint8)
        average_blocks(image.reshape(height, -1), image.shape[2], factor, reduced)  # Whole blocks map back exactly.
        return reduced

    def _enlarged(self, blob: Blob) -> PackedMask | None:
        top, left = (span.start * self._factor for span in blob.window)
        smooth = cv2.resize(blob.pixels * np.uint8(255), None, fx=self._factor, fy=self._factor)
        return PackedMask.pack(smooth[: self._shape[0] - top, : self._shape[1] - left] > 127, self._shape, (left, top))


def find_moving_objects(video: Video, frame: int = 0, *, progress: Progress | None = None, **settings: Any) -> Motion:
    """What moves in any one frame of a video from a fixed camera, less swaying scenery.

    Keywords are those of `MotionSettings`.
    """
    motion = MotionDetector.for_video(video, frame, progress=progress, **settings).update(video[frame])
    return Motion(motion.shape, [found for found in motion.objects if found not in motion.swaying])
