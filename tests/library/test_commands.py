import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pycocotools.coco import COCO
from typer.testing import CliRunner

import segtrack
from batch_files import save_clip, save_picture
from moving_shapes import disc
from segtrack.commands import app
from segtrack.samples import sample_paths
from segtrack.settings import QuantizeSettings

SAMPLES = {path.stem: path for path in sample_paths()}


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_segment_writes_the_library_labels(tmp_path):
    result = run("segment", SAMPLES["fruit"], "-o", tmp_path / "Größe 图", "--spatial-radius", "none", "--min-size", 99)
    expected = segtrack.segment(segtrack.read_image(SAMPLES["fruit"]), spatial_radius=None, min_size=99)
    assert result.stdout.strip() == str(tmp_path / "Größe 图/fruit.labels.png")
    np.testing.assert_array_equal(Image.open(result.stdout.strip()), expected.labels + 1)


def test_segment_tells_like_names_apart_and_carries_on_past_a_bad_file(tmp_path):
    (tmp_path / "other").mkdir()
    paths = [tmp_path / name for name in ("a.jpg", "missing.png", "a.png", "b.png", "other/b.png")]
    for path in paths[:1] + paths[2:]:
        Image.new("RGB", (9, 9)).save(path)
    result = run("segment", *paths, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "missing.png" in result.stderr
    assert len(list((tmp_path / "out").glob("*.png"))) == 4


def test_a_file_in_the_way_is_replaced_only_when_told(tmp_path):
    photo = save_picture(tmp_path / "a.png")
    (tmp_path / "a.labels.png").write_text("mine")
    assert "--overwrite" in run("segment", photo, "-o", tmp_path).stderr
    assert run("segment", photo, "-o", tmp_path, "--overwrite").exit_code == 0
    assert run("segment", photo, "-o", tmp_path).stderr == "1 up to date.\n"


def test_options_beat_the_settings_file_even_at_their_defaults(tmp_path):
    photo = save_picture(tmp_path / "a.png")
    segtrack.write_settings(tmp_path / "s.json", [QuantizeSettings(n_colors=2)])
    for words, count in ([], 2), (["-k", "16"], 14), (["--method", "agnes"], 2):
        run("quantize", photo, "-f", "gpl", "--settings", tmp_path / "s.json", "-o", tmp_path, *words)
        assert len(segtrack.read_palette(tmp_path / "a.gpl")) == count


def present(folder):
    """The ids in each frame."""
    return [set(np.unique(Image.open(path)).tolist()) - {0} for path in sorted(folder.iterdir())]


@pytest.mark.parametrize(
    ("words", "frames"),
    [
        ("--box 3,8,24,24 --range -4", range(5)),
        ("--box 11,8,24,24 --range 4-99", range(4, 12)),
        ("--box 25,8,24,24 --direction backward", range(12)),
        ("--mask mask.png --frame 5 --direction backward", range(6)),
        ("--mask mask.png --frame 5 --direction both --range 2-8", range(2, 9)),
    ],
)
def test_track_covers_the_frames_asked_for(tmp_path, monkeypatch, words, frames):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(disc(25, 20, shape=(40, 60))).save("mask.png")
    assert run("track", save_clip(tmp_path / "clip"), *words.split(), "-f", "labels", "-o", "out").exit_code == 0
    assert present(tmp_path / "out/clip.labels") == [{1} if frame in frames else set() for frame in range(12)]


def test_track_takes_its_clips_from_a_table_and_reports_as_json(tmp_path):
    save_clip(tmp_path / "a")
    rows = "clip;frame;x;y;w;h;name", "a;0;3;8;24;24;ball", "typo;0;1;1;5;5;", "a;5;13;8;24;24;ball", "a;11;50;0;9;9;"
    (tmp_path / "boxes.csv").write_text("\n".join(rows))
    result = run("track", "--csv", tmp_path / "boxes.csv", "-f", "labels", "-o", tmp_path / "out", "--json")
    assert result.exit_code == 1
    assert [item["status"] for item in json.loads(result.stdout)["items"]] == ["done", "failed"]
    assert present(tmp_path / "out/a.labels") == [{1}] * 11 + [{1, 2}]


def test_track_detects_in_a_folder_of_clips(tmp_path):
    (tmp_path / "clips").mkdir()
    shutil.copy(SAMPLES["basketball"], tmp_path / "clips")
    assert run("track", tmp_path / "clips", "--detect", "-f", "labels", "-o", tmp_path).exit_code == 0
    assert present(tmp_path / "basketball.labels") == [{1}] * 100


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
def test_export_combines_a_format_though_another_was_refused(tmp_path):
    for name in "abc":
        project = segtrack.Project(save_picture(tmp_path / f"{name}.png"))
        project.add_object(box=(1, 1, 4, 4))
        project.save(tmp_path / f"{name}.segtrack")
    first, *others = sorted(tmp_path.glob("*.segtrack"))
    assert run("export", first, "-f", "yolo", "--polygons", "-o", tmp_path / "out").exit_code == 0
    assert run("export", *others, "-f", "yolo", "-f", "coco", "-o", tmp_path / "out").exit_code == 1
    assert len(COCO(tmp_path / "out/coco/annotations.json").imgs) == 2


def test_track_exports_masks_that_follow_the_object(tmp_path):
    clip = SAMPLES["basketball"]
    assert run("track", clip, "--box", "66,69,38,38", "-f", "davis", "-f", "coco", "-o", tmp_path).exit_code == 0
    masks = np.array([Image.open(path) for path in sorted(tmp_path.glob("davis/Annotations/*/basketball/*"))]) == 1
    with Image.open(clip.parent / "masks/basketball.png") as animation:
        truths = np.array([np.array(frame) for frame in ImageSequence.Iterator(animation)]) == 1
    assert np.mean((masks & truths).sum((1, 2)) / (masks | truths).sum((1, 2))) > 0.8
    reader = COCO(tmp_path / "coco/basketball/annotations.json")
    np.testing.assert_array_equal([reader.annToMask(found) for found in reader.anns.values()], masks)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["segment", "missing.png"], "missing.png"),
        (["segment", "empty.png"], "empty"),
        (["segment", "cut.jpg"], "cut.jpg"),
        (["segment", "text.png"], "text.png"),
        (["segment", SAMPLES["basketball"]], "several frames"),
        (["segment", SAMPLES["fruit"], "--color-radius", "0"], "from 1 to 100"),
        (["segment", SAMPLES["fruit"], "--format", "gif"], "one of labels"),
        (["track", "text.png", "--box", "1,1,5,5"], "text.png"),
        (["track", SAMPLES["basketball"], "--box", "900,1,5,5"], "outside the 640x360 frame"),
        (["track", SAMPLES["basketball"], "--box", "1,2,x"], "four numbers"),
        (["track", SAMPLES["basketball"], "--box", "1,1,5,5", "--frame", "100"], "no frame 100"),
        (["track", SAMPLES["basketball"]], "--detect"),
        (["track", SAMPLES["basketball"], "--detect", "--range", "9-3"], "ends before"),
        (["track", SAMPLES["basketball"], "--detect", "--range", "x"], "FIRST-LAST"),
        (["track", SAMPLES["basketball"], "--box", "1,1,5,5", "--frame", "1", "--range", "5-"], "outside the range"),
        (["track", SAMPLES["basketball"], "--mask", SAMPLES["fruit"].parent / "masks/fruit.png"], "shape"),
        (["track", SAMPLES["fruit"], "--detect"], "one frame"),
        (["track", "--csv", "text.png"], "header"),
        (["segment", SAMPLES["fruit"], "--settings", "text.png"], "as settings"),
        (["quantize", SAMPLES["fruit"], SAMPLES["cells"], "--pin", "nope"], "not a colour"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    for name, content in {"empty.png": b"", "cut.jpg": SAMPLES["fruit"].read_bytes()[:9000], "text.png": b"hi"}.items():
        (tmp_path / name).write_bytes(content)
    result = run(*words, "-o", "out")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_help_lists_the_settings_without_loading_numba():
    program = (
        "import sys; from segtrack.commands import app; app(['segment', '--help'], standalone_mode=False);"
        "assert not {'numba', 'PyQt6'} & set(sys.modules)"
    )
    assert b"radius" in subprocess.check_output([sys.executable, "-c", program])
