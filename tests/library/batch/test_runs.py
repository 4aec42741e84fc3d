import os
import shutil
from pathlib import Path
from threading import Event

import pytest

import segtrack
from batch_files import contents, save_clip, save_picture
from segtrack.batch import QuantizeTask, SegmentTask, Start, TrackTask, run_batch
from segtrack.exporters import FORMATS
from segtrack.settings import ExportSettings, SegmentSettings

COARSE = SegmentTask(settings=SegmentSettings(n_regions=1))
BOX = 3, 8, 24, 24


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_picture(Path("in/a.png"))
    save_picture(Path("in/b.png"), 1)


def statuses(task=None, inputs=("in",), folder="out", **options):
    return [outcome.status for outcome in run_batch(task or SegmentTask(), inputs, folder, **options).outcomes]


def test_a_second_run_does_only_what_is_missing_or_changed():
    assert statuses() == ["done", "done"]
    assert statuses() == statuses(overwrite=True) == ["skipped", "skipped"]
    Path("out/a.labels.png").unlink()
    assert statuses() == ["done", "skipped"]
    save_picture(Path("in/b.png"), 9)
    assert statuses() == ["skipped", "done"]
    written = Path("out/a.labels.png").stat().st_mtime_ns
    assert statuses(SegmentTask(["labels", "coco"])) == ["done", "done"]
    assert Path("out/a.labels.png").stat().st_mtime_ns == written
    assert statuses(COARSE) == ["done", "done"]
    assert statuses(COARSE) == ["skipped", "skipped"]


def test_moved_inputs_and_copied_outputs_are_recognised():
    statuses()
    Path("in").rename("moved")
    shutil.copytree("out", "deep/copy", copy_function=shutil.copy)
    assert statuses(inputs=["moved"], folder="deep/copy") == ["skipped", "skipped"]


def test_edited_and_foreign_files_are_replaced_only_when_told():
    statuses(inputs=["in/a.png"])
    for name in "ab":
        Path(f"out/{name}.labels.png").write_bytes(b"mine")
    assert statuses() == ["skipped", "failed"]
    errors = [outcome.error for outcome in run_batch(COARSE, ["in"], "out").outcomes]
    assert errors == ["out/a.labels.png has been edited.", "out/b.labels.png already exists."]
    assert set(contents(Path("out")).values()) == {b"mine"}
    assert statuses(overwrite=True) == ["done", "done"]
    assert b"mine" not in contents(Path("out")).values()


def test_a_file_added_to_an_output_folder_is_not_lost():
    statuses(SegmentTask(["coco"]))
    Path("out/coco/a/images/notes.txt").write_text("mine")
    Path("out/coco/b/images/.DS_Store").write_text("clutter")
    assert statuses(SegmentTask(["coco"], SegmentSettings(detail=0))) == ["failed", "done"]


def test_a_combined_data_set_follows_its_parts_and_keeps_edits():
    task, combined = SegmentTask(["coco"]), Path("out/coco/annotations.json")
    assert run_batch(task, ["in"], "out").combined == (combined,)
    written = combined.stat().st_mtime_ns
    statuses(task)
    assert combined.stat().st_mtime_ns == written
    combined.write_text(edited := combined.read_text().replace("region", "leaf"))
    save_picture(Path("in/c.png"))
    assert statuses(task) == ["skipped", "skipped", "done", "failed"]
    assert combined.read_text() == edited
    statuses(task, overwrite=True)
    assert "c/images" in combined.read_text()


def test_outputs_that_new_settings_do_not_make_are_removed():
    statuses(SegmentTask(["coco"]))
    statuses(SegmentTask(["coco"], export_settings=ExportSettings(pictures=False)))
    assert not list(Path("out").rglob("*.jpg"))


def test_an_input_is_never_replaced():
    before = save_picture(Path("in/a.labels.png"), 5).read_bytes()
    assert statuses(folder="in", overwrite=True) == ["done", "failed", "done"]
    assert Path("in/a.labels.png").read_bytes() == before


@pytest.mark.parametrize("folder", ["in", "in/out"])
def test_outputs_do_not_become_inputs(folder):
    statuses(SegmentTask(["labels", "coco"]), folder=folder)
    assert statuses(QuantizeTask(), folder="elsewhere") == ["done", "done"]
    assert statuses(inputs=Path("in").glob("*.png"), folder=folder) == ["skipped", "skipped"]


def test_names_are_distinct_and_do_not_change_when_inputs_are_added():
    def names(*inputs):
        return {str(each.source): each.outputs[0].name for each in run_batch(SegmentTask(), inputs, "out").outcomes}

    assert names("in/a.png", "in/../in/a.png") == {"in/a.png": "a.labels.png"}
    for path in "in/a.jpg", "in/x/a.png", "in/x/B.png", "in/y/x/a.png":
        save_picture(Path(path))
    first = names("in")
    assert len({name.casefold() for name in first.values()}) == 6
    assert first["in/a.png"] == "a.labels.png"
    assert all(names(path) == {path: name} for path, name in first.items())


@pytest.mark.parametrize("step", range(6))
def test_a_run_that_dies_while_moving_files_is_carried_on(monkeypatch, step):
    task = SegmentTask(["coco"], SegmentSettings(n_regions=1))
    statuses(SegmentTask(["coco"]), ["in/a.png"])
    calls, rename = iter(range(99)), os.rename
    with monkeypatch.context() as patch:
        patch.setattr(os, "rename", lambda *paths: 1 / 0 if next(calls) >= step else rename(*paths))
        statuses(task, ["in/a.png"])
    assert statuses(task, ["in/a.png"]) == ["done" if step < 4 else "skipped"]
    statuses(task, ["in/a.png"], "fresh")
    assert contents(Path("out")) == contents(Path("fresh"))


def test_bad_files_fail_alone_even_with_a_shared_palette():
    Path("in/0.png").write_bytes(b"no picture")
    Path("empty").mkdir()
    assert statuses(QuantizeTask(["gpl"], shared=True), ["empty", "in"]) == ["failed", "failed", "done", "done"]
    assert sorted(segtrack.read_palette("out/a.gpl").tolist()) == sorted(segtrack.read_palette("out/b.gpl").tolist())


def test_every_format_without_pictures_equals_the_library_export():
    project = segtrack.Project(save_clip(Path("clip")))
    project.add_object(box=BOX)
    segtrack.track(project)
    for format in FORMATS:
        segtrack.export(project, format, "library", pictures=False)
    task = TrackTask(list(FORMATS), [Start(box=BOX)], export_settings=ExportSettings(pictures=False))
    assert [statuses(task, ["clip"]), statuses(task, ["clip"])] == [["done"], ["skipped"]]
    assert contents(Path("out")) == contents(Path("library"))


def test_class_ids_do_not_depend_on_which_clip_is_finished_first(monkeypatch):
    starts = {save_clip(Path(name), 2).resolve(): [Start(box=BOX, category=name)] for name in ("cat", "dog")}
    task, make, dog_is_done = TrackTask(["yolo", "coco", "mot"], starts_by_clip=starts), TrackTask.make, Event()
    statuses(task, ["cat", "dog"], "in order", jobs=1)

    def make_the_dog_first(self, source, *rest):
        assert source.name == "dog" or dog_is_done.wait(60)
        make(self, source, *rest)
        dog_is_done.set()

    monkeypatch.setattr(TrackTask, "make", make_the_dog_first)
    assert statuses(task, ["cat", "dog"], jobs=2) == ["done", "done"]
    assert contents(Path("out")) == contents(Path("in order"))
