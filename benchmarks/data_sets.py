"""Finding and reading the public data sets, in the layouts that docs/benchmarks.md describes."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import loadmat

import segtrack
from benchmarks.scores import UNJUDGED

type Picture = NDArray[np.uint8]
QUICK_ITEMS, QUICK_FRAMES = 2, 60


class MissingData(Exception):
    """The data folder lacks a data set."""


class Clip(NamedTuple):
    name: str
    frames: list[Picture]
    truths: NDArray[np.generic]
    """One for each frame: a box, a mask or CDnet's labels."""


@dataclass(frozen=True)
class Data:
    folder: Path
    scratch: Path
    """For generated inputs. It lasts for the whole run."""
    quick: bool = False

    def size[Item](self, full: Item, quick: Item) -> Item:
        return quick if self.quick else full

    def bsds_paths(self) -> list[Path]:
        return self._some(self._validation_images(), "BSDS500", "bsds")

    def bsds(self) -> list[Picture]:
        return list(map(_picture, self.bsds_paths()))

    def drawings(self) -> Iterator[list[NDArray[np.uint16]]]:
        """For each picture of `bsds`, the segmentations that several people drew."""
        for path in self.bsds_paths():
            folder = path.parents[2] / "groundTruth/val" if path.parent.name == "val" else path.parent
            yield [each[0, 0]["Segmentation"] for each in loadmat(folder / f"{path.stem}.mat")["groundTruth"][0]]

    def objects(self) -> list[tuple[Picture, NDArray[np.bool_]]]:
        """Pictures and masks. Only those in BSDS500's validation split count, since we fitted on the others."""
        images = {path.stem: path for path in self._validation_images()}
        masks = self._find("clicks/*.png", "clicks/**/masks/*.png")
        pairs = [(image, mask) for mask in masks if (image := images.get(mask.stem.rstrip(string.ascii_letters)))]
        pairs = self._some(pairs, "Berkeley interactive set, with BSDS500 beside it,", "clicks")
        return [(_picture(image), _grey(mask) > 0) for image, mask in pairs]

    def photos(self) -> list[Picture]:
        return list(map(_picture, self._some(self._find("photos/*.png"), "PNG photo", "photos")))

    def large_photo(self) -> Path:
        return self._some(self._find("large/20mp.*"), "20mp.jpg", "large")[0]

    def box_clips(self) -> Iterator[Clip]:
        clips = []
        for path in self._find("tracking/**/*.txt"):
            if path.name.startswith("groundtruth"):  # OTB and VOT
                name, places = path.parent.name, [path.parent / "img", path.parent / "color", path.parent]
            else:
                name, places = path.stem, [path.with_suffix(".mp4"), path.with_suffix("")]
            if source := next(filter(Path.exists, places), None):
                clips.append((name + "".join(path.suffixes[:-1]), source, path))
        for name, source, path in self._some(clips, "clip with boxes", "tracking"):
            yield from self._clip(name, source, _boxes(path, first_pixel=int(source.is_dir())))

    def mask_clips(self) -> Iterator[Clip]:
        clips = [(path.with_suffix(".mp4"), path) for path in self._find("masks/*.npz")]
        for listing in self._find("masks/**/ImageSets/480p/val.txt"):
            root, names = listing.parents[2], set(re.findall(r"JPEGImages/480p/([^/]+)", listing.read_text()))
            clips += [(root / "JPEGImages/480p" / name, root / "Annotations/480p" / name) for name in sorted(names)]
        for source, path in self._some(clips, "DAVIS 2016", "masks"):
            yield from self._clip(source.stem, source, _greys(path) > 0 if path.is_dir() else np.load(path)["masks"])

    def motion_clips(self) -> Iterator[Clip]:
        clips = [(path.stem, path.with_suffix(".mp4"), path) for path in self._find("motion/*.npz")]
        clips += [(path.parent.name, path.with_name("input"), path) for path in self._find("motion/**/groundtruth")]
        for name, source, path in self._some(clips, "CDnet clip", "motion"):
            # Whole even in a quick run, since the first hundreds of frames are not judged.
            with segtrack.open_video(source) as video:
                frames = list(video)
            yield Clip(name, frames, _greys(path) if path.is_dir() else _sparse_labels(path, len(frames)))

    def _validation_images(self) -> list[Path]:
        return self._find("bsds/eval/*.jpg", "bsds/**/images/val/*.jpg")

    def _find(self, *patterns: str) -> list[Path]:
        return sorted(path for pattern in patterns for path in self.folder.glob(pattern) if path.name[0] != ".")

    def _some[Item](self, items: list[Item], what: str, subfolder: str) -> list[Item]:
        if not items:
            raise MissingData(f"there is no {what} in {self.folder / subfolder}.")
        return items[: self.size(None, QUICK_ITEMS)]

    def _clip(self, name: str, source: Path, truths: NDArray[np.generic]) -> Iterable[Clip]:
        with segtrack.open_video(source) as video:
            if len(video) != len(truths):
                print(f"Skipped {name}: it has {len(video)} frames, and the truth for {len(truths)}.\n")
                return []
            truths = truths[: self.size(None, QUICK_FRAMES)]
            return [Clip(name, list(video.frames(range(len(truths)))), truths)]


def _picture(path: Path) -> Picture:
    return segtrack.to_rgb8(segtrack.read_image(path))


def _grey(path: Path) -> Picture:
    with Image.open(path) as image:
        return np.array(image.convert("L"))


def _greys(folder: Path) -> Picture:
    return np.array([_grey(path) for path in sorted(folder.glob("[!.]*.png"))])


def _boxes(path: Path, first_pixel: int) -> NDArray[np.float64]:
    """From lines of x, y, w, h, or of VOT's four corners."""
    rows = np.loadtxt(path.read_text().replace(",", " ").splitlines(), ndmin=2)
    if rows.shape[1] == 8:
        corners = rows.reshape(-1, 4, 2)
        return np.hstack([corners.min(1), np.ptp(corners, 1)])
    return rows.reshape(-1, 4) - (first_pixel, first_pixel, 0, 0)


def _sparse_labels(path: Path, count: int) -> Picture:
    stored = np.load(path)
    labels = np.full((count, *stored["labels"].shape[1:]), UNJUDGED[0], np.uint8)
    labels[stored["frames"]] = stored["labels"]
    return labels
