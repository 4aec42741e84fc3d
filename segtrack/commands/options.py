"""Options that several commands share, and options made from the declared settings."""

import functools
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from segtrack.exporters import FORMATS
from segtrack.settings import Setting, Settings
from segtrack.settings_files import read_settings

type Command = Callable[..., None]

_SettingsFile = Annotated[
    Path | None,
    typer.Option(
        "--settings",
        metavar="FILE",
        help="Take the settings that no option gives from a JSON file.",
        rich_help_panel="Settings",
    ),
]


def formats_option(formats: Mapping[str, Any]) -> Any:
    listing = "\n\n".join(f"{name}: {format.description}" for name, format in formats.items())
    return typer.Option("--format", "-f", metavar="NAME", help=f"What to write; repeat it for several.\n\n{listing}")


Formats = Annotated[list[str], formats_option(FORMATS)]


def with_settings(command: Command) -> Command:
    """Replace each parameter whose type is a `Settings` class by one option for each of its settings."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, type[Settings]] = {
        name: parameter.annotation
        for name, parameter in parameters.items()
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, Settings)
    }

    @functools.wraps(command)
    def run(context: typer.Context, settings_file: Path | None, **arguments: Any) -> None:
        saved = read_settings(settings_file) if settings_file else {}
        for name, group in groups.items():
            values = dict(saved.get(group, {}))
            for setting in group.describe():
                value, source = arguments.pop(setting.name), context.get_parameter_source(setting.name)
                if source and source.name == "COMMANDLINE":
                    values[setting.name] = _parse(setting, value)
            arguments[name] = group.of(**values)
        command(**arguments)

    kept = [parameter for name, parameter in parameters.items() if name not in groups]
    added = [
        inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context),
        inspect.Parameter("settings_file", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_SettingsFile),
        *(_option(setting) for group in groups.values() for setting in group.describe()),
    ]
    run.__signature__ = inspect.Signature(kept + added)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in kept + added}
    return run


def _option(setting: Setting) -> inspect.Parameter:
    """Values other than flags stay text, so that the settings alone decide what is valid and say why not."""
    help, is_flag = setting.help, setting.kind is bool
    if setting.limits:
        help += f" From {setting.limits[0]:,} to {setting.limits[1]:,}."
    if setting.none_label:
        help += f' "none" means {setting.none_label.lower()}.'
    if setting.choices:
        help += f" One of: {', '.join(setting.choices)}."
    if setting.methods:
        help += f" For {', '.join(setting.methods)}."
    metavar = None if is_flag else "NAME" if setting.choices else "N"
    names = [f"--{setting.name.replace('_', '-')}", setting.flag] if setting.flag else []
    option = typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Settings")
    return inspect.Parameter(
        setting.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=setting.default if is_flag else str(setting.default).lower(),
        annotation=Annotated[bool if is_flag else str, option],
    )


def _parse(setting: Setting, value: str | bool) -> str | bool | None:
    return None if setting.none_label and str(value).lower() in ("none", "auto") else value
