"""Reading BSDS500 (Arbeláez, Maire, Fowlkes and Malik, 2011), whose segmentations people drew."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import loadmat

Example = tuple[NDArray[np.uint8], NDArray[np.uint8]]
"""A picture, and several segmentations of it as (people, H, W)."""


def read_examples(folder: Path) -> Iterator[Example]:
    """From a folder that holds each NAME.jpg beside its NAME.mat."""
    for path in sorted(folder.glob("*.jpg")):
        drawings = loadmat(path.with_suffix(".mat"))["groundTruth"][0]
        yield np.array(Image.open(path).convert("RGB")), np.array([d[0, 0]["Segmentation"] for d in drawings], np.uint8)
