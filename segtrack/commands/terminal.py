"""What the commands print: results on standard output, and progress bars and messages on standard error."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import typer
lazy import rich.console
lazy import rich.progress

from segtrack.errors import SegtrackError
from segtrack.exporters.yolo import is_frame_file
from segtrack.settings import Progress


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar that pulses until the first report, since the kernels may have to compile first."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    console = rich.console.Console(stderr=True)
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
    )
    with rich.progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda share: bar.update(task, total=1, completed=share)


def print_paths(paths: Iterable[Path]) -> None:
    """YOLO has no folder for each clip, so the folder that they share stands for their frames."""
    for path in dict.fromkeys(path.parent if is_frame_file(path) else path for path in paths):
        typer.echo(typer.format_filename(path))


def say(message: str) -> None:
    typer.echo(typer.format_filename(message), err=True)


def say_error(message: str, needs_overwrite: bool = False) -> None:
    say(f"Error: {message}{' Add --overwrite to replace it.' * needs_overwrite}")


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except SegtrackError as error:
            say_error(str(error))
            raise typer.Exit(1) from None

    return run
