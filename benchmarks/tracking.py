"""Accuracy and speed of tracking, beside OpenCV's CSRT: python benchmarks/tracking.py FOLDER [CLIP...]

FOLDER holds CLIP.mp4 and CLIP.txt, with one true box `x,y,w,h` per frame. Frames are decoded before timing.
CSRT is in opencv-contrib-python-headless; without that, only our figures are shown.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

import cv2
import numpy as np

from segtrack import Tracker, open_video

Frames = list[np.ndarray]
Boxes = list[tuple[float, ...] | None]


def ours(frames: Frames, box: np.ndarray, masks: bool = False, method: str = "combined") -> Boxes:
    tracker = Tracker(frames[0], box, masks=masks, method=method)
    return [tracker.update(frame).box for frame in frames[1:]]


def csrt(frames: Frames, box: np.ndarray) -> Boxes:
    tracker = cv2.TrackerCSRT.create()  # type: ignore[attr-defined, unused-ignore]
    tracker.init(frames[0], [round(value) for value in box])
    return [found if seen else None for seen, found in map(tracker.update, frames[1:])]


def success(found: Boxes, truths: np.ndarray) -> float:
    """The area under the success curve (Wu, Lim and Yang 2013). A lost object is judged by its last box."""
    boxes = np.array(list(accumulate(found, lambda last, box: box or last, initial=tuple(truths[0]))))[1:]
    truths = truths[1:]
    near = np.maximum(boxes[:, :2], truths[:, :2])
    far = np.minimum(boxes[:, :2] + boxes[:, 2:], truths[:, :2] + truths[:, 2:])
    shared = np.maximum(far - near, 0).prod(axis=1)
    overlaps = shared / (boxes[:, 2:].prod(axis=1) + truths[:, 2:].prod(axis=1) - shared)
    return float(np.mean(overlaps[:, None] > np.linspace(0, 1, 21)))


def measure(track: Callable[[Frames, np.ndarray], Boxes], frames: Frames, truths: np.ndarray) -> tuple[float, float]:
    """The AUC and the frame rate."""
    track(frames[:6], truths[0])  # Loads the kernels.
    start = time.perf_counter()
    found = track(frames, truths[0])
    seconds = time.perf_counter() - start
    return success(found, truths), len(found) / seconds


def show(title: str, names: list[str], figures: np.ndarray) -> None:
    columns = (f"{name} {auc:.3f} at {rate:5.0f} fps" for name, (auc, rate) in zip(names, figures, strict=True))
    print(f"{title:22}", *columns, sep="   ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("clips", nargs="*", help="names without .mp4; by default all")
    arguments = parser.parse_args()
    paths = [path for path in sorted(arguments.folder.glob("*.mp4")) if path.stem in (arguments.clips or [path.stem])]
    if not paths:
        parser.error(f"no such clips in {arguments.folder}")

    names = ["boxes", "with masks", "colour alone", "CSRT"][: 3 + hasattr(cv2, "TrackerCSRT")]
    rows = []
    for path in paths:
        with open_video(path) as video:
            frames = list(video)
        truths = np.loadtxt(path.with_suffix(".txt"), delimiter=",")
        trackers = ours, partial(ours, masks=True), partial(ours, method="color")
        row = [measure(track, frames, truths) for track in trackers]
        if "CSRT" in names:
            row.append(measure(csrt, [cv2.cvtColor(frame, cv2.COLOR_RGB2BGR) for frame in frames], truths))
        rows.append(row)
        show(path.stem, names, np.array(row))

    aucs, rates = np.transpose(rows, (2, 0, 1))
    show("mean AUC, median rate", names, np.column_stack([aucs.mean(axis=0), np.median(rates, axis=0)]))
    if "CSRT" in names:
        ratios = zip(names[:-1], np.median(rates[:, :-1] / rates[:, -1:], axis=0), strict=True)
        print("Median speed over CSRT's:", ", ".join(f"{name} {ratio:.1f} times" for name, ratio in ratios))


if __name__ == "__main__":
    main()
