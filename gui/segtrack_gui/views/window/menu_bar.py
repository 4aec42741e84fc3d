"""The menus, into which the window and the editor both put actions."""

from collections.abc import Mapping

from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMenu, QMenuBar

type Menus = Mapping[str, list[QAction]]

FIRST, LAST = ("&File", "&Edit", "&View"), ("&Go", "&Help")


class MenuBar(QMenuBar):
    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, list[QAction]] = {}
        self._menus: dict[str, QMenu] = {}

    def empty(self) -> None:
        """The titles stay."""
        for menu in self._menus.values():
            menu.clear()

    def fill(self, *parts: Menus) -> None:
        """Menus of the same title are joined, with a line between the parts."""
        titles = dict.fromkeys([*FIRST, *(title for part in parts for title in part if title not in LAST), *LAST])
        self.entries = {title: [each for part in parts for each in part.get(title, [])] for title in titles}
        self.clear()
        self.empty()
        for title in filter(self.entries.get, titles):
            menu = self._menus[title] = self._menus.get(title) or QMenu(title, self)
            for part in parts:
                if part.get(title):
                    menu.addSeparator()
                    menu.addActions(part[title])
            self.addMenu(menu)
