"""What the window remembers between sessions. Without a writable folder, it remembers nothing."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from PyQt6.QtCore import QSettings

from segtrack_gui.models.places import config_folder


class Preferences:
    def __init__(self) -> None:
        self._path = str(config_folder() / "window.ini")
        self._writer = ThreadPoolExecutor(1)  # Qt waits for the disk, which may be busy for a long while.

    def get[Held](self, name: str, default: Held) -> Held:
        self.sync()
        with suppress(TypeError, ValueError):
            if isinstance(value := json.loads(self._open().value(name)), type(default)):
                return value
        return default

    def set(self, name: str, value: object) -> None:
        self._writer.submit(self._write, name, json.dumps(value))

    def sync(self) -> None:
        """Wait until all is written."""
        self._writer.submit(lambda: None).result()

    def _open(self) -> QSettings:
        """Afresh, since each belongs to one thread. This also reads what other windows wrote."""
        return QSettings(self._path, QSettings.Format.IniFormat)

    def _write(self, name: str, text: str) -> None:
        file = self._open()
        file.setValue(name, text)
        file.sync()
