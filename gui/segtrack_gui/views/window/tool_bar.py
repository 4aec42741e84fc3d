"""The row of buttons above the panes."""

from bisect import bisect_left
from functools import partial

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QSizePolicy, QToolBar, QWidget

from segtrack_gui.models.events import Value, follow
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.brush import SIZES
from segtrack_gui.tools.select import SelectTool
from segtrack_gui.tools.tool import Tool
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ICON_SIZE, action, label, tool_button, tooltip
from segtrack_gui.views.layouts import holding, row
from segtrack_gui.views.settings_form import Slider

SLIDER_WIDTH = 90


class ToolBar(QToolBar):
    """Shows the present mode's tools. The others keep their keys and their places in the menu."""

    def __init__(
        self, modes: list[Mode], mode: Value[Mode], open_action: QAction, zooms: list[QAction], export: QAction
    ) -> None:
        super().__init__()
        self._modes, self._mode = modes, mode
        self._tools: dict[type[Tool], QAction] = {}
        self._places: dict[type[Tool], QAction | None] = {}
        self.setIconSize(ICON_SIZE)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addAction(open_action)
        self.addSeparator()
        # Holds the keys. Actions given to the bar itself would each get a button.
        keys = QWidget(self)
        keys.setFixedSize(0, 0)
        tools = [tool for each in modes for tool in each.tools]
        for kind in sorted(dict.fromkeys(type(tool) for tool in tools), key=lambda kind: kind is not SelectTool):
            choose = action(keys, kind.title, partial(self._choose, kind), kind.key, icon=kind.icon, help=kind.help)
            choose.setCheckable(True)
            self._tools[kind] = choose
            self._places[kind] = self.addWidget(tool_button(choose, with_text=True))
        self._resizers = [
            action(keys, "Smaller brush", partial(self._resize, -1), "["),
            action(keys, "Larger brush", partial(self._resize, 1), "]"),
        ]
        self._size_place = self.addWidget(self._build_size())
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        for zoom in zooms:
            self.addWidget(tool_button(zoom))
        self.addSeparator()
        self.addAction(export)
        follow(self._show, mode, *(each.tool for each in modes), *{tool.size for tool in tools if tool.size})

    @property
    def tool_actions(self) -> list[QAction]:
        return [*self._tools.values(), *self._resizers]

    def _build_size(self) -> QWidget:
        self.brush_size, self._size_text = Slider(Qt.Orientation.Horizontal), label(role="muted")
        self.brush_size.setRange(0, len(SIZES) - 1)
        self.brush_size.setFixedWidth(SLIDER_WIDTH)
        self.brush_size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.brush_size.setAccessibleName("Brush size")
        self.brush_size.valueChanged.connect(self._set_size)
        self._size_text.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{SIZES[-1]} px"))
        group = holding(row(self.brush_size, self._size_text, margins=(theme.GAP, 0, 0, 0)))
        group.setToolTip(tooltip("The width of the brush, in pixels of the picture ([ and ])"))
        return group

    def _choose(self, kind: type[Tool]) -> None:
        """A tool that the present mode lacks brings its own mode along."""
        self._mode.value.tool.value.abandon()
        owner, tool = next(
            (each, tool) for each in (self._mode.value, *self._modes) for tool in each.tools if type(tool) is kind
        )
        owner.tool.set(tool)
        self._mode.set(owner)
        self._show()

    def _resize(self, steps: int) -> None:
        self.brush_size.setValue(self.brush_size.value() + steps)

    def _set_size(self, place: int) -> None:
        if size := self._mode.value.tool.value.size:
            size.set(SIZES[place])

    def _show(self) -> None:
        mode, size = self._mode.value, self._mode.value.tool.value.size
        for kind, each in self._tools.items():
            each.setChecked(type(mode.tool.value) is kind)
            if place := self._places[kind]:
                place.setVisible(kind in map(type, mode.tools))
        for each in self._resizers:
            each.setEnabled(size is not None)
        if self._size_place:
            self._size_place.setVisible(size is not None)
        if size:
            with QSignalBlocker(self.brush_size):
                self.brush_size.setValue(bisect_left(SIZES, size.value))
            self._size_text.setText(f"{size.value} px")
