"""What the data-set formats hold. scripts/check_readers also reads them with the tools that they are meant for."""

import base64
import configparser
import csv
import io
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import cv2
import motmetrics
import numpy as np
import pytest
import yaml
from PIL import Image
from pycocotools import mask as coco_masks

import segtrack

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")

HEIGHT, WIDTH = 23, 37
BOX, SHOWN = (7, 3, 11, 5), [0, 1, 2, 6, 7]
RING, DOT, LINE = np.zeros((3, HEIGHT, WIDTH), bool)
RING[2:12, 2:12], RING[5:9, 5:9], DOT[22, 36], LINE[:5, 0] = True, False, True, True
PARTS = RING | np.roll(RING, 14, axis=1) | np.roll(RING, 11, axis=0)


@pytest.fixture
def gapped(blank_project):
    project = blank_project(frames=9)
    item = project.add_object("ball", box=BOX)
    for frame in SHOWN:
        project.set_keyframe(item, frame, box=BOX)
    project.mark_absent(item, 3)
    return project


def with_mask(project, mask):
    project.add_object(mask=mask)
    return project


def filled(*polygons):
    """As YOLO's and LabelMe's readers do it."""
    return cv2.fillPoly(np.zeros((HEIGHT, WIDTH), np.uint8), [np.int32(each) for each in polygons], 1) > 0


def test_yolo_keeps_a_box_and_has_an_empty_file_for_a_gap(gapped, tmp_path):
    segtrack.export(gapped, "yolo", tmp_path)
    rows = [path.read_text().split() for path in sorted(tmp_path.glob("yolo/labels/*"))]
    assert [frame for frame, row in enumerate(rows) if row] == SHOWN
    assert len(rows) == len(list(tmp_path.glob("yolo/images/*"))) == 9
    center, size = np.float64(rows[0][1:]).reshape(2, 2) * (WIDTH, HEIGHT)
    corners = np.r_[center - size / 2, center + size / 2]
    assert corners.astype(int).tolist() == corners.round().tolist() == [7, 3, 18, 8]


@pytest.mark.parametrize(("mask", "bridges"), [(RING, 0), (DOT, 0), (LINE, 0), (PARTS, 5)])
def test_a_yolo_polygon_gains_only_the_bridges_between_parts(blank_project, tmp_path, mask, bridges):
    (path,) = segtrack.export(with_mask(blank_project(), mask), "yolo", tmp_path, polygons=True, pictures=False)
    (row,) = path.read_text().splitlines()
    found = filled(np.float64(row.split()[1:]).reshape(-1, 2) * (WIDTH, HEIGHT))
    assert found[mask].all()
    assert found[~mask].sum() == bridges


def test_yolo_never_mixes_boxes_and_polygons(blank_project, tmp_path):
    first, second = with_mask(blank_project(name="a"), RING), with_mask(blank_project(name="b"), RING)
    first.add_object(box=BOX)
    for polygons in False, True:
        path = segtrack.export(first, "yolo", tmp_path, polygons=polygons, overwrite=True)[0]
        assert {len(row.split()) > 5 for row in path.read_text().splitlines()} == {polygons}
    with pytest.raises(segtrack.InputError, match="cannot mix"):
        segtrack.export(second, "yolo", tmp_path)
    assert yaml.safe_load((tmp_path / "yolo/data.yaml").read_bytes())["task"] == "segment"


def test_mot_counts_from_one_and_has_no_row_in_a_gap(gapped, tmp_path):
    truth, info, pictures = segtrack.export(gapped, "mot", tmp_path)
    assert (truth / "gt.txt").read_text().startswith("1,1,8,4,11,5,1,1,1\n")
    rows = motmetrics.io.loadtxt(truth / "gt.txt")
    assert rows.index.tolist() == [(frame + 1, 1) for frame in SHOWN]
    assert rows[["X", "Y", "Width", "Height"]].to_numpy().tolist() == [list(BOX)] * 5
    parser = configparser.ConfigParser()
    parser.read(info)
    assert [parser.getint("Sequence", key) for key in ("seqLength", "frameRate", "imWidth")] == [9, 25, WIDTH]
    assert min(pictures.iterdir()).name == "000001.jpg"


def test_cvat_ends_each_stretch_of_a_track(gapped, tmp_path):
    boxes = ElementTree.parse(segtrack.export(gapped, "cvat", tmp_path)[0]).findall("track/box")
    assert [(int(box.get("frame")), box.get("outside"), box.get("keyframe")) for box in boxes] == [
        (frame, "0" if frame in SHOWN else "1", "1") for frame in (0, 1, 2, 3, 6, 7, 8)
    ]
    assert [float(boxes[0].get(edge)) for edge in ("xtl", "ytl", "xbr", "ybr")] == [7, 3, 18, 8]


@pytest.mark.parametrize("mask", [RING, DOT, LINE, PARTS])
def test_a_cvat_polygon_is_exact(blank_project, tmp_path, mask):
    path = segtrack.export(with_mask(blank_project(frames=2), mask), "cvat", tmp_path, polygons=True)[0]
    points = ElementTree.parse(path).find("track/polygon").get("points").replace(";", ",").split(",")
    found = coco_masks.decode(coco_masks.frPyObjects([list(map(float, points))], HEIGHT, WIDTH))
    np.testing.assert_array_equal(found[..., 0], mask)


@pytest.mark.parametrize("mask", [RING, DOT, LINE, PARTS])
@pytest.mark.parametrize("pictures", [True, False])
def test_labelme_masks_and_polygons_are_exact(blank_project, tmp_path, mask, pictures):
    project = with_mask(blank_project(), mask)
    path = segtrack.export(project, "labelme", tmp_path / "masks", pictures=pictures)[0]
    document = json.loads(path.read_bytes())
    assert document["imageData"] is None
    assert Image.open(path.parent / document["imagePath"]).size == (WIDTH, HEIGHT)
    (shape,), found = document["shapes"], np.zeros_like(mask)
    (left, top), (right, bottom) = shape["points"]
    found[top : bottom + 1, left : right + 1] = Image.open(io.BytesIO(base64.b64decode(shape["mask"])))
    np.testing.assert_array_equal(found, mask)
    path = segtrack.export(project, "labelme", tmp_path / "polygons", polygons=True)[0]
    np.testing.assert_array_equal(filled(*(each["points"] for each in json.loads(path.read_bytes())["shapes"])), mask)


def test_names_survive_a_locale_that_cannot_spell_them(blank_project, tmp_path):
    name, home = '猫 & "é"', tmp_path / "Größe 图"
    home.mkdir()
    script = (
        "import sys, segtrack, segtrack.exporters\n"
        "project = segtrack.Project(sys.argv[1])\n"
        f"project.add_object({name!a}, box={BOX}, category={name!a})\n"
        "for format in segtrack.exporters.FORMATS: segtrack.export(project, format, sys.argv[2])\n"
        "project.name = chr(0x732B)\n"
        "segtrack.export(project, 'labels', sys.argv[2])"
    )
    command = [sys.executable, "-c", script, blank_project(frames=2, name=f"{home.name}/é").path, home]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(command, env=os.environ | ascii_only, capture_output=True, check=False)
    assert b"InputError: This locale cannot spell" in result.stderr
    found = [
        json.loads((home / "coco/é/annotations.json").read_bytes())["annotations"][0]["name"],
        json.loads((home / "labelme/é/00000.json").read_bytes())["shapes"][0]["label"],
        ElementTree.parse(home / "cvat/é/annotations.xml").find("track").get("label"),
        ElementTree.parse(home / "é.outlines/00000.svg").findtext(".//{*}title"),
        *yaml.safe_load((home / "yolo/data.yaml").read_bytes())["names"],
        next(csv.DictReader((home / "é.objects.csv").read_text("utf-8-sig").splitlines()))["name"],
        (home / "mot/é/gt/labels.txt").read_text("utf-8").strip(),
    ]
    assert found == [name] * 7
