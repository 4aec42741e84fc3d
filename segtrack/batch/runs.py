"""One task, run on many inputs."""

import contextlib
import os
import threading
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice
from pathlib import Path

from segtrack.batch.combining import combine
from segtrack.batch.deliveries import Delivery, Destination
from segtrack.batch.executors import Executor, on_cluster, on_threads
from segtrack.batch.inputs import output_names, source_files, without_outputs
from segtrack.batch.records import records_in
from segtrack.batch.reports import Outcome, Report, Status
from segtrack.batch.tasks import Task
from segtrack.errors import Cancelled, FileError, OutputExistsError, SegtrackError
from segtrack.settings import Progress

_REPORT_SECONDS = 0.1


def run_batch(
    task: Task,
    paths: Iterable[str | os.PathLike[str]],
    folder: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    protect: Iterable[Path] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Run `task` on files, and on those in folders, and write under `folder` whatever is missing or out of date.

    A failure is reported, and stops nothing else. Files that the batch did not write, or that were edited since, are
    replaced only with `overwrite`; the inputs and the files in `protect` never are. `jobs` inputs are worked on at
    once, unless `scheduler` gives the address of a Dask cluster. Raising `Cancelled` from `progress` stops the batch,
    which then returns its report so far.
    """
    folder = Path(folder)
    _check_writable(folder)
    found, failures = _find_inputs(task, map(Path, paths))
    records = list(records_in(folder))
    sources = without_outputs(found, folder, records)
    names = output_names(sources, folder, records)
    try:
        task = task.prepared(list(sources.values()), folder, progress)
    except Cancelled:
        return Report([*failures, *(Outcome(source, "pending") for source in sources.values())], stopped=True)

    # Workers elsewhere have another working folder.
    place = Path if scheduler is None else Path.absolute
    inputs = [*sources, *_frames_in(sources), *(path.resolve() for path in protect)]
    shared = task, Destination.beside(inputs, place(folder), overwrite)
    items = [(place(source), names[full]) for full, source in sources.items()]
    with on_threads(_run, shared, jobs) if scheduler is None else on_cluster(_run, shared, scheduler) as executor:
        report = _run_all(executor, items, progress)
    outcomes, combined = failures + report.outcomes, list[Path]()
    outputs = [path for outcome in outcomes if outcome.status != "partial" for path in outcome.outputs]
    for format in dict.fromkeys(task.data_sets if outputs else ()):
        try:
            combined += combine(format, place(folder), outputs, overwrite)
        except SegtrackError as error:
            outcomes.append(Outcome(folder, "failed", (), str(error), (), isinstance(error, OutputExistsError)))
    return Report(outcomes, report.stopped, tuple(combined))


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise FileError(f"Cannot write to {folder}: {nearest} is not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise FileError(f"Cannot write to {folder}: permission denied.")


def _find_inputs(task: Task, paths: Iterable[Path]) -> tuple[list[Path], list[Outcome]]:
    found, failures = [], []
    for path in paths:
        try:
            if not (inside := task.inputs_in(path) if os.path.isdir(path) else [path]):  # noqa: PTH112  Never raises.
                raise FileError(f"{path} holds no {task.takes}.")
            found += inside
        except FileError as error:
            failures.append(Outcome(path, "failed", error=str(error)))
    return found, failures


def _frames_in(sources: Iterable[Path]) -> list[Path]:
    frames = []
    for source in sources:
        with contextlib.suppress(OSError):  # It is reported when its turn comes.
            frames += [file.resolve() for file in source_files(source) if file != source]
    return frames


def _run_all(executor: Executor, items: list[tuple[Path, str]], progress: Progress | None) -> Report:
    outcomes = [Outcome(source, "pending") for source, _ in items]
    waiting, running = enumerate(items), dict[Future[Outcome], int]()
    finished, shares, stopping = 0, dict[int, float](), threading.Event()

    def hear(index: int, share: float) -> None:
        shares[index] = share
        if stopping.is_set():
            raise Cancelled("The batch was stopped.")

    try:
        while True:
            for index, item in islice(waiting, 0 if stopping.is_set() else executor.depth - len(running)):
                running[executor.submit(*item, partial(hear, index) if executor.is_local else _ignore)] = index
            if not running or (stopping.is_set() and not executor.is_local):
                return Report(outcomes, stopping.is_set() and any(each.status in _UNFINISHED for each in outcomes))
            for future in wait(running, _REPORT_SECONDS, FIRST_COMPLETED).done:
                index = running.pop(future)
                outcomes[index] = _outcome(future, items[index][0])
                shares.pop(index, None)
                finished += outcomes[index].status not in _UNFINISHED
            try:
                if progress and (finished or shares):
                    progress((finished + sum(shares.copy().values())) / len(items))
            except Cancelled:
                stopping.set()
    finally:
        stopping.set()


_UNFINISHED = "partial", "pending"


def _ignore(share: float) -> None:
    """Progress within an input does not travel between machines."""


def _outcome(future: Future[Outcome], source: Path) -> Outcome:
    if future.cancelled():
        return Outcome(source, "failed", error=f"The cluster dropped {source}; run the batch again to carry on.")
    if error := future.exception():  # Such as a lack of memory, or workers that die of this input.
        return Outcome(source, "failed", error=f"Cannot process {source}: {error!r}.")
    return future.result()


def _run(shared: tuple[Task, Destination], source: Path, name: str, progress: Progress) -> Outcome:
    """All the work on one input, wherever it runs."""
    task, destination = shared
    delivery, failure = None, None
    status: Status
    try:
        progress(0)
        delivery = Delivery(destination, source, name, task.kind, task.recipe(source))
        if formats := delivery.missing(task.formats):
            task.make(source, formats, delivery, progress)
        status = "partial" if delivery.is_partial else "done" if formats else "skipped"
    except Cancelled:
        status = "pending"
    except SegtrackError as error:
        status, failure = "failed", error
    outputs, warnings = (delivery.outputs, delivery.warnings) if delivery else ([], [])
    message = str(failure) if failure else None
    return Outcome(source, status, tuple(outputs), message, tuple(warnings), isinstance(failure, OutputExistsError))
