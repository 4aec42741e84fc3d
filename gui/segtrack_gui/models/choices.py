"""The values that the user chose for one group of settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from segtrack_gui.models.events import Event, Value
lazy from segtrack.settings import Settings
lazy from segtrack.settings_files import GROUPS, read_settings, write_settings


class Remembered(dict[str, dict[str, Any]]):
    """Values by group and name. They outlive the open file."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[type[Settings], Choices] = {}
        """Those that the open document follows."""

    def value[Held](self, name: str, default: Held) -> Value[Held]:
        """One that starts where it was left in the last file."""
        kept = self.setdefault("tools", {})
        value = Value(kept.get(name, default))
        value.subscribe(lambda: kept.update({name: value.value}))
        return value

    def sections(self) -> dict[str, dict[str, Any]]:
        """The settings in use, as projects and settings files name them."""
        return {name: dict(self[group.__name__]) for name, group in GROUPS.items() if group.__name__ in self}

    def for_project(self) -> dict[str, dict[str, Any]]:
        """Also the classes, so that each has the same number key next time."""
        return self.sections() | {"window": {"classes": list(self.get("tools", {}).get("classes", []))}}

    def restore(self, sections: Mapping[str, dict[str, Any]]) -> None:
        """All of them, or none if any is out of range."""
        if isinstance(classes := sections.get("window", {}).get("classes"), list):
            self.setdefault("tools", {})["classes"] = [
                name for name in classes if isinstance(name, str) and name.strip()
            ]
        for group in [GROUPS[name].of(**values) for name, values in sections.items() if name in GROUPS]:
            self._use(group)

    def load(self, path: Path) -> None:
        for group in read_settings(path).values():
            self._use(group)

    def save(self, path: Path) -> None:
        write_settings(path, [GROUPS[name].of(**values) for name, values in self.sections().items()], overwrite=True)

    def _use(self, group: Settings) -> None:
        if choices := self.shown.get(type(group)):
            choices.update(**dict(group))
            choices.update(**dict(group))  # Again, since a new detail clears the number of regions.
        else:
            self[type(group).__name__] = dict(group)


class Choices(Event):
    def __init__(self, group: type[Settings], remembered: Remembered) -> None:
        super().__init__()
        self.settings = group.describe()
        self.common = group.common or tuple(setting.name for setting in self.settings)
        self._group = group
        self._defaults = {setting.name: setting.default for setting in self.settings}
        self._values = remembered.setdefault(group.__name__, dict(self._defaults))
        remembered.shown.setdefault(group, self)

    @property
    def values(self) -> dict[str, Any]:
        """A copy, which is safe to give to a job."""
        return dict(self._values)

    @property
    def are_defaults(self) -> bool:
        return self._values == self._defaults

    def update(self, **changes: Any) -> None:
        values = self._values | changes
        if values != self._values:
            self._group.of(**values)
            self._values.update(changes)
            self.announce()

    def reset(self) -> None:
        self.update(**self._defaults)
