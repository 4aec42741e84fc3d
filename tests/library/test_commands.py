import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pycocotools.coco import COCO
from typer.testing import CliRunner

import segtrack
from segtrack.commands import app
from segtrack.samples import sample_paths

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
    assert len(list((tmp_path / "out").iterdir())) == 4


def test_segment_replaces_only_when_told_and_never_an_input(tmp_path):
    photo = shutil.copy(SAMPLES["cells"], tmp_path / "a.jpg")
    assert run("segment", photo, "-o", tmp_path).exit_code == 0
    assert "--overwrite" in run("segment", photo, "-o", tmp_path).stderr
    assert run("segment", photo, "-o", tmp_path, "--overwrite").exit_code == 0
    assert "an input" in run("segment", photo, tmp_path / "a.labels.png", "-o", tmp_path, "--overwrite").stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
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
