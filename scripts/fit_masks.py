"""Fit the network of the tracked masks: python scripts/fit_masks.py BSDS_TRAIN_FOLDER OBJECTS_TSV

The data is that of fit_selection.py, and PyTorch must be installed. The tracker follows objects through clips that are
made up from those photos, with the network so far, which so learns to mend its own mistakes (Ross et al., 2011).
"""

import sys
from collections import deque
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import Conv2d, functional

from fit_selection import objects_in, read_objects
from fitting.bsds import read_examples
from fitting.clips import Clip
from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.tracking.combined_follower import CombinedFollower
from segtrack.tracking.mask_cues import GUESS_SCALE
from segtrack.tracking.mask_network import LEVELS, WEIGHTS, Weights, mask_odds
from segtrack.tracking.mask_patches import Patch, Plane
from segtrack.tracking.outlines import Outliner
from segtrack_core.lanes import LANES

CUES = 17
CLIPS, FIRST_CLIPS = 850, 40
STEPS_PER_CLIP, BATCH = 13, 4
RATE = 4e-3
KEPT_LESSONS = 7000
LEVELS_PER_UNIT = 40  # Lessons are kept in bytes.

type Lesson = tuple[NDArray[np.int8], NDArray[np.uint8]]
"""The cues of a patch, and its true mask."""


class Network(torch.nn.ModuleDict):
    """`mask_network.mask_odds`, with gradients."""

    def __init__(self) -> None:
        super().__init__({"first": Conv2d(CUES, LANES, 1), "last": Conv2d(LANES, 1, 1)})
        for level in range(LEVELS):
            self[f"down{level}"] = Conv2d(LANES, LANES, 2, 2)
            self[f"across{level}"] = Conv2d(LANES, LANES, 3, padding=1)
            self[f"up{level}"] = Conv2d(LANES, LANES, 3, padding=1) if level else Conv2d(LANES, LANES, 1)
        for name, layer in self.items():
            torch.nn.init.normal_(layer.weight, 0, 0 if name == "last" else 1.2 * layer.weight[0].numel() ** -0.5)
            torch.nn.init.zeros_(layer.bias)

    def forward(self, cues: torch.Tensor) -> torch.Tensor:
        levels = [self["first"](cues).relu_()]
        for level in range(LEVELS):
            levels.append(self[f"across{level}"](self[f"down{level}"](levels[-1]).relu_()).relu_())
        values = levels.pop()
        for level, finer in reversed(list(enumerate(levels))):
            values = self[f"up{level}"](
                finer + functional.interpolate(values, finer.shape[2:], mode="bilinear")
            ).relu_()
        return GUESS_SCALE * cues[:, :1] + self["last"](values)

    def weights(self) -> Weights:
        found = {name: layer.weight.detach().permute(2, 3, 1, 0) for name, layer in self.items()}
        found |= {f"{name}_bias": layer.bias.detach() for name, layer in self.items()}
        return {name: values.numpy().copy(order="C") for name, values in found.items()}


def practice(clip: Clip, weights: Weights, random: np.random.Generator) -> list[Lesson]:
    """Track the clip's object until it is lost for good, and keep every other frame."""
    lessons = []

    class Pupil(Outliner):
        def judge(self, patch: Patch, cues: NDArray[np.float32]) -> Plane:
            if random.random() < 0.5:
                stored = np.clip(np.rint(cues * LEVELS_PER_UNIT), -127, 127).astype(np.int8)
                lessons.append((stored, patch.sample(truth * np.uint8(255))))
            return mask_odds(weights, cues)

    frames = iter(clip)
    frame, truth = next(frames)
    if not (mask := PackedMask.pack(truth)) or mask.area < 20:
        return []
    box = Box(*map(float, mask.box))
    follower, pupil, misses = (
        CombinedFollower(frame, box),
        Pupil(frame, box, mask if random.random() < 0.7 else None),
        0,
    )
    for frame, truth in frames:
        box, confidence = follower.update(frame)
        mask = pupil.update(frame, box if box and box.clipped(frame.shape) else None, confidence)
        misses = 0 if mask and truth[mask.box.slices][mask.crop()].mean() > 0.1 else misses + 1
        if misses > 4:
            break
    return lessons


def loss(network: Network, lesson: Lesson, random: np.random.Generator) -> torch.Tensor:
    """Cross-entropy for each unit of the object's area, and the lack of overlap."""
    turns, step = random.integers(4), random.choice([1, -1])
    cues, truth = (torch.from_numpy(np.rot90(np.atleast_3d(each), turns)[::step].copy()) for each in lesson)
    cues, truth = cues[None].permute(0, 3, 1, 2) / LEVELS_PER_UNIT, truth[None].permute(0, 3, 1, 2) / 255
    odds = network(cues)
    area, chances = truth.sum(), odds.sigmoid()
    shared = (chances * truth).sum()
    entropy = functional.binary_cross_entropy_with_logits(odds, truth, reduction="sum")
    return entropy / (area + 0.1 * truth.numel()) + 1 - (shared + 10) / (area + chances.sum() - shared + 10)


def main(folder: Path, table: Path) -> None:
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    examples = list(read_examples(folder))
    cut_outs = [(image, mask) for image, truths in examples for mask in objects_in(truths[0], random)]
    cut_outs += [(image, truths[0] > 0) for image, truths in read_objects(table)] * 3
    photos = [image for image, _ in examples]

    network, lessons = Network().to(memory_format=torch.channels_last), deque[Lesson](maxlen=KEPT_LESSONS)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
    steps = (CLIPS - FIRST_CLIPS) * STEPS_PER_CLIP
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1 - step / steps))
    for number in range(CLIPS):
        lessons += practice(Clip(photos, cut_outs, random), network.weights(), random)
        for _ in range(STEPS_PER_CLIP * (number >= FIRST_CLIPS)):
            optimizer.zero_grad()
            for index in random.integers(len(lessons), size=BATCH):
                loss(network, lessons[index], random).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
        if (number + 1) % 50 == 0:
            print(f"{number + 1} of {CLIPS} clips", flush=True)
            np.savez_compressed(WEIGHTS, **{name: each.astype(np.float16) for name, each in network.weights().items()})


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main(*map(Path, sys.argv[1:]))
