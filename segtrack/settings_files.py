"""Settings as a JSON file, such as {"segment": {"detail": 0.7}, "export": {"pictures": false}}."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from segtrack.errors import FileError, InputError
from segtrack.outputs import staged
from segtrack.settings import Settings

_MOST_BYTES = 1 << 20


def _leaves(group: type[Settings]) -> list[type[Settings]]:
    """A group that others extend has no section of its own."""
    return [leaf for child in group.__subclasses__() for leaf in _leaves(child)] or [group]


def _section(group: type[Settings]) -> str:
    return group.__name__.removesuffix("Settings").lower()


GROUPS = {_section(group): group for group in _leaves(Settings)}


def read_settings(path: str | os.PathLike[str]) -> dict[type[Settings], Settings]:
    """The groups that a file has, by their class. A setting that it leaves out has its default."""
    file = Path(path)
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise InputError("It is larger than 1 MB.")
        sections = json.loads(file.read_bytes(), object_pairs_hook=_without_repeats)
        if not isinstance(sections, dict):
            raise InputError(f"It must be a JSON object with the sections {', '.join(GROUPS)}.")
        return {type(group): group for group in map(_group, sections, sections.values(), strict=True)}
    except OSError as error:
        raise FileError(f"Cannot read {file}: {str(error.strerror).lower()}.") from error
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FileError(f"Cannot read {file} as settings: it is not valid JSON in {place}.") from error
    except ValueError as error:
        raise FileError(f"Cannot read {file} as settings: {str(error).rstrip('.')}.") from error


def write_settings(path: str | os.PathLike[str], groups: Iterable[Settings], *, overwrite: bool = False) -> None:
    file, sections = Path(path), {_section(type(group)): dict(group) for group in groups}
    with staged(file.parent, [Path(file.name)], [], overwrite) as staging:
        staging.drafts[0].write_text(json.dumps(sections, indent=2) + "\n", encoding="utf-8")


def _group(section: str, values: Any) -> Settings:
    if section not in GROUPS:
        raise InputError(f"There is no section called {section}; choose from {', '.join(GROUPS)}.")
    if not isinstance(values, dict):
        raise InputError(f"The section {section} must be a JSON object.")
    return GROUPS[section].of(**values)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in pairs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{repeated[0]} is given twice.")
    return dict(pairs)
