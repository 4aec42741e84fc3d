from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from typer.testing import CliRunner

from segtrack.commands import app


def run(*words):
    return CliRunner().invoke(app, ["export", *words], catch_exceptions=False)


@pytest.fixture(autouse=True)
def projects(blank_project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for width, name in enumerate("ab", 1):
        project = blank_project(name=name)
        project.add_object(box=(2, 2, width, 5), category=name)
        project.save(f"{name}.segtrack")


def test_projects_become_one_data_set_past_a_bad_file():
    result = run("a.segtrack", "a.png", "b.segtrack", "-o", "out", "-f", "labels", "-f", "coco")
    assert (result.exit_code, result.stderr) == (1, "Error: a.png is damaged, or is not a segtrack project.\n")
    assert [np.sum(Image.open(f"out/{name}.labels.png")) for name in "ab"] == [5, 10]
    assert [found["area"] for found in COCO(result.stdout.split()[-1]).anns.values()] == [5, 10]


def test_moved_and_changed_media_name_their_option(tmp_path):
    (tmp_path / "a.png").rename("moved.png")
    assert "--media" in run("a.segtrack", "-o", "out").stderr
    assert run("a.segtrack", "-o", "out", "--media", "moved.png").exit_code == 0
    Image.new("RGB", (37, 23)).save("b.png")
    assert "--accept-changed" in run("b.segtrack", "-o", "out").stderr
    assert run("b.segtrack", "-o", "out", "--accept-changed").exit_code == 0


def test_one_project_never_replaces_anothers_export(tmp_path):
    (tmp_path / "copy.segtrack").write_bytes((tmp_path / "a.segtrack").read_bytes())
    assert "would both be exported" in run("a.segtrack", "copy.segtrack", "-o", "out", "--overwrite").stderr


def test_an_earlier_export_names_the_option_that_replaces_it():
    run("a.segtrack", "-o", "out")
    assert run("a.segtrack", "-o", "out").stderr.endswith("already exists. Add --overwrite to replace it.\n")


def test_the_frames_of_a_yolo_clip_are_not_listed(blank_project):
    blank_project(frames=5).save("clip.segtrack")
    printed = run("clip.segtrack", "-o", "out", "-f", "yolo").stdout.splitlines()
    assert list(map(Path, printed)) == [Path("out/yolo/labels"), Path("out/yolo/images")]
