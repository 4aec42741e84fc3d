"""The values that the user chose for one group of settings."""

from typing import TYPE_CHECKING, Any

from segtrack_gui.models.events import Event

if TYPE_CHECKING:
    from segtrack.settings import Settings

Remembered = dict[str, dict[str, Any]]
"""Values by group and name. They outlive the open file."""


class Choices(Event):
    def __init__(self, group: type["Settings"], remembered: Remembered) -> None:
        super().__init__()
        self.settings = group.describe()
        self.common = group.common or tuple(setting.name for setting in self.settings)
        self._group = group
        self._defaults = {setting.name: setting.default for setting in self.settings}
        self._values = remembered.setdefault(group.__name__, dict(self._defaults))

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
