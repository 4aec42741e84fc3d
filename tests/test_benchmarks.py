"""The benchmarks' scores give known answers, and the data sets are read in the layouts that they come in."""

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from skimage.metrics import variation_of_information
from sklearn.metrics import rand_score

from benchmarks import scores
from benchmarks.data_sets import Data, MissingData
from benchmarks.tables import duration, print_table
from segtrack import Box


def test_region_scores_of_a_perfect_and_a_single_region():
    halves = np.array([[1, 1, 2, 2]], np.uint16)
    assert scores.region_scores(2 - halves, [halves])[0] == pytest.approx((1, 1, 0))
    assert scores.region_scores(0 * halves, [halves])[0] == pytest.approx((1 / 2, 2 / 6, 1))


def test_covering_weighs_the_drawn_regions():
    covering, _, _ = scores.region_scores(np.array([[0, 0, 1, 1]]), [np.array([[1, 1, 1, 2]])])[0]
    assert covering == pytest.approx((3 * 2 / 3 + 1 * 1 / 2) / 4)


def test_region_scores_match_the_libraries():
    labels, drawing = np.random.default_rng(0).integers(0, [[[5]], [[3]]], (2, 9, 7))
    expected = rand_score(drawing.ravel(), labels.ravel()), variation_of_information(drawing, labels).sum()
    assert scores.region_scores(labels, [drawing])[0, 1:] == pytest.approx(expected)


def test_mask_iou():
    truth, nothing = np.array([True, True, False]), np.zeros(3, bool)
    assert scores.mask_iou(truth[::-1], truth) == pytest.approx(1 / 3)
    assert (scores.mask_iou(None, truth), scores.mask_iou(None, nothing)) == (0, 1)


def test_success_judges_a_lost_object_by_its_last_box_and_skips_unknown_frames():
    truths = np.array([(0, 0, 4, 4), (0, 0, 4, 4), (2, 0, 4, 4), (np.nan,) * 4])
    # The overlaps 1 and 1/3 exceed 20 and 7 of the 21 thresholds.
    assert scores.success([Box(9, 9, 1, 1), Box(0, 0, 4, 4), None, None], truths) == pytest.approx(27 / 42)


def test_motion_scores_count_shadow_as_background_and_skip_unjudged_pixels():
    labels, found = np.array([255, 255, 50, 0, 85, 170], np.uint8), np.array([1, 0, 1, 1, 1, 1], bool)
    assert scores.motion_scores(found, labels) == pytest.approx((1 / 3, 1 / 2, 2 / 5))


def test_a_mode_is_reached_in_steps_and_ignores_far_colours():
    image = np.zeros((1, 4, 3), np.uint8)
    image[0, :, 0] = 0, 10, 14, 200
    assert scores.mode_color(image, 0, 0, 5, 11) == pytest.approx((8, 0, 0))


def test_a_table_leaves_missing_cells_empty(capsys):
    print_table("Caption.", [{"A": "x", "B": 0.5}, {"A": duration(0.0123), "C": duration(1.26)}])
    lines = ["Caption.", "", "| A | B | C |", "|---|---|---|", "| x | 0.500 |  |", "| 12 ms |  | 1.3 s |", ""]
    assert capsys.readouterr().out.splitlines() == lines


@pytest.fixture
def data(tmp_path):
    return Data(tmp_path, tmp_path)


def place(data, name, content=0):
    """Write text, or a picture of one grey level."""
    (path := data.folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content) if isinstance(content, str) else Image.new("L", (8, 6), content).save(path)
    return path


def test_bsds_and_only_the_objects_in_its_validation_split(data):
    for name in "val/7.jpg", "train/8.jpg":
        place(data, f"bsds/BSR/BSDS500/data/images/{name}")
    for name in "7a", "7b", "8":
        place(data, f"clicks/Berkeley/masks/{name}.png", 255)
    drawings = np.array([[{"Segmentation": np.full((6, 8), person)} for person in (1, 2)]])
    savemat(place(data, "bsds/BSR/BSDS500/data/groundTruth/val/7.mat", ""), {"groundTruth": drawings})
    assert [picture.shape for picture in data.bsds()] == [(6, 8, 3)]
    assert [[drawing.max() for drawing in each] for each in data.drawings()] == [[1, 2]]
    assert [mask.sum() for _, mask in data.objects()] == [48, 48]


def test_boxes_of_otb_uav_and_vot_count_from_zero(data, capsys):
    for folder in "Dog/img", "Long/img", "uav", "vot":
        place(data, f"tracking/{folder}/1.jpg")
    place(data, "tracking/Dog/groundtruth_rect.1.txt", "2\t3\t4\t2\n")
    place(data, "tracking/Long/groundtruth_rect.txt", "2,3,4,2\n" * 2)
    place(data, "tracking/uav.txt", "2,3,4,2\n")
    place(data, "tracking/vot/groundtruth.txt", "1,3,3,2,5,3,3,4\n")
    clips = {clip.name: clip.truths.tolist() for clip in data.box_clips()}
    assert clips == {name: [[1, 2, 4, 2]] for name in ("Dog.1", "uav", "vot")}
    assert "Skipped Long" in capsys.readouterr().out


def test_davis_gives_its_validation_clips(data):
    for name in "bear", "dog":
        place(data, f"masks/DAVIS/JPEGImages/480p/{name}/00000.jpg")
        place(data, f"masks/DAVIS/Annotations/480p/{name}/00000.png", 255)
    line = "/JPEGImages/480p/dog/00000.jpg /Annotations/480p/dog/00000.png\n"
    place(data, "masks/DAVIS/ImageSets/480p/val.txt", line)
    assert [(clip.name, len(clip.frames), clip.truths.sum()) for clip in data.mask_clips()] == [("dog", 1, 48)]


def test_cdnet(data):
    place(data, "motion/baseline/highway/input/in000001.jpg")
    place(data, "motion/baseline/highway/groundtruth/gt000001.png", 170)
    assert [(clip.name, len(clip.frames), clip.truths.max()) for clip in data.motion_clips()] == [("highway", 1, 170)]


def test_an_absent_data_set_names_its_folder(data):
    with pytest.raises(MissingData, match="photos"):
        data.photos()
