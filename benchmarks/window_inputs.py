"""What window.py opens. Each function writes its file into a folder, unless it is there."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from drawn import Discs
from segtrack import Project, State, read_image
from segtrack.masks import PackedMask
from segtrack.samples import sample_paths


def small(folder: Path) -> Path:
    return sample_paths()[0]


def photo(folder: Path) -> Path:
    """20 MP."""
    if not (path := folder / "photo.jpg").exists():
        pixels = cv2.resize(read_image(small(folder)), (5472, 3648), interpolation=cv2.INTER_CUBIC)
        grain = np.random.default_rng(0).integers(-6, 7, pixels.shape, np.int16)
        Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path, quality=90)
    return path


def noise(folder: Path) -> Path:
    return _saved(np.random.default_rng(0).integers(256, size=(1080, 1920, 3), dtype=np.uint8), folder / "noise.png")


def flat(folder: Path) -> Path:
    return _saved(np.full((2160, 3840, 3), 128, np.uint8), folder / "flat.png")


def crowd(folder: Path) -> Path:
    """An image with 2,400 objects."""
    if not (path := folder / "crowd.segtrack").exists():
        project = Project(small(folder))
        rows, columns = np.indices(project.video.shape)
        project.add_regions(rows * 40 // len(rows) * 60 + columns * 60 // rows.shape[1])
        project.save(path)
    return path


def _tracked(discs: Discs, objects: int, folder: Path) -> Path:
    """A project with a mask for each object in every frame."""
    if not (path := folder / f"discs-{discs.height}p-{discs.frames}.segtrack").exists():
        project, side = Project(discs.path(folder)), discs.box(0)[2]
        disc = np.hypot(*np.mgrid[:side, :side] - (side - 1) / 2) < side / 2

        def state(number: int, frame: int) -> State:
            mask = PackedMask.pack(disc, project.video.shape, discs.box(number, frame)[:2])
            return State(mask.box, mask, keyframe=frame == 0)

        tracks = ({frame: state(number, frame) for frame in range(discs.frames)} for number in range(objects))
        project.add_objects((None, "disc", states) for states in tracks)
        project.save(path)
    return path


def _saved(pixels: NDArray[np.uint8], path: Path) -> Path:
    Image.fromarray(pixels).save(path, compress_level=1)
    return path


clip = partial(_tracked, Discs(1920, 1080, 90), 5)
clip_4k = partial(_tracked, Discs(3840, 2160, 90), 10)
long_clip = partial(_tracked, Discs(640, 360, 5000), 10)
