"""The panes, and under them whatever tables or plots the mode has open."""

from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSplitter, QStackedWidget, QWidget

from segtrack_gui.models.events import Value, follow
from segtrack_gui.modes.mode import Mode

FIRST_HEIGHT = 220
SCREEN_SHARE = 0.235
"""At most, until the user drags it. More would leave a laptop with thumbnails for panes."""


class PanesWithDrawer(QSplitter):
    def __init__(self, panes: QWidget, modes: list[Mode], mode: Value[Mode], layout: dict[str, Any]) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._mode = mode
        self._drawer = QStackedWidget()
        self.addWidget(panes)
        self.addWidget(self._drawer)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(0, 1)
        room = screen.size().height() * SCREEN_SHARE if (screen := self.screen()) else FIRST_HEIGHT
        self.setSizes([1, layout.get("drawer", min(FIRST_HEIGHT, round(room)))])
        self.splitterMoved.connect(lambda: layout.update(drawer=self._drawer.height()))
        for each in modes:
            if each.drawer.value:
                self._drawer.addWidget(each.drawer.value)
        follow(self._show, mode, *(each.drawer for each in modes))

    def _show(self) -> None:
        content = self._mode.value.drawer.value
        if content:
            if self._drawer.indexOf(content) < 0:
                self._drawer.addWidget(content)
            self._drawer.setCurrentWidget(content)
        self._drawer.setHidden(content is None)
