"""How quickly images and videos are read: python benchmarks/reading.py [VIDEO...]

Without arguments it draws a 20 MP photo and a 1080p H.264 clip with 250 frames between keyframes.
"""

import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image

from segtrack.media import open_video, read_image, to_rgb8


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def rate(frames: Iterable[object], count: int) -> str:
    return f"{count / seconds(lambda: deque(frames, 0)):.0f} fps"


def texture(width: int, height: int) -> np.ndarray:
    coarse = np.random.default_rng(0).integers(0, 256, (height // 12, width // 12, 3), np.uint8)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def draw_clip(path: Path) -> Path:
    scene = texture(2520, 1080)
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", 30, {"preset": "superfast", "g": "250"}, width=1920, height=1080)
        for left in range(0, 600, 2):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(scene[:, left : left + 1920].copy(), "rgb24")))
        file.mux(stream.encode())
    return path


def time_photo(path: Path) -> None:
    photo = texture(5472, 3648)
    Image.fromarray(photo).save(path, quality=90)
    deep = photo * np.uint16(257)
    print(f"20 MP JPEG: {seconds(lambda: read_image(path)) * 1000:.0f} ms")
    print(f"  Pillow alone: {seconds(lambda: np.array(Image.open(path))) * 1000:.0f} ms")
    print(f"  to_rgb8 of 8 bits: {seconds(lambda: [to_rgb8(photo) for _ in range(1000)]) * 1000:.1f} µs")
    print(f"  to_rgb8 of 16 bits: {seconds(lambda: to_rgb8(deep)) * 1000:.0f} ms")


def time_clip(path: Path) -> None:
    start = time.perf_counter()
    with open_video(path) as video, av.open(path) as plain:
        video[0]
        shown = time.perf_counter()
        count = len(video)
        print(f"{path.name}: first frame at {(shown - start) * 1000:.0f} ms", end=", ")
        print(f"{count} frames indexed at {(time.perf_counter() - start) * 1000:.0f} ms")
        plain.streams.video[0].thread_type = "AUTO"
        print("  PyAV alone:", rate((frame.to_ndarray(format="rgb24") for frame in plain.decode(video=0)), count))
        for name, indices in ("forward", range(count)), ("backward", range(count - 1, -1, -1)):
            print(f"  frames {name}:", rate(video.frames(indices), count))
            print(f"  stepping {name}:", rate(map(video.__getitem__, indices), count))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if not sys.argv[1:]:
            time_photo(Path(folder, "photo.jpg"))
        for clip in [Path(name) for name in sys.argv[1:]] or [draw_clip(Path(folder, "drawn.mp4"))]:
            time_clip(clip)
