"""What the window remembers between sessions. Without a writable folder, it remembers nothing."""

import json
from contextlib import suppress
from typing import TypeVar

from PyQt6.QtCore import QSettings

from segtrack_gui.models.places import config_folder

Held = TypeVar("Held")


class Preferences:
    def __init__(self) -> None:
        self._file = QSettings(str(config_folder() / "window.ini"), QSettings.Format.IniFormat)

    def get(self, name: str, default: Held) -> Held:
        with suppress(TypeError, ValueError):
            if isinstance(value := json.loads(self._file.value(name)), type(default)):
                return value
        return default

    def set(self, name: str, value: object) -> None:
        self._file.setValue(name, json.dumps(value))

    def sync(self) -> None:
        """Write now, and read what other windows wrote."""
        self._file.sync()
