import itertools
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

import segtrack
from segtrack.errors import FileError, OutputExistsError
from segtrack.live import LiveTracking, play_clip, read_camera
from segtrack.live.cameras import newest_shots


def picture(index):
    """65x49, with a red square that starts at 8,16,12,12 and moves right by a pixel a frame."""
    image = np.full((49, 65, 3), (30, 140, 60), np.uint8)
    image[16:28, 8 + index : 20 + index] = 230, 30, 30
    return image


def in_step(count, then=None):
    """Live tracking of a camera that takes each picture once the last has been tracked, and what releases it."""
    taken = threading.Semaphore()

    def camera():
        for index in range(count):
            assert taken.acquire(timeout=300)
            yield picture(index)
        if then:
            raise then

    return LiveTracking(camera()), taken.release


def test_a_slow_reader_gets_the_newest_picture():
    resume, finished = threading.Event(), threading.Event()

    def camera():
        yield picture(0)
        resume.wait()
        yield from map(picture, range(1, 10))
        finished.set()

    shots = newest_shots(camera())
    assert next(shots).number == 0
    resume.set()
    finished.wait()
    assert [shot.number for shot in shots] == [9]


def test_a_clip_plays_no_faster_than_its_own_pace():
    start = time.monotonic()
    with closing(play_clip("videos/basketball.mp4")) as camera:
        assert len(list(itertools.islice(camera, 6))) == 6
    assert time.monotonic() - start >= segtrack.open_video("videos/basketball.mp4").times[5]


def test_a_recording_is_a_project_with_masks_that_fit_its_frames(tmp_path):
    tracking, release = in_step(12)
    tracking.follow((8, 16, 12, 12))
    for index, _ in enumerate(tracking):
        if index == 1:
            tracking.record(tmp_path / "new" / "take.mp4")
        release()
    project = segtrack.Project.load(tracking.saved)
    (item,) = project.objects
    assert (len(project.video), project.video.shape, project.video.warning) == (10, (48, 64), None)
    assert [frame for frame, state in item.states.items() if state.keyframe] == [0]
    for frame, image in enumerate(project.video):
        red, mask = image[..., 0] > 130, item.states[frame].mask
        assert (red & mask).sum() / (red | mask).sum() > 0.7
    assert np.abs(project.video[0][5, 5].astype(int) - (30, 140, 60)).max() < 5


def test_an_unplugged_camera_keeps_the_recording(tmp_path):
    tracking, release = in_step(3, then=FileError("Gone."))
    tracking.record(tmp_path / "take.mp4")
    with pytest.raises(FileError, match="Gone"):
        [release() for _ in tracking]
    assert len(segtrack.Project.load(tracking.saved).video) == 3


def test_a_recording_replaces_nothing(tmp_path):
    (tmp_path / "take.segtrack").write_text("mine")
    tracking, _ = in_step(1)
    tracking.record(tmp_path / "take.mp4")
    with pytest.raises(OutputExistsError):
        list(tracking)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("opens", "sentence"), [(False, "cannot be opened"), (True, "stopped sending")])
def test_a_device_gives_rgb_and_is_released_when_it_fails(monkeypatch, opens, sentence):
    frames, released, seen = [(False, None), (True, picture(0)[..., ::-1].copy())], [], []

    class Capture:
        def __init__(self, number):
            self.isOpened, self.read, self.release = lambda: opens, frames.pop, lambda: released.append(number)

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    with pytest.raises(FileError, match=f"Camera 2 .*{sentence}"):
        seen.extend(read_camera(2))
    assert (released, [np.array_equal(image, picture(0)) for image in seen]) == ([2], [True] * opens)
