"""The `segtrack` command. Each subcommand is one module, which loads the kernels only when it runs."""

import atexit
import gc
from typing import Annotated
lazy from importlib.metadata import version

import typer

from segtrack.commands.exporting import export
from segtrack.commands.quantizing import quantize
from segtrack.commands.segmenting import segment
from segtrack.commands.terminal import reporting_errors
from segtrack.commands.tracking import track

app = typer.Typer(
    help="Segment images, track objects in video, find palettes and export masks. For the window, run segtrack-gui.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in segment, quantize, track, export:
    app.command(no_args_is_help=True)(reporting_errors(command))


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"segtrack {version('segtrack')}")
        raise typer.Exit


@app.callback()
def _global_options(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    # Loading Numba makes a great many lasting objects. Searching them for garbage, then and at exit, is slow.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="segtrack")
