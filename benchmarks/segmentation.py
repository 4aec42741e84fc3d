"""The filter beside OpenCV's, regions beside Felzenszwalb and Huttenlocher's, and selection beside GrabCut."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np
from skimage.segmentation import felzenszwalb

import segtrack
from benchmarks.data_sets import Data, MissingData, Picture
from benchmarks.scores import Mask, mask_iou, mode_color, region_scores
from benchmarks.tables import Row, duration, figure, print_table
from benchmarks.timing import race, timed

RADIUS, COLOR_RADIUS = 7, 16
FILTERED_PICTURES, CHECKED_PIXELS = 20, 150
DETAILS = np.linspace(0.3, 0.7, 9)
"""The best single detail is sought among these."""
SCALES = 500, 300
"""Likewise for Felzenszwalb's method: these did best on training pictures. The first is timed."""
REGION_SCORES = "Covering", "Rand index", "Variation of information"
GOOD_IOU, MOST_CLICKS = 0.9, 20
GRABCUT_ROUNDS = 3

by_felzenszwalb = partial(felzenszwalb, scale=SCALES[0], sigma=0.8, min_size=1000)


def picture_sets(data: Data) -> dict[str, list[Picture]]:
    sets = {}
    for name, read in ("BSDS", data.bsds), ("Photos", data.photos):
        try:
            sets[name] = read()
        except MissingData as missing:
            print(f"Skipped: {missing}\n")
    return sets


def filtering(data: Data) -> None:
    filters = {
        "segtrack": partial(
            segtrack.mean_shift_filter, spatial_radius=RADIUS, color_radius=COLOR_RADIUS, color_space="rgb"
        ),
        "OpenCV": partial(cv2.pyrMeanShiftFiltering, sp=RADIUS, sr=COLOR_RADIUS),
    }
    for title, pictures in picture_sets(data).items():
        pictures, random = pictures[:FILTERED_PICTURES], np.random.default_rng(0)
        pixels = [
            (number, y, x)
            for number, picture in enumerate(pictures)
            for y, x in random.integers(picture.shape[:2], size=(CHECKED_PIXELS, 2))
        ]
        modes = np.array([mode_color(pictures[number], y, x, RADIUS, COLOR_RADIUS) for number, y, x in pixels])
        rows = []
        for name, function in filters.items():
            results, seconds = race(function, pictures)
            error = np.abs([results[number][y, x] for number, y, x in pixels] - modes).mean()
            rows.append({"Filter": name, "Time": duration(seconds), "Error, in levels": f"{error:.2f}"})
        print_table(f"{title}, {len(pictures)} pictures; radii {RADIUS} and {COLOR_RADIUS} in RGB.", rows)


def regions(data: Data) -> None:
    for title, pictures in picture_sets(data).items():
        ours, our_seconds = race(lambda picture: segtrack.segment(picture).labels, pictures)
        theirs, their_seconds = race(by_felzenszwalb, pictures)
        times = {"segtrack": duration(our_seconds), "Felzenszwalb": duration(their_seconds)}
        print_table(f"{title}, {len(pictures)} pictures.", [times | {"Ratio": figure(their_seconds / our_seconds)}])
        if title == "BSDS":
            print_table("Against the segmentations that people drew.", region_rows(data, pictures, ours, theirs))


def region_rows(data: Data, pictures: list[Picture], ours: list[Picture], theirs: list[Picture]) -> Iterator[Row]:
    scores = []
    for picture, drawings, default, peer in zip(pictures, data.drawings(), ours, theirs, strict=True):
        cuts = map(segtrack.segment(picture).cut, DETAILS)
        peers = (by_felzenszwalb(picture, scale=scale) for scale in SCALES[1:])
        scores.append([region_scores(labels, drawings) for labels in (default, *cuts, peer, *peers)])
    # As in BSDS500's own tables: covering is pooled over all drawings, and the others are means over pictures.
    means = np.mean([np.mean(each, axis=1) for each in scores], axis=0)
    means[:, 0] = np.concatenate(scores, axis=1)[..., 0].mean(1)
    for name, settings in (
        ("segtrack, default detail", means[:1]),
        ("segtrack, best single detail for each score", means[: -len(SCALES)]),
        ("Felzenszwalb, best single scale for each score", means[-len(SCALES) :]),
    ):
        best = *settings[:, :2].max(0), settings[:, 2].min()
        yield {"Regions": name} | dict(zip(REGION_SCORES, best, strict=True))


def selection(data: Data) -> None:
    objects = data.objects()
    boxed = [(picture, cv2.boundingRect(truth.view(np.uint8))) for picture, truth in objects]
    rows = []
    for name, select in ("segtrack", select_in_box), ("GrabCut", grabcut):
        masks, seconds = race(lambda case, select=select: select(*case), boxed)
        overlap = np.mean([mask_iou(mask, truth) for mask, (_, truth) in zip(masks, objects, strict=True)])
        rows.append({"Selection": name, "IoU from a tight box": overlap, "Time, from the picture": duration(seconds)})
    clicks = [click_through(segtrack.segment(picture), truth) for picture, truth in objects]
    rows[0][f"Clicks to {GOOD_IOU:.0%} IoU"] = f"{np.mean(list(map(len, clicks))):.2f}"
    rows[0]["Time for a click"] = duration(np.median(np.concatenate(clicks)))
    print_table(f"{len(objects)} objects of the Berkeley interactive set.", rows)


def select_in_box(picture: Picture, box: tuple[int, ...]) -> Mask:
    return segtrack.segment(picture).select(box=box)


def grabcut(picture: Picture, box: tuple[int, ...]) -> Mask:
    marks, _, _ = cv2.grabCut(picture, None, box, None, None, GRABCUT_ROUNDS, cv2.GC_INIT_WITH_RECT)
    return np.isin(marks, (cv2.GC_FGD, cv2.GC_PR_FGD))


def click_through(result: segtrack.Segmentation, truth: Mask) -> list[float]:
    """Click the middle of the worst error until the mask is good. Returns the seconds of each click."""
    mask, clicks, times = np.zeros_like(truth), ([], []), []
    while mask_iou(mask, truth) < GOOD_IOU and len(times) < MOST_CLICKS:
        errors = (np.pad(error, 1).view(np.uint8) for error in (truth & ~mask, mask & ~truth))
        depths = np.array([cv2.distanceTransform(error, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for error in errors])
        side, y, x = np.unravel_index(depths.argmax(), depths.shape)
        clicks[side].append((x - 1, y - 1))
        mask, seconds = timed(partial(result.select, *clicks))
        times.append(seconds)
    return times
