"""Fit the two networks of the selection: python scripts/fit_selection.py BSDS_TRAIN_FOLDER OBJECTS_TSV

OBJECTS_TSV has the columns image and mask, with paths from its own folder: the objects of the Berkeley interactive
segmentation set (McGuinness and O'Connor, 2010) whose pictures are in the training split. BSDS segments that the
frame barely touches serve as further objects. Examples come from simulated users, who click where the network so far
is most wrong. Fit the merge cost first, since the selection rests on the tree.
"""

import csv
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.special import expit

from fitting.bsds import Example, read_examples, vary
from fitting.networks import fit_network, save_network
from segtrack.boxes import Box
from segtrack.selecting.border import describe_band
from segtrack.selecting.close_ups import close_up, surroundings
from segtrack.selecting.evidence import Judge, judge_patches
from segtrack.selecting.hints import Hints
from segtrack.selecting.patches import Patches
from segtrack.selecting.selector import PATCH_WEIGHTS, PIXEL_WEIGHTS, patches_of
from segtrack_core.network import Network, evaluate

PASSES = 0.1, 0.5, 1, 1  # The share of the pictures in each pass.
REPEATS = 3  # Of each outlined object in a pass, as there are few.
GOOD_ENOUGH = 0.93
PATCH_SAMPLING, PIXEL_SAMPLING = 120, 0.06

type Mask = NDArray[np.bool_]


@dataclass
class Lessons:
    inputs: list[NDArray[np.float16]] = field(default_factory=list)
    targets: list[NDArray[np.floating]] = field(default_factory=list)

    def add(
        self, features: NDArray[np.float32], targets: NDArray[Any], rates: Any, random: np.random.Generator
    ) -> None:
        rows = np.repeat(np.arange(len(features)), random.poisson(rates, len(features)))
        self.inputs.append(features[rows].astype(np.float16))
        self.targets.append(targets[rows])

    def fit(self, widths: tuple[int, int], noise: float) -> Network:
        return fit_network(np.concatenate(self.inputs), np.concatenate(self.targets), widths, epochs=2, noise=noise)


def read_objects(table: Path) -> Iterator[Example]:
    with table.open() as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            image, mask = (Image.open(table.parent / row[column]) for column in ("image", "mask"))
            yield np.array(image.convert("RGB")), (np.array(mask.convert("L"))[None] == 255).astype(np.uint8)


def objects_in(segments: NDArray[np.uint8], random: np.random.Generator) -> list[Mask]:
    """Whatever the large segments at the frame enclose, and one single segment."""
    areas = np.bincount(segments.ravel()) / segments.size
    rim = np.concatenate([segments[0], segments[-1], segments[:, 0], segments[:, -1]])
    backdrop = np.bincount(rim, minlength=len(areas)) / len(rim) > 0.2 * np.sqrt(areas)
    count, parts = cv2.connectedComponents((~backdrop[segments]).view(np.uint8), connectivity=4)
    things = [mask for mask in (parts == part for part in range(1, count)) if 0.005 < mask.mean() < 0.6]
    single = segments == random.choice(len(areas), p=np.sqrt(areas) / np.sqrt(areas).sum())
    return sorted(things, key=np.count_nonzero)[-2:] + [single] * bool(
        0.002 < single.mean() < 0.6 and random.random() < 0.5
    )


def next_click(hints: Hints, mask: Mask, truth: Mask, random: np.random.Generator) -> Hints:
    """Somewhere deep in the largest error."""
    errors = truth & ~mask, mask & ~truth
    depths = np.array([cv2.distanceTransform(np.pad(e, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1] for e in errors])
    side, y, x = np.unravel_index(
        random.choice(np.flatnonzero(depths >= random.uniform(0.6, 1.2) ** 0.5 * depths.max() / 1.1)), depths.shape
    )
    points = [hints.inside, hints.outside]
    points[side] = np.vstack([points[side], [x, y]])
    return Hints(points[0], points[1], hints.box)


@dataclass
class School:
    """Simulated users at work with the networks so far."""

    random: np.random.Generator
    patch_judge: Judge = lambda features: features[:, 0].copy()  # The random walk alone gets things going.
    pixel_judge: Judge | None = None
    patch_lessons: Lessons = field(default_factory=Lessons)
    pixel_lessons: Lessons = field(default_factory=Lessons)

    def practice(self, example: Example, outlined: bool) -> None:
        image, truths = vary(example, self.random)
        things = [truths[0] > 0] if outlined else objects_in(truths[self.random.integers(len(truths))], self.random)
        things = [thing for thing in things if thing.sum() > 100]
        if not things:
            return
        patches = patches_of(image)
        for truth in things:
            hints = self.work(
                patches, truth, Hints.checked(truth.shape, [], [], None), self.random.choice([3, 5, 9]), outlined
            )
            if truth is not things[0]:
                continue
            x, y, width, height = cv2.boundingRect(truth.view(np.uint8))
            slack = np.abs(self.random.normal(0, self.random.choice([0.003, 0.05]), (2, 2))) * (width, height)
            box = Box.between((x, y) - slack[0], np.add((x + width, y + height), slack[1])).clipped(truth.shape)
            assert box
            area = surroundings(box, truth.shape, self.random.uniform(0.2, 0.45))
            close = patches_of(close_up(image, area))
            seen = cv2.resize(truth[area.slices] * 1.0, close.labels.shape[::-1]) > 0.5
            boxed = Hints.checked(truth.shape, [], [], box).within(area, seen.shape)
            self.work(close, seen, boxed, self.random.choice([1, 1, 4]), outlined)
            self.work(close, seen, hints.within(area, seen.shape), self.random.choice([2, 8]), outlined)

    def work(self, patches: Patches, truth: Mask, hints: Hints, steps: int, outlined: bool) -> Hints:
        shares = np.bincount(patches.labels.ravel(), truth.ravel()) / np.bincount(patches.labels.ravel())
        stakes = PATCH_SAMPLING * np.minimum(patches.areas / truth.mean(), 0.02)

        def learning(features: NDArray[np.float32]) -> NDArray[np.float32]:
            odds = self.patch_judge(features)
            self.patch_lessons.add(features, shares, stakes * (0.1 + 3.6 * expit(odds) * expit(-odds)), self.random)
            return odds

        mask = np.zeros_like(truth)
        for step in range(steps):
            if step or not (hints.box or len(hints.inside)):
                hints = next_click(hints, mask, truth, self.random)
            odds = judge_patches(patches, hints, learning)
            mask = odds[patches.labels] > 0
            if outlined and overlap(mask, truth) > 0.6:  # Only the outlined objects are true to the pixel.
                band = describe_band(patches, hints, odds)
                rate = PIXEL_SAMPLING * (0.1 / truth.mean()) ** 0.5
                self.pixel_lessons.add(band.features, truth[band.area][band.open], rate, self.random)
                if self.pixel_judge:
                    mask[band.area][band.open] = self.pixel_judge(band.features) > 0
            if overlap(mask, truth) > GOOD_ENOUGH:
                break
        return hints

    def graduate(self) -> tuple[Network, Network]:
        networks = self.patch_lessons.fit((96, 32), noise=0.15), self.pixel_lessons.fit((32, 32), noise=0.03)
        self.patch_judge, self.pixel_judge = (partial(evaluate, network) for network in networks)
        return networks


def overlap(mask: Mask, truth: Mask) -> float:
    return np.count_nonzero(mask & truth) / np.count_nonzero(mask | truth)


def fit(pictures: list[Example], objects: list[Example]) -> None:
    school = School(np.random.default_rng(0))
    examples = [(example, False) for example in pictures] + [(example, True) for example in objects] * REPEATS
    for number, share in enumerate(PASSES):
        for example, outlined in examples:
            if school.random.random() < share:
                school.practice(example, outlined)
        networks = school.graduate()
        print(f"Pass {number + 1}: {sum(map(len, school.patch_lessons.targets)):,} examples", flush=True)
        for network, path in zip(networks, (PATCH_WEIGHTS, PIXEL_WEIGHTS), strict=True):
            save_network(network, path)
        if number == 0:
            school.patch_lessons = Lessons()


if __name__ == "__main__":
    fit(list(read_examples(Path(sys.argv[1]))), list(read_objects(Path(sys.argv[2]))))
