"""The row of buttons above the panes."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QSizePolicy, QToolBar, QWidget

from segtrack_gui.models.events import Value, follow
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.tool import Tool
from segtrack_gui.views.controls import ICON_SIZE, action, tool_button


class ToolBar(QToolBar):
    def __init__(
        self, modes: list[Mode], mode: Value[Mode], open_action: QAction, zooms: list[QAction], export: QAction
    ) -> None:
        super().__init__()
        self._modes, self._mode = modes, mode
        self._tools: dict[type[Tool], QAction] = {}
        self.setIconSize(ICON_SIZE)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addAction(open_action)
        self.addSeparator()
        for kind in dict.fromkeys(type(tool) for each in modes for tool in each.tools):
            choose = action(self, kind.title, partial(self._choose, kind), kind.key, icon=kind.icon, help=kind.help)
            choose.setCheckable(True)
            self._tools[kind] = choose
        self.addSeparator()
        for zoom in zooms:
            self.addWidget(tool_button(zoom))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.addAction(export)
        follow(self._show, mode, *(each.tool for each in modes))

    @property
    def tool_actions(self) -> list[QAction]:
        return list(self._tools.values())

    def _choose(self, kind: type[Tool]) -> None:
        """A tool that the present mode lacks brings its own mode along."""
        self._mode.value.tool.value.abandon()
        owner, tool = next(
            (each, tool) for each in (self._mode.value, *self._modes) for tool in each.tools if type(tool) is kind
        )
        owner.tool.set(tool)
        self._mode.set(owner)
        self._show()

    def _show(self) -> None:
        for kind, each in self._tools.items():
            each.setChecked(type(self._mode.value.tool.value) is kind)
