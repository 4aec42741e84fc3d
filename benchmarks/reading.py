"""How quickly images and videos are read, beside the libraries underneath."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from PIL import Image

from benchmarks.commands import full_hd_clip
from benchmarks.data_sets import Data
from benchmarks.drawn import texture
from benchmarks.tables import duration, figure, print_table
from benchmarks.timing import race, timed
from segtrack import open_video, read_image, to_rgb8


def reading(data: Data) -> None:
    times = time_photo(data.scratch / "photo.jpg", *data.size((5472, 3648), (1920, 1080)))
    times |= time_clip(full_hd_clip(data).path(data.scratch))
    print_table(
        "A drawn JPEG, and a drawn clip in H.264.", ({"Job": job, "Result": cell} for job, cell in times.items())
    )


def time_photo(path: Path, width: int, height: int) -> dict[str, str]:
    photo = texture(width, height, 12)
    Image.fromarray(photo).save(path, quality=90)
    jobs = {
        f"Reading {width * height / 1e6:.0f} MP": (read_image, path),
        "The same with Pillow alone": (lambda path: np.array(Image.open(path)), path),
        "`to_rgb8` from 16 bits": (to_rgb8, photo * np.uint16(257)),
    }
    return {name: duration(race(function, [item] * 3)[1]) for name, (function, item) in jobs.items()}


def time_clip(path: Path) -> dict[str, str]:
    video, opening = timed(lambda: open_video(path))
    with video, av.open(path) as plain:
        shown = opening + timed(lambda: video[0])[1]
        count, indexing = timed(lambda: len(video))

        def rate(frames: Iterable[object]) -> str:
            return f"{figure(count / timed(lambda: deque(frames, 0))[1])} fps"

        plain.streams.video[0].codec_context.thread_type = "AUTO"
        times = {"The first frame of 1080p": duration(shown), f"Counting {count} frames": duration(shown + indexing)}
        times["Decoding with PyAV alone"] = rate(frame.to_ndarray(format="rgb24") for frame in plain.decode(video=0))
        for name, indices in ("forward", range(count)), ("backward", range(count)[::-1]):
            times[f"`video.frames`, {name}"] = rate(video.frames(indices))
            times[f"`video[i]`, {name}"] = rate(map(video.__getitem__, indices))
    return times
