import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import segtrack
from segtrack import Box, Calibration, FileError, Project, State

EXAMPLE = Path(__file__).with_name("saved") / "version-1.segtrack"
RING = np.pad(np.pad(np.zeros((4, 4), bool), 3, constant_values=True), ((2, 11), (2, 25)))


def fill(project):
    """Two objects, a correction and a gap."""
    ring = project.add_object('猫 & "é"', mask=RING, category="=1+1")
    ball = project.add_object("ball", 1, box=(7.25, 3, 11, 5))
    project.remove_object(project.add_object(box=(0, 0, 1, 1)))
    project.record(1, {ring: State(Box(1.5, 2, 10, 10), ring.states[0].packed_mask, 0.625)})
    project.record(2, {ring: State(None, confidence=0.125)})
    project.set_keyframe(ring, 3, mask=RING[::-1])
    project.mark_absent(ball, 3)
    project.set_color(ball, (1, 2, 3))
    project.set_locked(ball, True)
    project.set_hidden(ring, True)
    project.calibrate(Calibration(((0, 0), (3, 4)), 2.5, "µm", (1, 20), 240))
    project.settings["segment"] = {"detail": 0.75, "spatial_radius": None}
    return project


def content(project):
    def plain(state):
        return (
            state.box,
            state.confidence,
            state.keyframe,
            state.packed_mask and (state.packed_mask.area, state.mask.tobytes()),
        )

    objects = [{**vars(item), "states": {f: plain(s) for f, s in item.states.items()}} for item in project.objects]
    return objects, project.last_id, project.calibration, project.settings, project.name


@pytest.fixture
def saved(blank_project, tmp_path):
    fill(blank_project(frames=4)).save(tmp_path / "a.segtrack")
    return tmp_path / "a.segtrack"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        parts = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in {**parts, name: change(parts[name])}.items():
            archive.writestr(member, data)


def test_saving_and_opening_changes_nothing(blank_project, tmp_path):
    project = original = fill(blank_project(frames=4))
    for turn in range(3):
        project.save(tmp_path / f"Größe 图 {turn}" / "a.segtrack")
        project = Project.load(tmp_path / f"Größe 图 {turn}" / "a.segtrack")
        assert content(project) == content(original)


def test_a_file_of_version_1_opens_whole(blank_project):
    expected = fill(blank_project(frames=4))
    assert content(Project.load(EXAMPLE)) == content(expected)


def test_a_project_moves_with_its_media_and_asks_for_media_that_moved_alone(saved, tmp_path):
    (tmp_path / "moved").mkdir()
    shutil.move(tmp_path / "clip", tmp_path / "moved")
    with pytest.raises(segtrack.MediaMissingError, match="not there"):
        Project.load(saved)
    assert len(Project.load(saved, media=tmp_path / "moved/clip").objects) == 2
    assert len(Project.load(shutil.move(saved, tmp_path / "moved")).objects) == 2


def test_changed_media_is_noticed(saved, tmp_path):
    Image.new("RGB", (37, 23), "red").save(tmp_path / "clip/2.png")
    with pytest.raises(segtrack.MediaChangedError):
        Project.load(saved)
    assert len(Project.load(saved, accept_changed=True).objects) == 2
    (tmp_path / "clip/3.png").unlink()
    with pytest.raises(FileError, match="reaches frame 3"):
        Project.load(saved, accept_changed=True)
    Image.new("RGB", (5, 5)).save(tmp_path / "small.png")
    with pytest.raises(FileError, match="37x23"):
        Project.load(saved, tmp_path / "small.png", accept_changed=True)


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("project.json", lambda data: json.dumps({"version": 2}), "newer"),
        ("project.json", lambda data: data.replace(b'"last_id": 3', b'"last_id": 1'), "damaged"),
        ("project.json", lambda data: b"[]", "damaged"),
        ("project.json", lambda data: b" " * (1 + (1 << 28)), "may hold 256 MB"),
        ("states.bin", lambda data: data[:-1], "damaged"),
        ("masks.bin", lambda data: data[:-3], "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(saved, member, change, message):
    rewrite(saved, member, change)
    before = saved.read_bytes()
    with pytest.raises(FileError, match=message):
        Project.load(saved)
    assert saved.read_bytes() == before


def test_no_cut_or_flipped_byte_is_misread(saved):
    whole, expected, refused = saved.read_bytes(), content(Project.load(saved)), 0
    for place in range(0, len(whole), 7):
        for data in whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]:
            saved.write_bytes(data)
            try:
                assert content(Project.load(saved)) == expected
            except FileError:
                refused += 1
    assert refused > len(whole) / 7


def test_dying_midway_leaves_the_earlier_file(saved):
    program = (
        "import os, sys, segtrack; project = segtrack.Project.load(sys.argv[1]); project.objects.clear();"
        "os.fsync = lambda _: os._exit(9); project.save(sys.argv[1])"
    )
    before = saved.read_bytes()
    assert subprocess.run([sys.executable, "-c", program, saved], check=False).returncode == 9
    assert saved.read_bytes() == before


def test_saving_never_replaces_the_media_or_a_folder(blank_project, tmp_path):
    project = blank_project()
    (tmp_path / "work").mkdir()
    for path, message in (project.path, "an input"), (tmp_path / "work", "a folder"):
        with pytest.raises(FileError, match=message):
            project.save(path)


def test_a_project_passes_between_locales(blank_project, tmp_path):
    blank_project(name="é 图").save(tmp_path / "a.segtrack")
    program = "import sys, segtrack; segtrack.Project(segtrack.Project.load(sys.argv[1]).path).save(sys.argv[1])"
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", program, tmp_path / "a.segtrack"], env=ascii_only, check=True)
    assert Project.load(tmp_path / "a.segtrack").path.name == "é 图.png"
