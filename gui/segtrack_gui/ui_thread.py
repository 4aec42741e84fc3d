"""The way back from a job's thread to the window's."""

from collections.abc import Callable
from contextlib import suppress

from PyQt6.QtCore import QObject, Qt, pyqtSignal, pyqtSlot


class UiThread(QObject):
    _posted = pyqtSignal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # A job that is compiling can outlive the window.
            self._posted.emit(function)

    @pyqtSlot(object)
    def _call(self, function: Callable[[], object]) -> None:
        function()
