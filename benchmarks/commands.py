"""The commands and the window, as a user starts them, beside the work that they cannot avoid."""

import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import segtrack
from benchmarks.data_sets import Data
from benchmarks.drawn import Discs
from benchmarks.tables import Row, duration, figure, print_table
from benchmarks.timing import race, timed
from segtrack.commands import app
from segtrack.samples import sample_paths


def command(*words: object) -> float:
    """The seconds that a command takes in this process, and so without start-up."""
    with tempfile.TemporaryDirectory() as out, contextlib.redirect_stdout(io.StringIO()):
        failed, seconds = timed(partial(app, [*map(str, words), "-o", out], standalone_mode=False))
    if failed:
        raise SystemExit(f"segtrack {words[0]} failed.")
    return seconds


def launch(words: list[object], **environment: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = [sys.executable, "-c", "from segtrack.commands import main; main()", *map(str, words)]
        subprocess.run(program, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)


def start_up(data: Data) -> None:
    runs = {"`segtrack --help`": ["--help"]}
    runs |= {
        f"`segtrack {name}` on a sample": [name, sample_paths()[0], "-o", "out"] for name in ("quantize", "segment")
    }
    times = {name: race(launch, [words] * data.size(3, 1))[1] for name, words in runs.items()}
    if not data.quick:
        first = partial(launch, list(runs.values())[-1], NUMBA_CACHE_DIR=str(data.scratch / "empty-cache"))
        times["The same, the first time ever"] = timed(first)[1]
    print_table("From start to exit.", ({"Command": name, "Time": duration(took)} for name, took in times.items()))


def batch(data: Data) -> None:
    paths, pictures = data.bsds_paths(), data.bsds()
    command("segment", paths[0])
    _, library = timed(lambda: [segtrack.segment(picture).n_regions for picture in pictures])
    took = command("segment", *paths)
    row = {
        "The command": duration(took),
        "Its library calls alone": duration(library),
        "Ratio": f"{took / library:.2f}",
    }
    print_table(f"`segtrack segment` on {len(paths)} BSDS pictures, without start-up.", [row])


def full_hd_clip(data: Data) -> Discs:
    return Discs(1920, 1080, data.size(300, 12))


def video(data: Data) -> None:
    for clip, runs in (
        (full_hd_clip(data), [("boxes", 1), ("boxes", 5), ("boxes", 10), ("masks", 1), ("detection", 10)]),
        (Discs(3840, 2160, data.size(60, 6)), [("boxes", 1), ("boxes", 10), ("masks", 1), ("masks", 10)]),
    ):
        caption = f"`segtrack track` on {clip.frames} drawn frames of {clip.width}x{clip.height}, without start-up."
        print_table(caption, video_rows(clip, clip.path(data.scratch), runs))


def video_rows(clip: Discs, path: Path, runs: list[tuple[str, int]]) -> Iterator[Row]:
    def decode(path: Path) -> None:
        with segtrack.open_video(path) as frames:
            deque(frames, 0)

    _, decoding = race(decode, [path] * 2)
    yield {"Run": "Decoding alone", "Objects": "", "Frames per second": figure(clip.frames / decoding)}
    for kind, count in runs:
        boxes = [f"--box={','.join(map(str, clip.box(number)))}" for number in range(count)]
        title, options = {
            "boxes": ("Boxes to MOT", [*boxes, "--no-masks", "-f", "mot"]),
            "masks": ("Masks to DAVIS", [*boxes, "-f", "davis"]),
            "detection": ("`--detect` to DAVIS", ["--detect", "-f", "davis"]),
        }[kind]
        run = partial(command, "track", path, "--no-pictures", *options)
        if count == 1:
            run("--range", "-5")  # Loads the kernels.
        seconds = run()
        rate, ratio = figure(clip.frames / seconds), f"{seconds / decoding:.2f}"
        yield {"Run": title, "Objects": count, "Frames per second": rate, "Times decoding": ratio}


def window(data: Data) -> None:
    """Runs the main cases of window.py, and turns its report into one table."""
    cases = data.size(["start", "small", "photo", "clip"], ["start", "small"])
    program = [sys.executable, Path(__file__).with_name("window.py"), *(f"--case={case}" for case in cases)]
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
    report = subprocess.run(program, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    actions, notes, case = defaultdict(dict), [], ""
    for line in report.splitlines()[1:]:
        if not line.startswith(" "):
            case = line
        elif found := re.match(r"  (\S.*?) {2,}(\d[\d ]*)", line):
            actions[found[1]][case] = ", ".join(found[2].split())
        else:
            notes.append(f"In {case}: {line.strip()}.")
    caption = ["Milliseconds until the result shows, and the longest hold of the UI thread.", *notes]
    print_table(" ".join(caption), ({"Action": action} | cells for action, cells in actions.items()))
