"""What the commands share: the options of a batch, stopping it with Ctrl-C, and showing its report."""

import contextlib
import functools
import inspect
import json
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from segtrack import batch
from segtrack.commands.options import Command
from segtrack.commands.terminal import print_paths, progress_bar, say, say_error
from segtrack.errors import Cancelled
lazy from segtrack.batch import Report, Task

_PANEL = "Batch"
_INTERRUPTED = 128 + signal.SIGINT
_COUNTED = {"done": "done", "skipped": "up to date", "failed": "failed", "partial": "partial", "pending": "not done"}


@dataclass(frozen=True)
class Work:
    task: Task
    inputs: list[Path]
    also_read: list[Path | None] = field(default_factory=list)


def as_batch(plan: Callable[..., Work]) -> Command:
    """Make a command of a function that says what to do. It gains the options of `_run`."""
    own, shared = (list(inspect.signature(function).parameters.values()) for function in (plan, _run))

    @functools.wraps(plan)
    def command(**arguments: Any) -> None:
        options = {parameter.name: arguments.pop(parameter.name) for parameter in shared[1:]}
        _run(plan(**arguments), **options)

    command.__signature__ = inspect.Signature(own + shared[1:])  # type: ignore[attr-defined]
    return command


def _run(
    work: Work,
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into. It is made if need be.")
    ],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace files that you have edited, or that no command wrote.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a summary as JSON, in place of the paths.", rich_help_panel=_PANEL)
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            metavar="N",
            help="Inputs to work on at once. Lower it to save memory.",
            rich_help_panel=_PANEL,
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.", rich_help_panel=_PANEL),
    ] = None,
) -> None:
    if scheduler:  # Dask would print a traceback beside our sentence when a connection fails.
        logging.getLogger("distributed.client").disabled = True
    with progress_bar(work.task.kind.capitalize()) as show, _catching_interrupt() as interrupted:

        def progress(share: float) -> None:
            if share:
                show(share)
            if interrupted.is_set():
                raise Cancelled("Stopped.")

        report = batch.run_batch(
            work.task,
            work.inputs,
            output,
            overwrite=overwrite,
            protect=filter(None, work.also_read),
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    _show(report, as_json)
    if report.stopped or report.counts["failed"]:
        raise typer.Exit(_INTERRUPTED if report.stopped else 1)


@contextlib.contextmanager
def _catching_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event. The second ends the process, which a batch is safe against."""
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        interrupted.set()
        say("Stopping, and saving what is done. Press Ctrl-C again to quit at once.")

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


def _show(report: Report, as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(report.as_json()))
    else:
        print_paths([*(path for outcome in report.outcomes for path in outcome.outputs), *report.combined])
    for warning in (warning for outcome in report.outcomes for warning in outcome.warnings):
        say(f"Warning: {warning}")
    for outcome in report.outcomes:
        if outcome.error:
            culprit = (
                f"{outcome.source}: " if len(report.outcomes) > 1 and outcome.source.name not in outcome.error else ""
            )
            say_error(culprit + outcome.error, outcome.needs_overwrite)
    counts = ", ".join(f"{count:,} {_COUNTED[status]}" for status, count in report.counts.items() if count)
    if report.stopped:
        say(f"Stopped: {counts}. Run the same command again to finish.")
    elif len(report.outcomes) > 1 or report.counts["skipped"]:
        say(f"{counts}.")
