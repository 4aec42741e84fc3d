"""Compiling the kernels, or loading them from the cache, before a user has to wait for them."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import numpy as np

from segtrack.motion import MotionDetector
from segtrack.palettes import quantize
from segtrack.segmentation import VIEWS, segment
from segtrack.settings import Progress, QuantizeSettings
from segtrack.tracking import Tracker

_PALETTE_METHODS = get_args(QuantizeSettings.model_fields["method"].annotation)


def warm_up(progress: Progress | None = None) -> None:
    """Run each kind of job on a small picture, the most used ones first."""
    picture = np.random.default_rng(0).integers(256, size=(200, 32, 3), dtype=np.uint8)
    jobs: list[Callable[[], object]] = [
        lambda: [segment(picture).render(view) for view in VIEWS],
        lambda: segment(picture).select(inside=[(9, 9)]),
        lambda: segment(picture).measure(),
        lambda: list(map(Tracker(picture, box=(8, 8, 16, 16)).update, [picture] * 4)),
        lambda: Tracker(picture, box=(8, 8, 16, 16)).back_projection(picture),
        lambda: quantize(picture, 64, dither=True).curve(),
        lambda: list(map(Tracker(picture, box=(8, 8, 16, 16), method="color").update, [picture] * 4)),
        lambda: list(map(MotionDetector().update, [picture, picture, ~picture])),
        lambda: segment(np.zeros((800, 800), np.uint8)).select(inside=[(9, 9)]),  # Large images take further steps.
        lambda: segment(picture, spatial_radius=None, color_radius=20),
        *(partial(quantize, picture[:40], method=method) for method in _PALETTE_METHODS),
    ]
    for done, job in enumerate(jobs, 1):
        job()
        if progress:
            progress(done / len(jobs))
