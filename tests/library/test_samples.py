from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from scipy import ndimage

from segtrack.samples import sample_paths

ROOT = Path(__file__).parents[2]
IMAGES = [ROOT / "images" / name for name in ("balloons.jpg", "cells.jpg", "fruit.jpg")]
VIDEOS = [ROOT / "videos" / name for name in ("aquarium.mp4", "basketball.mp4")]
AQUARIUM, BASKETBALL = VIDEOS
BT709 = 1


def pictures(path):
    if path in IMAGES:
        with Image.open(path) as image:
            return [np.array(image)]
    with av.open(path) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def true_masks(path):
    with Image.open(path.parent / "masks" / f"{path.stem}.png") as masks:
        assert masks.mode == "P"
        return np.array([np.array(frame) for frame in ImageSequence.Iterator(masks)])


def contrast_across_outlines(picture, ids):
    steps = np.abs(np.diff(picture.astype(int), axis=1)).sum(axis=2)
    return steps[ids[:, 1:] != ids[:, :-1]].mean()


def test_the_installed_samples_are_the_images_then_the_videos_with_their_masks():
    assert [path.name for path in sample_paths()] == [path.name for path in IMAGES + VIDEOS]
    for installed, original in zip(sample_paths(), IMAGES + VIDEOS, strict=True):
        assert installed.read_bytes() == original.read_bytes()
        assert (installed.parent / "masks" / f"{installed.stem}.png").is_file()


@pytest.mark.parametrize("path", IMAGES + VIDEOS, ids=lambda path: path.stem)
def test_true_masks_fit_their_pictures_to_the_pixel(path):
    frames, masks = pictures(path), true_masks(path)
    assert masks.shape == (len(frames), *frames[0].shape[:2])
    assert np.unique(masks[0]).tolist() == list(range(masks.max() + 1))
    for picture, ids in zip(frames[::11], masks[::11], strict=True):
        contrasts = [contrast_across_outlines(picture, np.roll(ids, shift, axis=1)) for shift in (-1, 0, 1)]
        assert np.argmax(contrasts) == 1


@pytest.mark.parametrize("path", VIDEOS, ids=lambda path: path.stem)
def test_clips_are_plain_h264_with_tagged_color(path):
    with av.open(path) as container:
        frame = next(container.decode(video=0))
        codec = container.streams.video[0].codec_context
        assert (codec.name, frame.format.name) == ("h264", "yuv420p")
        assert codec.color_primaries == codec.color_trc == frame.colorspace == BT709
        assert frame.color_range == av.video.reformatter.ColorRange.MPEG


def test_the_ball_more_than_doubles_in_width():
    widths = (true_masks(BASKETBALL) == 1).any(axis=1).sum(axis=1)
    assert widths[-1] > 2 * widths[0]


def test_one_fish_hides_once_and_comes_back():
    masks = true_masks(AQUARIUM)
    hidden = [~(masks == fish).any(axis=(1, 2)) for fish in (1, 2, 3)]
    assert [ndimage.label(frames)[1] for frames in hidden] == [1, 0, 0]
    assert not hidden[0][-1]
