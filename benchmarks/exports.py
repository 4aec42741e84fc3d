"""Every export format, on one image and one clip, and a label PNG of very many regions.

python benchmarks/exports.py [image] [clip] [regions]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

import segtrack
from segtrack.exporters import FORMATS

FRAMES, OBJECTS = 30, 5


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def cells(height: int, width: int, side: int) -> NDArray[np.int32]:
    """Regions with wavy borders, about `side` pixels across."""
    y, x = np.ogrid[:height, :width]
    rows = (y + (side / 4 * (1 + np.sin(x * 5 / side))).astype(int)) // side
    columns = (x + (side / 4 * (1 + np.sin(y * 5 / side))).astype(int)) // side
    return (rows * (width // side + 2) + columns).astype(np.int32)


def photo(height: int, width: int) -> Image.Image:
    random = np.random.default_rng(0)
    smooth = cv2.resize(random.integers(240, size=(height // 40, width // 40, 3), dtype=np.uint8), (width, height))
    return Image.fromarray(smooth + random.integers(8, size=(height, width, 1), dtype=np.uint8))


def every_format(project: segtrack.Project, out: Path) -> None:
    for name, format in FORMATS.items():
        if format.objection(project):
            continue
        variants: dict[str, dict[str, Any]] = {"": {}}
        if "pictures" in format.settings:
            variants["no pictures"] = {"pictures": False}
        if "polygons" in format.settings:
            variants["polygons, no pictures"] = {"pictures": False, "polygons": True}
        took = []
        for title, settings in variants.items():
            export = partial(segtrack.export, project, name, out / title, overwrite=True, **settings)
            took.append(f"{min(milliseconds(export) for _ in range(2)):7.0f} ms {title}")
        print(f"  {name:8}", *took, flush=True)


def image(folder: Path) -> None:
    photo(1080, 1920).save(folder / "image.jpg")
    project = segtrack.Project(folder / "image.jpg")
    print(f"A 1080p image with {len(project.add_regions(cells(1080, 1920, 110)))} regions")
    every_format(project, folder)


def clip(folder: Path) -> None:
    (folder / "clip").mkdir()
    picture = photo(720, 1280)
    for frame in range(FRAMES):
        picture.save(folder / f"clip/{frame}.jpg")
    project, (y, x) = segtrack.Project(folder / "clip"), np.ogrid[:720, :1280]
    for number in range(OBJECTS):
        item = project.add_object(box=(0, 0, 1, 1))
        for frame in range(FRAMES):
            project.set_keyframe(item, frame, mask=np.hypot(x - 150 - 200 * number - 4 * frame, y - 360) < 80)
    print(
        f"{FRAMES} frames of 720p with {OBJECTS} objects; decoding: {milliseconds(lambda: list(project.video)):.0f} ms"
    )
    every_format(project, folder)


def regions(folder: Path) -> None:
    Image.new("L", (5472, 3648)).save(folder / "large.png")
    labels = cells(3648, 5472, 20)
    for _ in range(2):  # The first round loads the kernels.
        project = segtrack.Project(folder / "large.png")
        adding = milliseconds(partial(project.add_regions, labels))
        writing = milliseconds(partial(segtrack.export, project, "labels", folder, overwrite=True))
    print(f"20 MP with {len(project.objects):,} regions: adding {adding:.0f} ms, the label PNG {writing:.0f} ms")


def main() -> None:
    cases = {case.__name__: case for case in (image, clip, regions)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", default=list(cases))
    for name in parser.parse_args().cases:
        with tempfile.TemporaryDirectory() as folder:
            cases[name](Path(folder))


if __name__ == "__main__":
    main()
