import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image

from media_files import cut, number_of, numbered
from segtrack.errors import FileError
from segtrack.media import open_video


def write_pages(path, count, **settings):
    first, *others = (Image.fromarray(numbered(number)) for number in range(count))
    first.save(path, save_all=True, append_images=others, **settings)
    return path


def test_a_folder_is_in_natural_order_without_other_files(tmp_path):
    for name, number in ("frame10.PNG", 10), ("frame2.png", 2), ("._frame2.png", 0):
        Image.fromarray(numbered(number)).save(tmp_path / name)
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "notes.txt").write_text("words")
    (tmp_path / "masks.png").mkdir()
    video = open_video(tmp_path)
    assert [number_of(frame) for frame in video] == [2, 10]
    assert video.sources == [tmp_path / "frame2.png", tmp_path / "frame10.PNG"]
    assert video.times.tolist() == [0, 0.04]
    assert not video.is_still


def test_a_folder_without_images(tmp_path):
    with pytest.raises(FileError, match="no images"):
        open_video(tmp_path)


def test_a_bad_frame_in_a_folder_is_named_and_spares_the_others(tmp_path):
    for number in range(3):
        Image.fromarray(np.full((8, 8), 1000 * number, np.uint16)).save(tmp_path / f"{number}.png")
    cut(tmp_path / "1.png", 0.5)
    video = open_video(tmp_path)
    with pytest.raises(FileError, match=r"1\.png"):
        list(video)
    assert video[2].min() == 255


def test_an_image_is_one_frame(tmp_path):
    video = open_video(write_pages(tmp_path / "a.gif", 1))
    assert (video.is_still, video.indexed, len(video), video.shape) == (True, True, 1, (48, 64))
    video[0][:] = video.raw(-1)[:] = 7
    assert [frame.max() for frame in video] == [0]


def test_the_second_picture_of_a_jpeg_is_no_frame(tmp_path):
    assert open_video(write_pages(tmp_path / "a.jpg", 2, format="MPO")).is_still


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "avif"])
def test_animations(tmp_path, suffix, monkeypatch):
    monkeypatch.setattr("segtrack.media.video.CACHE_BYTES", 0)
    video = open_video(write_pages(tmp_path / f"a.{suffix}", 5, duration=[30, 40, 100, 50, 20]))
    assert video.times.tolist() == [0, 0.03, 0.07, 0.17, 0.22]
    assert [number_of(video[index]) for index in (3, 1, 4, 0, 2, 2)] == [3, 1, 4, 0, 2, 2]
    assert [number_of(frame) for frame in video.frames(range(4, -1, -1))] == [4, 3, 2, 1, 0]
    assert video.warning is None


def test_the_poster_of_an_animated_png_is_no_frame(tmp_path):
    video = open_video(write_pages(tmp_path / "a.png", 4, default_image=True))
    assert [number_of(frame) for frame in video] == [1, 2, 3]


def test_the_primary_image_of_a_heic_comes_first(tmp_path):
    file = pillow_heif.HeifFile()
    for number in range(3):
        file.add_from_pillow(Image.fromarray(numbered(number, (64, 64))))
    file.save(tmp_path / "a.heic", primary_index=1)
    assert [number_of(frame) for frame in open_video(tmp_path / "a.heic")] == [1, 0, 2]


@pytest.mark.parametrize("suffix", ["gif", "png", "tif"])
@pytest.mark.parametrize("share", np.linspace(0.4, 0.9, 6))
def test_a_truncated_file_gives_the_frames_it_has(tmp_path, suffix, share):
    video = open_video(cut(write_pages(tmp_path / f"a.{suffix}", 21), share))
    assert 3 < len(video) < 21
    assert [number_of(frame) for frame in video] == list(range(len(video)))
    assert f"has {len(video)} readable frames" in video.warning


@pytest.mark.parametrize("one_block", [False, True])
def test_a_deep_stack_has_one_range(tmp_path, one_block):
    stack = np.full((5, 6, 7), 100, np.uint16)
    stack[:, 0, 0] = 100, 300, 1100, 500, 700
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, truncate=one_block, metadata={"axes": "TYX", "fps": 2})
    video = open_video(tmp_path / "a.tif")
    assert [frame[0, 0, 0] for frame in video] == [0, 51, 255, 102, 153]
    assert np.array_equal(video.raw(3), stack[3])
    assert video.times.tolist() == [0, 0.5, 1, 1.5, 2]


def test_a_thumbnail_is_no_frame(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(numbered(1, (8, 8)), subfiletype=1)
        file.write(numbered(2))
    video = open_video(tmp_path / "a.tif")
    assert video.is_still
    assert number_of(video[0]) == 2


def test_pages_of_other_sizes_are_fitted_and_reported(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(numbered(1))
        file.write(numbered(201, (48, 128)))
    video = open_video(tmp_path / "a.tif")
    assert len(video) == 2
    assert "differ in size" in video.warning
    assert np.array_equal(video[1], np.vstack([numbered(201, (24, 64)), numbered(0, (24, 64))]))
