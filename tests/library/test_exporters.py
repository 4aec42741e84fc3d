import csv
import errno
import os
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import av
import motmetrics
import numpy as np
import pytest
import yaml
from PIL import Image, ImageOps
from pycocotools.coco import COCO

import segtrack
from media_files import write_clip
from segtrack.exporters import FORMATS

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


def shapes():
    ring, dot, line = np.zeros((3, 23, 37), bool)
    ring[2:12, 2:12], ring[5:9, 5:9], dot[22, 36], line[:5, 0] = True, False, True, True
    return [ring, dot, line, np.ones_like(ring), np.random.default_rng(0).random(ring.shape) < 0.5]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("mask", shapes())
def test_every_pixel_is_read_back(blank_project, tmp_path, mask):
    project = blank_project()
    project.add_object(mask=mask)
    labels, davis, coco = (segtrack.export(project, name, tmp_path / "out")[0] for name in ("labels", "davis", "coco"))
    reader = COCO(coco)
    for found in Image.open(labels), Image.open(davis / "00000.png"), reader.annToMask(reader.anns[1]):
        np.testing.assert_array_equal(found, mask)
    assert reader.anns[1]["area"] == mask.sum()


def test_coco_counts_and_names(blank_project, tmp_path):
    project = blank_project(shape=(3, 4), name="Größe 图")
    project.add_object('猫 & "é"', mask=[[0, 1, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]], category="=1+1")
    path, pictures = segtrack.export(project, "coco", tmp_path)
    reader = COCO(path)
    found = reader.anns[1]
    assert (found["segmentation"], found["bbox"]) == ({"size": [3, 4], "counts": "321O4"}, [1, 0, 2, 2])
    assert (found["name"], reader.cats[found["category_id"]]["name"]) == ('猫 & "é"', "=1+1")
    assert Image.open(pictures / reader.imgs[1]["file_name"]).size == (4, 3)


def test_gaps_have_empty_masks_and_no_records(blank_project, tmp_path):
    project = blank_project(frames=8)
    item = project.add_object(box=(7, 3, 11, 5))
    for frame in 1, 2, 6, 7:
        project.set_keyframe(item, frame, box=(7, 3, 11, 5))
    project.record(3, {item: segtrack.State(None)})
    annotations, pictures = segtrack.export(project, "davis", tmp_path / "out")
    assert annotations == tmp_path / "out/davis/Annotations/Full-Resolution/clip"
    assert [np.sum(Image.open(path)) for path in sorted(annotations.iterdir())] == [55, 55, 55, 0, 0, 0, 55, 55]
    assert len(list(pictures.iterdir())) == 8
    reader = COCO(segtrack.export(project, "coco", tmp_path / "out", pictures=False)[0])
    assert [found["image_id"] for found in reader.anns.values()] == [1, 2, 3, 7, 8]
    assert reader.annToMask(reader.anns[1]).sum() == 55


def test_davis_has_voc_colors_and_the_newer_object_on_top(blank_project, tmp_path):
    project = blank_project()
    project.add_object(box=(0, 0, 4, 4))
    project.add_object(box=(2, 0, 4, 4))
    picture = Image.open(segtrack.export(project, "davis", tmp_path)[0] / "00000.png")
    assert np.array(picture)[0, :7].tolist() == [1, 1, 2, 2, 2, 2, 0]
    assert picture.getpalette()[:9] == [0, 0, 0, 128, 0, 0, 0, 128, 0]
    assert picture.getpalette()[-3:] == [224, 224, 192]


@pytest.mark.parametrize(("shape", "mode"), [((15, 17), "P"), ((15, 20), "I;16"), ((256, 256), "I")])
def test_ids_never_wrap(blank_project, tmp_path, shape, mode):
    project, labels = blank_project(shape=shape), np.arange(np.prod(shape)).reshape(shape)
    project.add_regions(labels)
    picture = Image.open(segtrack.export(project, "labels", tmp_path)[0])
    assert picture.mode == mode
    np.testing.assert_array_equal(picture, labels + 1)
    with pytest.raises(segtrack.InputError, match="up to 254"):
        segtrack.export(project, "davis", tmp_path)


@pytest.mark.parametrize("format", FORMATS)
def test_replacing_must_be_asked_for_and_leaves_no_stale_frames(blank_project, tmp_path, format):
    longer, shorter = blank_project(frames=5, name="a"), blank_project(frames=2, name="b")
    shorter.name = longer.name
    segtrack.export(longer, format, tmp_path / "out")
    with pytest.raises(segtrack.OutputExistsError):
        segtrack.export(shorter, format, tmp_path / "out")
    segtrack.export(shorter, format, tmp_path / "out", overwrite=True)
    segtrack.export(shorter, format, tmp_path / "fresh")
    assert sorted(files_in(tmp_path / "out").values()) == sorted(files_in(tmp_path / "fresh").values())


@pytest.mark.parametrize("format", ["coco", "yolo", "davis", "mot", "cvat"])
def test_pictures_that_are_left_out_stay_only_beside_their_own_masks(blank_project, tmp_path, format):
    project, wider, darker = blank_project(3), blank_project(3, (23, 40), "wider"), blank_project(3, name="darker")
    Image.new("RGB", (37, 23)).save(darker.path / "0.png")
    out, again = tmp_path / "out", {"overwrite": True, "pictures": False}
    segtrack.export(project, format, out)
    segtrack.export(project, format, out, **again)
    before = files_in(out)
    assert sum(path.suffix == ".jpg" for path in before) == 3
    for other in wider, segtrack.Project(darker.path):
        other.name = project.name
        with pytest.raises(segtrack.FileError, match="does not show"):
            segtrack.export(other, format, out, **again)
    assert files_in(out) == before


def test_a_tiny_garish_picture_is_known_again_after_compression(tmp_path):
    Image.fromarray(255 * np.random.default_rng(0).integers(2, size=(16, 16, 3), dtype=np.uint8)).save(
        tmp_path / "a.png"
    )
    project = segtrack.Project(tmp_path / "a.png")
    segtrack.export(project, "coco", tmp_path / "out")
    assert segtrack.export(project, "coco", tmp_path / "out", pictures=False, overwrite=True)


def test_an_input_is_never_replaced(blank_project, tmp_path):
    frames = segtrack.export(blank_project(frames=2), "davis", tmp_path)[1]
    with pytest.raises(segtrack.FileError, match="would replace an input"):
        segtrack.export(segtrack.Project(frames), "davis", tmp_path, overwrite=True)


@pytest.mark.parametrize(
    ("error", "raised", "message"),
    [
        (segtrack.Cancelled("stop"), segtrack.Cancelled, "stop"),
        (OSError(errno.ENOSPC, "No space left on device"), segtrack.FileError, "no space left"),
    ],
)
def test_a_failed_export_keeps_the_earlier_one(blank_project, tmp_path, error, raised, message):
    project = blank_project(frames=3)
    segtrack.export(project, "davis", tmp_path / "out")
    before = files_in(tmp_path)
    project.add_object(box=(1, 1, 5, 5))

    def fail(_):
        raise error

    with pytest.raises(raised, match=message):
        segtrack.export(project, "davis", tmp_path / "out", overwrite=True, progress=fail)
    assert files_in(tmp_path) == before


def test_nothing_is_written_outside_the_folder(blank_project, tmp_path):
    project = blank_project()
    for project.name in "..", "../a":
        with pytest.raises(segtrack.InputError, match="cannot be called"):
            segtrack.export(project, "davis", tmp_path / "out", overwrite=True)


@pytest.mark.parametrize("mask", shapes())
@pytest.mark.parametrize("format", ["labels", "davis", "coco"])
@pytest.mark.parametrize("polygons", [False, True])
def test_masks_are_imported_as_they_were_exported(blank_project, tmp_path, mask, format, polygons):
    project = blank_project()
    project.add_object(mask=mask)
    path = segtrack.export(project, format, tmp_path / "out", polygons=polygons)[0]
    (item,) = segtrack.import_masks(project, path)
    np.testing.assert_array_equal(item.states[0].mask, mask)
    if format == "coco":
        reader = COCO(path)
        np.testing.assert_array_equal(reader.annToMask(reader.anns[1]), mask)


def test_parallel_exports_make_one_data_set(blank_project, tmp_path):
    def export(name):
        project = blank_project(frames=2, name=name)
        project.add_object(box=(7, 3, 11, 5), category=f"猫 {name}")
        for format in "yolo", "coco", "mot":
            segtrack.export(project, format, tmp_path)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(export, "abcd"))
    names = yaml.safe_load((tmp_path / "yolo/data.yaml").read_bytes())["names"]
    reader = COCO(tmp_path / "coco/annotations.json")
    for id, name in enumerate("abcd", 1):
        label, *box = np.loadtxt(tmp_path / f"yolo/labels/{name}-frame00000.txt")
        assert names[int(label)] == reader.cats[reader.anns[id]["category_id"]]["name"] == f"猫 {name}"
        assert np.multiply(box, [37, 23, 37, 23]) == pytest.approx([12.5, 5.5, 11, 5], abs=0.01)
    rows = motmetrics.io.loadtxt(tmp_path / "mot/a/gt/gt.txt")
    assert rows[["X", "Y", "Width", "Height"]].to_numpy().tolist() == [[7, 3, 11, 5]]


def test_true_times_reach_the_table_and_the_mp4(tmp_path):
    ms = [0, 33, 66, 166, 200]
    pictures = [np.full((23, 97, 3), (200, 40, 90), np.uint8)] * 5
    project = segtrack.Project(write_clip(tmp_path / "a.mkv", pictures, "ffv1", {}, layout="bgr0", ms=ms))
    item = project.add_object("=1+1", box=(0, 0, 4, 4))
    for frame, time in enumerate(ms):
        project.set_keyframe(item, frame, box=(0.3 * time, 0, 4, 4))
    rows = list(csv.DictReader(segtrack.export(project, "csv", tmp_path)[0].read_text("utf-8-sig").splitlines()))
    assert [(row["name"], float(row["time"]), row["speed"]) for row in rows] == [("'=1+1", t / 1000, "300") for t in ms]
    with av.open(segtrack.export(project, "mp4", tmp_path)[0]) as file:
        frames = list(file.decode())
    assert [round(1000 * frame.time) for frame in frames] == ms
    assert (frames[0].width, frames[0].height, frames[0].colorspace) == (98, 24, 1)
    assert frames[0].to_ndarray(format="rgb24")[20, 90].tolist() == pytest.approx([200, 40, 90], abs=4)


def test_pictures_arrays_and_outlines(blank_project, tmp_path):
    project, ring = blank_project(), shapes()[0]
    project.add_object("../<a>", mask=ring)
    masks, cutout, overlay, array, svg = (
        segtrack.export(project, name, tmp_path)[0] for name in ("masks", "cutout", "overlay", "npy", "svg")
    )
    tinted = (np.array(Image.open(overlay)) != 128).any(axis=2)
    for found in Image.open(masks / "001-a.png"), Image.open(cutout).getchannel("A"), tinted, np.load(array):
        np.testing.assert_array_equal(np.array(found) > 0, ring)
    assert ElementTree.parse(svg).findtext(".//{*}title") == "../<a>"
    with pytest.raises(segtrack.InputError, match="is for videos"):
        segtrack.export(project, "mp4", tmp_path)


def test_a_picture_too_wide_for_jpeg_is_refused(blank_project, tmp_path):
    with pytest.raises(segtrack.InputError, match="65,500"):
        segtrack.export(blank_project(shape=(1, 65_501)), "coco", tmp_path)


def test_an_object_is_drawn_in_its_own_color(blank_project, tmp_path):
    project, color = blank_project(), (10, 200, 30)
    project.set_color(project.add_object(mask=shapes()[0]), color)
    labels, overlay, svg = (segtrack.export(project, name, tmp_path)[0] for name in ("labels", "overlay", "svg"))
    assert [Image.open(path).convert("RGB").getpixel((2, 2)) for path in (labels, overlay)] == [color, color]
    assert ElementTree.parse(svg).find("{*}path").get("fill") == "#0ac81e"


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_upright_and_say_nothing_of_the_camera(tmp_path, orientation):
    stored, exif, out = np.zeros((20, 40, 3), np.uint8), Image.Exif(), tmp_path / "out"
    stored[:8, :16] = 255
    exif.update({0x112: orientation, 0x110: "SecretCamera", 0x8825: {1: "N", 2: (52.0, 1.0, 2.0)}})
    (tmp_path / "clip").mkdir()
    for name in "photo.jpg", "clip/0.jpg", "clip/1.jpg":
        Image.fromarray(stored).save(tmp_path / name, exif=exif, comment="SecretCamera", xmp=b"SecretCamera")
    mark = np.array(ImageOps.exif_transpose(Image.open(tmp_path / "photo.jpg")))[..., 0] > 127
    for project in segtrack.Project(tmp_path / "photo.jpg"), segtrack.Project(tmp_path / "clip"):
        item = project.add_object("é", mask=mark)
        project.set_keyframe(item, len(project.video) - 1, mask=mark)
        project.set_color(item, (255, 255, 255))
        for format in (name for name, format in FORMATS.items() if not format.objection(project)):
            segtrack.export(project, format, out)
    pictures = [*out.rglob("*.png"), *out.rglob("*.jpg")]
    assert len(pictures) > 30
    for path in pictures:
        picture = Image.open(path)
        assert not picture.getexif()
        if "overlay" not in str(path.relative_to(out)):
            np.testing.assert_array_equal(np.array(picture.convert("L")) > 30, mark, str(path))
        assert picture.size == mark.shape[::-1]
    assert not any(b"SecretCamera" in content for content in files_in(out).values())


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_clip_is_exported_upright(tmp_path, degrees):
    stored = np.zeros((32, 64, 3), np.uint8)
    stored[:16, :16] = 255
    path = write_clip(tmp_path / "a.mp4", [stored] * 2, setup=lambda stream: stream.set_display_rotation(degrees))
    project, mark = segtrack.Project(path), np.rot90(stored[..., 0], degrees // 90) > 0
    project.add_object(mask=project.video[0][..., 0] > 127)
    masks, pictures = segtrack.export(project, "davis", tmp_path)
    np.testing.assert_array_equal(Image.open(masks / "00000.png"), mark)
    np.testing.assert_array_equal(np.array(Image.open(pictures / "00000.jpg"))[..., 0] > 127, mark)
    with av.open(segtrack.export(project, "mp4", tmp_path)[0]) as file:
        last = list(file.decode())[-1]
    assert last.rotation == 0
    np.testing.assert_array_equal(last.to_ndarray(format="gray") > 127, mark)


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_in_the_place_of_the_folder_is_named(blank_project, tmp_path, format):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(segtrack.FileError, match="a file is in the place of a folder"):
        segtrack.export(blank_project(frames=2), format, tmp_path / "out/deeper", overwrite=True)


@pytest.mark.parametrize("format", FORMATS)
def test_a_disk_that_lacks_room_for_the_last_byte_leaves_no_cut_file(blank_project, tmp_path, format):
    resource, project = pytest.importorskip("resource"), blank_project(frames=2)
    project.add_object(mask=shapes()[0])
    segtrack.export(project, format, tmp_path / "out")
    before, limits = files_in(tmp_path / "out"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max(map(len, before.values())) - 1, limits[1]))
    try:
        with pytest.raises(segtrack.FileError, match="file too large"):
            segtrack.export(project, format, tmp_path / "out", overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_in(tmp_path / "out") == before


def test_an_unwritable_folder_is_named(blank_project, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    project = blank_project()
    monkeypatch.setattr(os, "mkdir", refuse)  # A folder's mode would not stop an administrator.
    with pytest.raises(segtrack.FileError, match=r"Cannot write to .*out: permission denied\."):
        segtrack.export(project, "labels", tmp_path / "out")
