"""The commands beside the work that they cannot avoid.

python benchmarks/commands.py track            a generated 1080p clip, beside decoding it
python benchmarks/commands.py segment FOLDER   up to 300 of its images, beside their library calls

The commands run in this process once the kernels are loaded, so the times leave out start-up.
"""

import argparse
import contextlib
import io
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import av
import cv2
import numpy as np

import segtrack
from segtrack.batch.inputs import images_in
from segtrack.commands import app

WIDTH, HEIGHT, SIDE = 1920, 1080, 160
MOST_IMAGES = 300


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*words: object) -> float:
    with tempfile.TemporaryDirectory() as out, contextlib.redirect_stdout(io.StringIO()):
        start = time.perf_counter()
        if app([*map(str, words), "-o", out], standalone_mode=False):
            raise SystemExit("The command failed.")
        return time.perf_counter() - start


def corner(number: int, frame: int) -> tuple[int, int]:
    return round(880 + 700 * np.sin(frame / 70 + 1.3 * number)), round(40 + 205 * number + 20 * np.sin(frame / 15))


def write_clip(path: Path, count: int) -> None:
    """Five patterned discs that cross a textured ground, in H.264 at 8 Mbit/s."""
    random = np.random.default_rng(0)
    ground = cv2.resize(random.integers(70, 150, (135, 240, 3), np.uint8), (WIDTH, HEIGHT))
    ground += random.integers(12, size=(HEIGHT, WIDTH, 1), dtype=np.uint8)
    colors = np.uint8([(190, 20, 20), (20, 190, 20), (20, 20, 190), (190, 190, 20), (190, 20, 190)])
    discs = [color + cv2.resize(random.integers(60, size=(9, 9, 3), dtype=np.uint8), (SIDE, SIDE)) for color in colors]
    inside = np.hypot(*np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2)[..., None] < SIDE / 2
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, {"preset": "veryfast", "b": "8M"}, width=WIDTH, height=HEIGHT)
        for frame in range(count):
            picture = ground.copy()
            for number, disc in enumerate(discs):
                x, y = corner(number, frame)
                np.copyto(picture[y : y + SIDE, x : x + SIDE], disc, where=inside)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())


def track(clip: Path, count: int) -> None:
    if not clip.exists():
        write_clip(clip, count)
    boxes = [(*corner(number, 0), SIDE, SIDE) for number in range(5)]
    options = [f"--box={','.join(map(str, box))}" for box in boxes]
    command("track", clip, options[0], "--range", "-5", "-f", "coco", "--no-pictures")

    def decode() -> None:
        with segtrack.open_video(clip) as video:
            for _ in video:
                pass

    decoding = min(seconds(decode), seconds(decode))

    def show(title: str, took: float) -> None:
        print(f"{title:44}{took:6.2f} s{took / decoding:6.2f} times decoding", flush=True)

    show("decoding alone", decoding)
    for objects in 1, 5:
        words = "track", clip, *options[:objects], "--no-pictures"
        show(f"{objects} tracked, boxes to MOT", command(*words, "--no-masks", "-f", "mot"))
        show(f"{objects} tracked, masks to DAVIS", command(*words, "-f", "davis"))

    project = segtrack.Project(clip)
    project.add_object(box=boxes[0])
    show("stage: decoding and tracking 1 with masks", seconds(lambda: segtrack.track(project)))
    with tempfile.TemporaryDirectory() as out:
        show(
            "stage: writing its masks to DAVIS", seconds(lambda: segtrack.export(project, "davis", out, pictures=False))
        )
    show("--detect, masks to DAVIS", command("track", clip, "--detect", "--no-pictures"))


def segment(folder: Path, count: int) -> None:
    paths = images_in(folder)[:count]
    command("segment", paths[0])
    library = 0.0
    for path in paths:
        image = segtrack.read_image(path)
        library += seconds(lambda image=image: segtrack.segment(image).labels)
    took = command("segment", *paths)
    print(f"{len(paths)} images: segment() alone {library:.1f} s, the command {took:.1f} s, {took / library:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["track", "segment"])
    parser.add_argument("path", type=Path, nargs="?", help="the folder of images, or where to keep the generated clip")
    parser.add_argument("--count", type=int, default=MOST_IMAGES, help="how many images, or frames to generate")
    arguments = parser.parse_args()
    if arguments.command == "track":
        with tempfile.TemporaryDirectory() as scratch:
            track(arguments.path or Path(scratch, "clip.mp4"), arguments.count)
    elif arguments.path:
        segment(arguments.path, arguments.count)
    else:
        parser.error("segment needs a folder of images")


if __name__ == "__main__":
    main()
