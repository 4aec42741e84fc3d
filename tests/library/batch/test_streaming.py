"""Outputs are written while tracking goes on."""

import time
from collections import Counter
from pathlib import Path

import pytest

import segtrack
from batch_files import contents, save_clip
from media_files import write_clip
from moving_shapes import BLUE, box_around, disc, ground, painted
from segtrack.batch import Start, TrackTask, run_batch
from segtrack.batch.deliveries import Delivery, Destination
from segtrack.exporters import FORMATS
from segtrack.media.clip_pictures import ClipPicture

COUNT = 24


def red(frame):
    return 20 + 5 * frame, 30


def blue(frame):
    return 230 - 7 * frame, 85


@pytest.fixture(autouse=True)
def _clip_in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frames = [painted(painted(ground(), disc(*red(at))), disc(*blue(at)), BLUE) for at in range(COUNT)]
    write_clip(Path("clip.mp4"), frames)


def start(place, frame):
    return Start(frame, box_around(*place(frame)))


def made(task, progress, source=Path("clip.mp4")):
    """Unlike a batch, this reports every frame, on the tracking thread."""
    delivery = Delivery(Destination.beside([], Path("out"), False), source, "clip", task.kind, task.recipe(source))
    task.make(source, list(task.formats), delivery, progress)
    return delivery


@pytest.mark.parametrize(
    ("starts", "frames", "direction", "detect"),
    [
        ([start(red, 0)], range(COUNT), "forward", False),
        ([start(red, 15)], range(4, 19), "backward", False),
        ([start(red, 0), start(blue, 14)], range(COUNT), "both", False),
        ([], range(COUNT), "forward", True),
        ([start(red, 5)], range(2, 22), "both", True),
    ],
)
def test_every_format_equals_a_plain_export(starts, frames, direction, detect):
    project = segtrack.Project("clip.mp4")
    if [project.add_object(None, each.frame, box=each.box) for each in starts]:
        segtrack.track(project, None, frames, direction)
    if detect:
        assert segtrack.track_moving_objects(project, frames)
    for format in FORMATS:
        segtrack.export(project, format, "plain")
    task = TrackTask(list(FORMATS), starts, {}, detect, frames[0], frames[-1], direction)
    assert run_batch(task, ["clip.mp4"], "out").counts["done"] == 1
    assert contents(Path("out")) == contents(Path("plain"))


def test_each_frame_is_decoded_once_for_tracking_and_all_formats(monkeypatch):
    decoded = Counter()

    def counting(convert):
        return lambda picture: decoded.update([picture.frame.pts]) or convert(picture)

    for name in "shown", "raw":
        monkeypatch.setattr(ClipPicture, name, counting(getattr(ClipPicture, name)))
    made(TrackTask(list(FORMATS), [start(red, 0)]), lambda _: None)
    assert list(decoded.values()) == [1] * COUNT


@pytest.mark.parametrize("task", [TrackTask(starts=[start(red, 0)]), TrackTask(detect=True)])
def test_masks_and_pictures_are_on_disk_before_tracking_ends(task):
    seen = []

    def look(share):
        deadline = time.monotonic() + 20
        while 0.8 < share < 0.88 and not seen:
            assert time.monotonic() < deadline
            if len(found := list(Path("out").rglob("00002.*"))) == 2:
                seen.extend(found)

    made(task, look)
    assert {path.suffix for path in seen} == {".png", ".jpg"}


def test_stopped_tracking_is_kept_apart_until_it_is_finished():
    def stop_midway(share):
        if share >= 0.44:
            raise segtrack.Cancelled

    task = TrackTask(["davis", "mp4"], [start(red, 0)])
    assert made(task, stop_midway).warnings == ["clip.mp4 is tracked only from frame 0 to 11."]
    masks = {f"partial/davis/Annotations/Full-Resolution/clip/{frame:05}.png" for frame in range(COUNT)}
    assert set(contents(Path("out"))) == {*masks, "partial/clip.overlay.mp4"}
    assert not list(Path("out/.segtrack/drafts").iterdir())
    assert run_batch(task, ["clip.mp4"], "out").counts["done"] == 1
    assert sorted(path.name for path in Path("out").iterdir()) == [".segtrack", "clip.overlay.mp4", "davis"]


def test_a_format_that_fails_stops_tracking_only_if_it_is_the_last(monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("segtrack.exporters.svg.save_xml", refuse)
    for formats in ["svg"], ["svg", "npy"]:
        shares = [0]
        with pytest.raises(segtrack.FileError, match="no space left"):
            made(
                TrackTask(formats, [start(red, 0)]),
                lambda share, shares=shares: shares.append(share) or time.sleep(0.005),
            )
        assert (shares[-1] >= 0.9) == ("npy" in formats)
    assert list(contents(Path("out"))) == ["clip.labels.npy"]


def test_an_unreadable_frame_outside_the_range_fails_only_the_formats_that_show_it():
    (save_clip(Path("frames")) / "9.png").write_bytes(b"no picture")
    [outcome] = run_batch(
        TrackTask(["davis", "labels"], [Start(box=(3, 8, 24, 24))], last=4), ["frames"], "out"
    ).outcomes
    assert "9.png" in outcome.error
    assert outcome.outputs == (Path("out/frames.labels"),)


@pytest.mark.parametrize("last_id", [253, 255])
def test_davis_refuses_ids_that_detection_has_made_too_high(monkeypatch, last_id):
    monkeypatch.setattr(TrackTask, "_add_objects", lambda _, project, starts: setattr(project, "last_id", last_id))
    [outcome] = run_batch(TrackTask(["davis", "labels"], detect=True), ["clip.mp4"], "out").outcomes
    assert "up to 254" in outcome.error
    assert outcome.outputs == (Path("out/clip.labels"),)
