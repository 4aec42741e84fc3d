"""Reading BSDS500 (Arbeláez, Maire, Fowlkes and Malik, 2011), whose segmentations people drew."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import loadmat

type Example = tuple[NDArray[np.uint8], NDArray[np.uint8]]
"""A picture, and several segmentations of it as (people, H, W)."""


def read_examples(folder: Path) -> Iterator[Example]:
    """From a folder that holds each NAME.jpg beside its NAME.mat."""
    for path in sorted(folder.glob("*.jpg")):
        drawings = loadmat(path.with_suffix(".mat"))["groundTruth"][0]
        yield np.array(Image.open(path).convert("RGB")), np.array([d[0, 0]["Segmentation"] for d in drawings], np.uint8)


def vary(example: Example, random: np.random.Generator) -> Example:
    """Crop, scale, mirror and retone, as another photographer might have."""
    image, truths = example
    height, width = (np.array(image.shape[:2]) * random.uniform(0.7, 1.15, 2).clip(max=1)).astype(int)
    top, left = random.integers(image.shape[0] - height + 1), random.integers(image.shape[1] - width + 1)
    crop = np.s_[top : top + height, left : left + width]
    scale = np.exp(random.uniform(-0.3, 0.35))
    size = round(width * scale), round(height * scale)
    picture = cv2.resize(image[crop], size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC) / 255
    grey = picture.mean(2, keepdims=True)
    picture = (grey + (picture - grey) * (random.random() > 0.04) * np.exp(random.normal(0, 0.2))).clip(0, 1)
    picture = (picture ** np.exp(random.normal(0, 0.15) + random.normal(0, 0.04, 3)) * 255).round().astype(np.uint8)
    labels = np.array([cv2.resize(truth[crop], size, interpolation=cv2.INTER_NEAREST_EXACT) for truth in truths])
    step = random.choice([1, -1])
    return picture[:, ::step].copy(), labels[:, :, ::step]
