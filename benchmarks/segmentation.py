"""Filtering, regions and selection: python benchmarks/segmentation.py BSDS_FOLDER [OBJECTS_TSV]

BSDS_FOLDER holds NAME.jpg beside NAME.mat, from the validation or test split of BSDS500 (Berkeley Computer Vision
Group). OBJECTS_TSV has the columns image and mask, with paths from its own folder, for the Berkeley interactive
segmentation set of McGuinness and O'Connor.
"""

import csv
import sys
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat
from skimage.metrics import contingency_table, variation_of_information
from skimage.segmentation import felzenszwalb
from sklearn.metrics import rand_score

import segtrack
from timing import race

Labels = NDArray[np.integer]
MOST_CLICKS = 20


def region_scores(labels: Labels, truth: Labels) -> tuple[float, float, float]:
    shared = contingency_table(truth, labels).toarray()
    drawn, found = shared.sum(1, keepdims=True), shared.sum(0)
    covering = (drawn * shared / np.maximum(drawn + found - shared, 1)).max(1).sum() / truth.size
    return covering, rand_score(truth.ravel(), labels.ravel()), variation_of_information(truth, labels).sum()


def report_regions(folder: Path) -> None:
    paths = sorted(folder.glob("*.jpg"))
    images = [segtrack.read_image(path) for path in paths]
    truths = [[d[0, 0]["Segmentation"] for d in loadmat(path.with_suffix(".mat"))["groundTruth"][0]] for path in paths]
    filters = {
        "segtrack": partial(segtrack.mean_shift_filter, color_radius=16, color_space="rgb"),
        "OpenCV": partial(cv2.pyrMeanShiftFiltering, sp=7, sr=16),
    }
    for name, function in filters.items():
        print(f"Filter, {name}: {race(function, images[:20])[1]:.1f} ms")
    segmenters = {
        "segtrack": lambda image: segtrack.segment(image).labels,
        "Felzenszwalb": partial(felzenszwalb, scale=500, sigma=0.8, min_size=1000),
    }
    for name, function in segmenters.items():
        results, milliseconds = race(function, images)
        scores = [
            region_scores(labels, truth) for labels, drawn in zip(results, truths, strict=True) for truth in drawn
        ]
        text = "covering {:.3f}, Rand index {:.3f}, variation of information {:.3f}".format(*np.mean(scores, 0))
        print(f"Regions, {name}: {milliseconds:.1f} ms, {text}")


def click_through(result: segtrack.Segmentation, truth: NDArray[np.bool_]) -> tuple[int, float]:
    """Click the middle of the worst error until the IoU is 0.9. Returns the clicks, and the median seconds of one."""
    mask, clicks, times = np.zeros_like(truth), ([], []), []
    while overlap(mask, truth) < 0.9 and len(times) < MOST_CLICKS:
        errors = (np.pad(error, 1).view(np.uint8) for error in (truth & ~mask, mask & ~truth))
        depths = np.array([cv2.distanceTransform(error, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for error in errors])
        side, y, x = np.unravel_index(depths.argmax(), depths.shape)
        clicks[side].append((x - 1, y - 1))
        start = time.perf_counter()
        mask = result.select(*clicks)
        times.append(time.perf_counter() - start)
    return len(times), float(np.median(times))


def overlap(mask: NDArray[np.bool_], truth: NDArray[np.bool_]) -> float:
    return np.count_nonzero(mask & truth) / np.count_nonzero(mask | truth)


def report_selection(table: Path) -> None:
    rows = []
    for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t"):
        image, marks = (segtrack.to_rgb8(segtrack.read_image(table.parent / row[name])) for name in ("image", "mask"))
        result, truth = segtrack.segment(image), marks[..., 0] == 255
        boxed = result.select(box=cv2.boundingRect(truth.view(np.uint8)))
        rows.append((*click_through(result, truth), overlap(boxed, truth)))
    counts, seconds, boxes = np.transpose(rows)
    print(f"Clicks to 90% IoU: {counts.mean():.2f}, at {1000 * np.median(seconds):.0f} ms each")
    print(f"IoU from a box: {boxes.mean():.3f}")


if __name__ == "__main__":
    report_regions(Path(sys.argv[1]))
    for objects in sys.argv[2:]:
        report_selection(Path(objects))
