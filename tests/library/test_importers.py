import json

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

import segtrack
from moving_shapes import disc
from segtrack.batch import read_mask_starts
from segtrack.exporters.davis import PALETTE

FIRST, SECOND = disc(40, 40), disc(90, 40)
SOFT = cv2.GaussianBlur(FIRST * np.uint8(255), (5, 5), 0)
NOISE = np.random.default_rng(0).integers(256, size=(*FIRST.shape, 3), dtype=np.uint8)
PHOTO = cv2.GaussianBlur(NOISE, (5, 5), 0)


@pytest.fixture(params=["import", "track --mask"])
def masks_in(request, blank_project, tmp_path):
    """Saves a picture or an array, and reads its masks in one of the two ways that a user has."""

    def read(picture, name="mask.png", **options):
        path = tmp_path / name
        if isinstance(picture, np.ndarray) and path.suffix == ".tif":
            tifffile.imwrite(path, picture)
        else:
            (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(path, **options)
        if request.param == "import":
            return [item.states[0].mask for item in segtrack.import_masks(blank_project(shape=FIRST.shape), path)]
        return [start.mask.unpack() for start in read_mask_starts(path)]

    return read


def paletted(ids, palette):
    picture = Image.fromarray(np.uint8(ids))
    picture.putpalette(palette)
    return picture


def tracks(items):
    return [{frame: state.packed_mask for frame, state in item.states.items()} for item in items]


@pytest.mark.parametrize(
    ("picture", "name"),
    [
        (paletted(FIRST + 7 * SECOND + 255 * disc(150, 40), PALETTE), "void.png"),
        (paletted(FIRST + 2 * SECOND, [255, 255, 255, 9, 0, 0, 0, 0, 0]), "palette.tif"),
        (np.uint8(FIRST + 255 * SECOND), "gray.png"),
        (np.uint8(np.dstack([SECOND, FIRST, FIRST]) * 128), "colors.png"),
        (np.uint8(np.dstack([SECOND, SECOND, SECOND, FIRST | SECOND]) * 255), "layer.png"),
        (np.uint16(FIRST + 300 * SECOND), "deep.png"),
        (np.int64(FIRST + 70_000 * SECOND), "array.tif"),
        (np.float32(FIRST + 2 * SECOND), "floats.tif"),
    ],
)
def test_each_id_is_one_object(masks_in, picture, name):
    np.testing.assert_array_equal(masks_in(picture, name), [FIRST, SECOND])


@pytest.mark.parametrize(
    "picture",
    [SOFT, np.dstack([SOFT] * 3), np.dstack([NOISE, SOFT]), paletted(~FIRST, [255, 255, 255, 0, 0, 0])],
    ids=["soft", "soft RGB", "cut-out", "white first in the palette"],
)
def test_black_and_white_masks_and_cutouts_are_one_object(masks_in, picture):
    np.testing.assert_array_equal(masks_in(picture), [FIRST if isinstance(picture, Image.Image) else SOFT > 127])


def test_a_jpeg_mask_is_one_object_and_is_turned_upright(masks_in):
    exif = Image.Exif()
    exif[0x112] = 6
    np.testing.assert_array_equal(masks_in(np.rot90(FIRST) * np.uint8(255), "mask.jpg", exif=exif), [FIRST])


def test_thin_objects_are_no_soft_edge(masks_in):
    lines = np.zeros(FIRST.shape, np.uint8)
    lines[1:11, :30] = np.arange(1, 11)[:, None]
    assert [mask.sum() for mask in masks_in(lines)] == [30] * 10


@pytest.mark.parametrize(
    "photo",
    [
        PHOTO,
        PHOTO[..., 0],
        PHOTO[..., 0] // 8,
        PHOTO[..., 0] * np.uint16(200) + NOISE[..., 1],
        SOFT[..., None] * [1, 0, 0],
    ],
)
def test_photos_and_blended_colors_are_refused(masks_in, photo):
    with pytest.raises(segtrack.FileError, match="not a mask"):
        masks_in(photo.astype(np.uint8) if photo.ndim == 3 else photo)


@pytest.mark.parametrize("format", ["labels", "davis", "coco", "masks"])
@pytest.mark.parametrize("frames", [1, 8])
def test_exports_come_back_whole(blank_project, tmp_path, format, frames):
    project = blank_project(frames, FIRST.shape)
    cat, _ = project.add_object("big cat", mask=FIRST), project.add_object("dog", frames - 1, mask=SECOND)
    for frame in (1, 2, 6, 7) if frames > 1 else ():
        project.set_keyframe(cat, frame, mask=disc(40 + frame, 40))
    path, expected = segtrack.export(project, format, tmp_path / "out")[0], tracks(project.objects)
    found = segtrack.import_masks(project, path)
    assert tracks(found) == expected
    if format in ("coco", "masks"):
        assert [item.name for item in found] == ["big cat", "dog"]
    if format != "coco":
        assert tracks(segtrack.import_masks(project, tmp_path / "out")) == expected


@pytest.mark.parametrize(
    ("names", "frames"),
    [(["3", "1"], [1, 3]), (["m1", "m2", "m3", "m10"], [0, 1, 2, 3]), (["00000", "00002"], [0, 2]), (["00001"], [1])],
)
def test_a_folder_is_matched_by_name_order_or_number(blank_project, tmp_path, names, frames):
    (tmp_path / "given").mkdir()
    for name in names:
        Image.fromarray(FIRST).save(tmp_path / f"given/{name}.png")
    (item,) = segtrack.import_masks(blank_project(4, FIRST.shape), tmp_path / "given", frame=3)
    assert sorted(item.states) == frames


def test_the_masks_of_other_images_are_refused(blank_project, tmp_path):
    (tmp_path / "masks").mkdir()
    for name in "ab":
        Image.fromarray(FIRST).save(tmp_path / f"masks/{name}.png")
    with pytest.raises(segtrack.InputError, match="do not match"):
        segtrack.import_masks(blank_project(shape=FIRST.shape), tmp_path / "masks")


def test_the_pages_of_a_stack_are_frames(blank_project, tmp_path):
    tifffile.imwrite(tmp_path / "stack.tif", np.uint16([FIRST, SECOND]))
    (item,) = segtrack.import_masks(blank_project(2, FIRST.shape), tmp_path / "stack.tif")
    np.testing.assert_array_equal([item.states[0].mask, item.states[1].mask], [FIRST, SECOND])


def test_coco_run_lists_and_bare_boxes(blank_project, tmp_path):
    runs = {"size": [3, 4], "counts": [3, 2, 1, 1, 5]}
    document = {
        "images": [{"id": 9, "file_name": "x\\clip.png", "width": 4, "height": 3}],
        "categories": [{"id": 5, "name": "猫"}],
        "annotations": [{"image_id": 9, "category_id": 5, "segmentation": runs}, {"image_id": 9, "bbox": [1, 1, 2, 2]}],
    }
    project, path = blank_project(shape=(3, 4)), tmp_path / "given.json"
    path.write_text(json.dumps(document))
    masked, boxed = segtrack.import_masks(project, path)
    assert masked.states[0].mask.tolist() == [[0, 1, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    assert (masked.category, boxed.states[0].box) == ("猫", (1, 1, 2, 2))
    runs["counts"].pop()
    path.write_text(json.dumps(document))
    with pytest.raises(segtrack.FileError, match="damaged"):
        segtrack.import_masks(project, path)


@pytest.mark.parametrize("value", [True, np.uint8(255), np.uint16(300), np.uint8([9, 0, 200])])
def test_label_images_are_scaled_or_refused(blank_project, tmp_path, value):
    pixels = np.zeros((10, 20, *np.shape(value)), np.asarray(value).dtype)
    pixels[2:5, 3:9] = value
    Image.fromarray(pixels).save(tmp_path / "mask.png")
    with pytest.warns(UserWarning, match="scaled"):
        (item,) = segtrack.import_masks(blank_project(shape=(20, 40)), tmp_path / "mask.png")
    assert item.states[0].box == (6, 4, 12, 6)
    with pytest.raises(segtrack.InputError, match="20x10, but the picture is 37x23"):
        segtrack.import_masks(blank_project(), tmp_path / "mask.png")


@pytest.mark.parametrize(
    ("text", "cause"), [('{\n"images": [],\n}', "JSON in line"), ('{"images": [{}], "annotations": []}', "'file_name'")]
)
def test_a_faulty_coco_file_is_told_its_fault(blank_project, tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(segtrack.FileError, match=cause):
        segtrack.import_masks(blank_project(), tmp_path / "a.json")
