"""Motion detection beside OpenCV's MOG2."""

from functools import partial

import cv2
import numpy as np

from benchmarks.data_sets import Data, Picture
from benchmarks.scores import Mask, motion_scores
from benchmarks.tables import figure, print_table
from benchmarks.timing import timed
from segtrack import MotionDetector


def ours(frames: list[Picture]) -> list[Mask]:
    return [found.mask for found in map(MotionDetector().update, frames)]


def mog2(frames: list[Picture]) -> list[Mask]:
    """Without its shadows, and with the usual cleaning: a median and a closing."""
    subtractor, disc = cv2.createBackgroundSubtractorMOG2(), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    masks = ((subtractor.apply(frame) == 255).view(np.uint8) for frame in frames)
    return [cv2.morphologyEx(cv2.medianBlur(mask, 3), cv2.MORPH_CLOSE, disc) > 0 for mask in masks]


def motion(data: Data) -> None:
    rows = []
    for clip in data.motion_clips():
        for name, detect in ("segtrack", ours), ("MOG2", mog2):
            detect(clip.frames[:30])
            masks, seconds = timed(partial(detect, clip.frames))
            scores = zip(("Precision", "Recall", "F-measure"), motion_scores(np.array(masks), clip.truths), strict=True)
            rows.append({"Clip": clip.name, "Detector": name, **dict(scores)})
            rows[-1]["Frames per second"] = figure(len(masks) / seconds)
    print_table("CDnet, from the first frame on, with no look ahead.", rows)
