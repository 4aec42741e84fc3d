"""Every export format, on one image and one clip, and a label PNG of very many regions."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import segtrack
from benchmarks.data_sets import Data
from benchmarks.drawn import texture
from benchmarks.tables import duration, print_table
from benchmarks.timing import race, timed
from segtrack.exporters import FORMATS

OBJECTS = 5
VARIANTS = {"": {}, ", no pictures": {"pictures": False}, ", polygons": {"pictures": False, "polygons": True}}


def exports(data: Data) -> None:
    image, clip, rows = image_project(data.scratch), clip_project(data.scratch, data.size(30, 3)), defaultdict(dict)
    for title, project in (
        (f"1080p, {len(image.objects)} regions", image),
        (f"{len(clip.video)} frames of 720p, {OBJECTS} objects", clip),
    ):
        for name, format in FORMATS.items():
            for variant, settings in VARIANTS.items():
                if not format.objection(project) and set(settings) <= set(format.settings):
                    export = partial(segtrack.export, project, name, overwrite=True, **settings)
                    rows[name + variant][title] = duration(race(export, [data.scratch / f"{title} {name}{variant}"])[1])
    print_table("Drawn inputs.", ({"Format": name} | times for name, times in sorted(rows.items())))
    many_regions(data.scratch, *data.size((5472, 3648), (1920, 1080)))


def cells(width: int, height: int, side: int) -> NDArray[np.int32]:
    """Regions with wavy borders, about `side` pixels across."""
    y, x = np.ogrid[:height, :width]
    rows = (y + (side / 4 * (1 + np.sin(x * 5 / side))).astype(int)) // side
    columns = (x + (side / 4 * (1 + np.sin(y * 5 / side))).astype(int)) // side
    return (rows * (width // side + 2) + columns).astype(np.int32)


def image_project(folder: Path) -> segtrack.Project:
    Image.fromarray(texture(1920, 1080, 40)).save(folder / "image.jpg")
    project = segtrack.Project(folder / "image.jpg")
    project.add_regions(cells(1920, 1080, 110))
    return project


def clip_project(folder: Path, frames: int) -> segtrack.Project:
    (folder / "clip").mkdir(exist_ok=True)
    picture = Image.fromarray(texture(1280, 720, 40))
    for frame in range(frames):
        picture.save(folder / f"clip/{frame}.jpg")
    project, (y, x) = segtrack.Project(folder / "clip"), np.ogrid[:720, :1280]
    for number in range(OBJECTS):
        item = project.add_object(box=(0, 0, 1, 1))
        for frame in range(frames):
            project.set_keyframe(item, frame, mask=(x - 150 - 200 * number - 4 * frame) ** 2 + (y - 360) ** 2 < 80**2)
    return project


def many_regions(folder: Path, width: int, height: int) -> None:
    Image.new("L", (width, height)).save(folder / "large.png")
    project = segtrack.Project(folder / "large.png")
    _, adding = timed(partial(project.add_regions, cells(width, height, 20)))
    _, writing = timed(partial(segtrack.export, project, "labels", folder / "large", overwrite=True))
    row = {"Regions": f"{len(project.objects):,}", "Adding them": duration(adding), "The label PNG": duration(writing)}
    print_table(f"An image of {width * height / 1e6:.0f} MP.", [row])
