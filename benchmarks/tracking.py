"""Boxes, absences and masks, beside OpenCV's CSRT. Frames are decoded before timing."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from benchmarks.data_sets import Data, Picture
from benchmarks.scores import box_ious, mask_iou, success
from benchmarks.tables import figure, print_table
from benchmarks.timing import timed
from segtrack import Box, State, Tracker

type Follower = Callable[..., list[State]]
"""Takes frames and a box or a mask. Gives a state for each frame, the first included."""
CLEAR_LEAD = 0.05
"""A smaller difference in AUC on one clip counts as a draw."""
BEFORE, ABSENT, AFTER = slice(1, 21), slice(21, 41), slice(46, 56)
"""In `lost`: the frames before the absence, those without the object, and those in which it must be followed again."""
LOST_STARTS = 6
"""Spread evenly over each clip."""
FOUND_IOU = 0.3
PAINT_MARGIN = 0.2
CSRT_TIMED_FRAMES = 16
"""Where only its speed matters."""


def ours(frames: list[Picture], box: Any = None, **settings: Any) -> list[State]:
    tracker = Tracker(frames[0], box, **settings)
    return [State(None if box is None else Box(*box)), *map(tracker.update, frames[1:])]


def csrt(frames: list[Picture], box: Any) -> list[State]:
    tracker, frames = cv2.TrackerCSRT.create(), (cv2.cvtColor(frame, cv2.COLOR_RGB2BGR) for frame in frames)
    tracker.init(next(frames), [round(value) for value in box])
    return [State(Box(*box)), *(State(Box(*found) if seen else None) for seen, found in map(tracker.update, frames))]


def peers() -> dict[str, Follower]:
    if hasattr(cv2, "TrackerCSRT"):
        return {"CSRT": csrt}
    print("Not installed: CSRT, which is in OpenCV's contrib build.\n")
    return {}


def follow(follower: Follower, frames: list[Picture], **start: Any) -> tuple[list[State], float]:
    """The states, and the frames per second, which count the start as a frame."""
    follower(frames[:3], **start)
    states, seconds = timed(partial(follower, frames, **start))
    return states, len(frames) / seconds


def speeds(rates: dict[str, list[float]], name: str) -> dict[str, str]:
    """Medians over clips."""
    cells = {"Frames per second": figure(np.median(rates[name]))}
    if "CSRT" in rates:
        cells["Times CSRT's speed"] = figure(np.median(np.divide(rates[name], rates["CSRT"])))
    return cells


def boxes(data: Data) -> None:
    followers = {method: partial(ours, masks=False, method=method) for method in ("combined", "color")} | peers()
    rows, rates = [], defaultdict(list)
    for clip in data.box_clips():
        rows.append({"Clip": clip.name})
        for name, follower in followers.items():
            states, rate = follow(follower, clip.frames, box=clip.truths[0])
            rows[-1][name] = success([state.box for state in states], clip.truths)
            rates[name].append(rate)
    aucs = {name: np.array([row[name] for row in rows]) for name in followers}
    summary = ({"Boxes": name, "Success AUC": aucs[name].mean()} | speeds(rates, name) for name in followers)
    print_table(f"{len(rows)} clips.", summary)
    caption = "Success AUC by clip."
    if "CSRT" in aucs:
        leads = aucs["combined"] - aucs["CSRT"]
        rows = [rows[index] | {"Lead over CSRT": f"{leads[index]:+.2f}"} for index in np.argsort(leads)]
        caption += f" `combined` is ahead of CSRT on {sum(leads > 0)} and behind on {sum(leads < 0)};"
        caption += f" by over {CLEAR_LEAD}, on {sum(leads > CLEAR_LEAD)} and {sum(leads < -CLEAR_LEAD)}."
    print_table(caption, rows)


def lost(data: Data) -> None:
    follower, shares = partial(ours, masks=False), defaultdict(list)
    for clip in data.box_clips():
        for first in np.unique(np.linspace(0, max(len(clip.frames) - AFTER.stop, 0), LOST_STARTS, dtype=int)):
            start = "Later frames" if first else "First frame"
            frames, truths = clip.frames[first:][: AFTER.stop], clip.truths[first:][: AFTER.stop]
            if len(frames) < AFTER.stop or np.isnan(truths).any():
                continue
            frames[ABSENT] = map(without_object, frames[ABSENT], truths[ABSENT], strict=True)
            found = [state.box for state in follower(frames, truths[0])]
            is_lost = np.array([box is None for box in found])
            is_back = np.median(box_ious(found[AFTER], truths[AFTER])) > FOUND_IOU
            shares[start].append((is_lost[ABSENT].mean(), is_lost[BEFORE].mean(), is_back))
    headings = "Absent frames called lost", "Earlier frames called lost", "Runs found again"
    rows = (
        {"Start": start, "Runs": len(each)} | dict(zip(headings, map("{:.1%}".format, np.mean(each, 0)), strict=True))
        for start, each in shares.items()
    )
    print_table(f"The object is painted out of frames {ABSENT.start} to {ABSENT.stop - 1} after the start.", rows)


def without_object(frame: Picture, truth: np.ndarray) -> Picture:
    margin, hole = PAINT_MARGIN * truth[2:], np.zeros(frame.shape[:2], np.uint8)
    hole[Box(*truth[:2] - margin, *truth[2:] + 2 * margin).slices] = 1
    return cv2.inpaint(frame, hole, 3, cv2.INPAINT_TELEA)


def masks(data: Data) -> None:
    rivals, rows, rates = peers(), [], defaultdict(list)
    for clip in data.mask_clips():
        box = cv2.boundingRect(clip.truths[0].view(np.uint8))
        rows.append({"Clip": clip.name})
        for name, start in ("From a box", {"box": box}), ("From a mask", {"mask": clip.truths[0]}):
            states, rate = follow(ours, clip.frames, **start)
            # DAVIS judges neither the first frame nor the last.
            scores = [mask_iou(state.mask, truth) for state, truth in zip(states, clip.truths, strict=True)]
            rows[-1][name] = np.mean(scores[1:-1])
            rates[name].append(rate)
        for name, follower in rivals.items():
            rates[name].append(follow(follower, clip.frames[:CSRT_TIMED_FRAMES], box=box)[1])
    summary = [
        {"Masks": name, "J": np.mean([row[name] for row in rows])} | speeds(rates, name)
        for name in rows[0]
        if name != "Clip"
    ]
    summary += [{"Masks": f"{name}, boxes alone"} | speeds(rates, name) for name in rivals]
    print_table(f"{len(rows)} clips of DAVIS 2016. J is the mean IoU.", summary)
    print_table("J by clip.", rows)
