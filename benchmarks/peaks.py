"""The jobs whose peak memory is measured. They import only what a user's program would."""

import sys
from functools import partial
from pathlib import Path

import segtrack
from benchmarks.timing import timed

JOBS = {
    "segment": lambda image: segtrack.segment(image).labels,
    "quantize, 64 colours": lambda image: segtrack.quantize(image, 64).indices,
}


def peak_bytes() -> int:
    import resource  # Windows lacks it, and can still run the other benchmarks.

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def photo_job(name: str, path: Path) -> tuple[int, float, int]:
    """Pixels, seconds and peak bytes."""
    image = segtrack.read_image(path)
    JOBS[name](image[::5, ::5].copy())
    result, seconds = timed(partial(JOBS[name], image))
    return result.size, seconds, peak_bytes()


def tracking_job(path: Path, box: tuple[int, ...]) -> tuple[float, int, int, int]:
    """Seconds, peak bytes after a tenth of the run and at its end, and the frames with a mask."""
    project, early = segtrack.Project(path), 0
    item = project.add_object(box=box)

    def note(done: float) -> None:
        nonlocal early
        if done <= 0.1:
            early = peak_bytes()

    _, seconds = timed(partial(segtrack.track, project, progress=note))
    return seconds, early, peak_bytes(), sum(state.packed_mask is not None for state in item.states.values())
