"""Peak memory on a large photo and over a long run, each in a new process. Needs Linux or macOS."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks import peaks
from benchmarks.data_sets import Data
from benchmarks.drawn import Discs
from benchmarks.tables import duration, figure, print_table


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    """Call a job that has run here before, so that its kernels are cached and the compiler's memory is not counted."""
    # A process that is forked or spawned from this one would inherit its peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def megabytes(count: int) -> str:
    return f"{count / 1e6:,.0f} MB"


def large_photo(data: Data) -> None:
    path, rows = data.large_photo(), []
    for name in peaks.JOBS:
        peaks.photo_job(name, path)
        pixels, seconds, peak = in_new_process(peaks.photo_job, name, path)
        rows.append(
            {"Job": name, "Time": duration(seconds), "Peak": megabytes(peak), "Bytes per pixel": figure(peak / pixels)}
        )
    print_table(f"A photo of {pixels / 1e6:.0f} MP. The peak is the whole process's, Python included.", rows)


def long_run(data: Data) -> None:
    short, clip = Discs(256, 144, 100), Discs(256, 144, data.size(10_000, 300))
    peaks.tracking_job(short.path(data.scratch), short.box(1))
    seconds, early, late, followed = in_new_process(peaks.tracking_job, clip.path(data.scratch), clip.box(1))
    row = {
        "Frames": f"{clip.frames:,}",
        "With a mask": f"{followed:,}",
        "Frames per second": figure(clip.frames / seconds),
    }
    row |= {"Peak after a tenth": megabytes(early), "Gained by the end": megabytes(late - early)}
    print_table(f"One object with masks, in a drawn clip of {clip.width}x{clip.height}.", [row])
