"""Building one mask from a series of clicks, scribbles and boxes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.segmentation import Segmentation

type Pixel = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Prompt:
    """What has been said about one object in one picture, and the mask that came of it. Each step gives a new one."""

    mask: PackedMask | None = None
    start: PackedMask | None = None
    """A mask from elsewhere, which the marks correct."""
    box: Box | None = None
    sides: Mapping[Pixel, bool] = field(default_factory=dict)
    """Whether each marked pixel is inside."""

    @classmethod
    def of_mask(cls, mask: PackedMask | None) -> Prompt:
        return cls(mask, mask)

    def marked(self, regions: Segmentation, pixels: Iterable[Pixel], inside: bool) -> Prompt:
        return replace(self, sides={**self.sides, **dict.fromkeys(pixels, inside)})._selected(regions)

    def enclosed(self, regions: Segmentation, box: Box) -> Prompt:
        """The box takes the place of an earlier box or mask, and the marks stay."""
        return replace(self, start=None, box=box)._selected(regions)

    def with_regions(self, regions: Segmentation, pixels: Iterable[Pixel], inside: bool) -> Prompt:
        """Add or take away exactly the regions that hold these pixels."""
        labels = regions.labels
        mask = self.mask.unpack() if self.mask else np.zeros(labels.shape, np.bool_)
        touched = np.zeros(regions.n_regions + 1, np.bool_)
        touched[[labels[y, x] for x, y in pixels]] = True
        touched[-1] = False  # Transparent pixels.
        mask[touched[labels]] = inside
        return Prompt.of_mask(PackedMask.pack(mask))

    def _selected(self, regions: Segmentation) -> Prompt:
        inside, outside = ([pixel for pixel, side in self.sides.items() if side == wanted] for wanted in (True, False))
        if not (inside or self.box or self.start):
            return replace(self, mask=None)
        start = self.start.unpack() if self.start else None
        return replace(self, mask=PackedMask.pack(regions.select(inside, outside, self.box, start=start)))
