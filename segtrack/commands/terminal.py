"""Progress bars and error messages. Both go to standard error, which leaves standard output to results."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import rich.progress
import typer
from rich.console import Console

from segtrack.errors import OutputExistsError, SegtrackError
from segtrack.settings import Progress


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar that pulses until the first report, since the kernels may have to compile first."""
    console = Console(stderr=True)
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
    )
    with rich.progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda share: bar.update(task, total=1, completed=share)


def report(error: SegtrackError) -> None:
    hint = " Add --overwrite to replace it." if isinstance(error, OutputExistsError) else ""
    typer.echo(f"Error: {error}{hint}", err=True)


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except SegtrackError as error:
            report(error)
            raise typer.Exit(1) from None

    return run
