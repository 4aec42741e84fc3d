"""Giving each pixel that several objects claim to one of them."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.tracking.tracker import Tracker


def settle_overlaps(trackers: Sequence[Tracker], fixed: Sequence[PackedMask] = ()) -> None:
    """Trim the latest masks of `trackers`: `fixed` masks win, then the surer tracker, and then the earlier one."""
    masks = {tracker: mask for tracker in trackers if (mask := tracker.state.packed_mask)}
    every = [*masks.values(), *fixed]
    contested = {
        tracker: mask
        for tracker, mask in masks.items()
        if sum(bool(mask.box.intersection(other.box)) for other in every) > 1
    }
    if not contested:
        return
    area = reduce(Box.union, (mask.box for mask in contested.values()))
    best = np.full((int(area.h), int(area.w)), -1, np.float32)
    owners = np.full(best.shape, -1, np.int32)
    for mask in fixed:
        if mask.box.intersection(area):
            best[mask.within(area)] = np.inf
    parts = [mask.box._replace(x=mask.box.x - area.x, y=mask.box.y - area.y).slices for mask in contested.values()]
    for rank, (tracker, mask) in enumerate(contested.items()):
        claim, part = tracker.claim(mask.box), parts[rank]
        won = mask.crop() & (claim > best[part])
        best[part][won], owners[part][won] = claim[won], rank
    for rank, (tracker, mask) in enumerate(contested.items()):
        kept = owners[parts[rank]] == rank
        if np.count_nonzero(kept) < mask.area:
            tracker.cede(PackedMask.pack(kept, mask.shape, (int(mask.box.x), int(mask.box.y))))
