import gc
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from media_files import number_of, numbered, write_numbered
from segtrack.errors import Cancelled
from segtrack.media import clips, open_video
from segtrack.media.frame_cache import FrameCache
from segtrack.media.sequences import PagePicture


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_numbered(tmp_path_factory.mktemp("Größe 图") / "é.mp4", 90)


def test_indices(clip):
    video = open_video(clip)
    assert [number_of(video[index]) for index in (-1, -90, np.int64(5))] == [89, 0, 5]
    for index in 90, -91:
        with pytest.raises(IndexError, match="frames 0 to 89"):
            video[index]
    for indices in range(80, 91), range(3, -2, -1):
        with pytest.raises(IndexError):
            video.frames(indices)
    assert list(video.frames(range(90, 90))) == []
    assert video.sources == [clip]


def test_the_first_frame_does_not_wait_for_the_index(clip, monkeypatch):
    go, build = threading.Event(), clips.build_index
    monkeypatch.setattr(clips, "build_index", lambda *given: go.wait(10) and build(*given))
    video = open_video(clip)
    assert video
    assert (video.shape, video.is_still, number_of(video[0]), video.indexed) == ((48, 64), False, 0, False)
    go.set()
    assert (len(video), video.indexed) == (90, True)


def test_callers_cannot_spoil_frames_for_each_other(clip):
    video = open_video(clip)
    for index in 0, 5:
        video[index][:] = video.raw(index)[:] = next(video.frames(range(index, 9)))[:] = 255
        assert number_of(video[index]) == index


def test_many_threads(clip, monkeypatch):
    monkeypatch.setattr("segtrack.media.video.CACHE_BYTES", 50_000)
    video, indices = open_video(clip), np.random.default_rng(0).integers(90, size=200).tolist()
    with ThreadPoolExecutor(6) as pool:
        runs = [pool.submit(list, video.frames(order)) for order in (range(90), range(89, -1, -1))]
        assert [number_of(frame) for frame in pool.map(video.__getitem__, indices)] == indices
    assert [number_of(frame) for frame in runs[0].result()] == list(range(90))
    assert np.array_equal(runs[0].result(), runs[1].result()[::-1])


def test_stepping_back_decodes_once_for_each_cacheful():
    asked = []

    class FromTheStart:
        def decode_to(self, index):
            asked.append(index)
            return ((passed, PagePicture(numbered(passed))) for passed in range(index + 1))

    cache = FrameCache(FromTheStart(), 10 * numbered(0).nbytes)
    for index in range(29, -1, -1):
        assert number_of(cache.get(index, lambda: None).raw()) == index
    assert asked == [29, 19, 9]


def test_an_abandoned_run_and_a_closed_video_leave_no_thread(clip):
    gc.collect()
    before = set(threading.enumerate())
    with open_video(clip) as video:
        kept, dropped = video.frames(range(90)), video.frames(range(90))
        next(kept)
        others = set(threading.enumerate())
        next(dropped)
        (thread,) = set(threading.enumerate()) - others
        del dropped
        thread.join(10)
        assert not thread.is_alive()
    assert not set(threading.enumerate()) - before
    for read in lambda: list(kept), lambda: video[0], lambda: video[1]:
        with pytest.raises(Cancelled, match="closed"):
            read()


def test_a_program_ends_cleanly_with_videos_open(clip):
    script = (
        "import sys; from segtrack.media import open_video; "
        "run = open_video(sys.argv[1]).frames(range(1, 90)); next(run); other = open_video(sys.argv[1])"
    )
    ended = subprocess.run([sys.executable, "-c", script, clip], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")
