"""Exports a ring that is present in frames 0 to 2 and 6 to 7, for the checks beside this file."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import segtrack

folder = Path(sys.argv[1])
(folder / "clip").mkdir(parents=True)
for frame in range(9):
    Image.new("RGB", (37, 23)).save(folder / f"clip/{frame}.png")
ring = np.zeros((23, 37), bool)
ring[2:12, 2:12], ring[5:9, 5:9] = True, False
project = segtrack.Project(folder / "clip")
item = project.add_object(mask=ring, category='猫 & "é"')
for frame in 1, 2, 6, 7:
    project.set_keyframe(item, frame, mask=ring)
for format in "yolo", "cvat", "labelme":
    segtrack.export(project, format, folder / "plain")
    segtrack.export(project, format, folder / "polygons", polygons=True)
