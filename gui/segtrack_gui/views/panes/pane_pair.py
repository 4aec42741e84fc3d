"""The two linked panes, each under its title."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, derived, follow
from segtrack_gui.modes.mode import Mode
from segtrack_gui.tools.pointer import Pointer
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ElidedLabel, action, label, tool_button, tooltip
from segtrack_gui.views.layouts import Stretched, column, holding, row
from segtrack_gui.views.panes.pane import Pane
from segtrack_gui.views.settings_form import Slider

HEADER_HEIGHT = 36
SLIDER_WIDTH = 80
STACKING_GAIN = 1.15
"""The panes go one above the other only if that makes the picture this much larger."""


class PanePair(QWidget):
    def __init__(self, document: Document, modes: list[Mode], mode: Value[Mode]) -> None:
        super().__init__()
        self._picture_size = width, height = document.viewport.picture_size
        editing = document.editing
        tool = derived(lambda: mode.value.tool.value, mode, *(each.tool for each in modes))
        pointer = Pointer(document, [tool for each in modes for tool in each.tools], tool)
        self.source = Pane(editing, mode, pointer, lambda: document.playhead.scene.value, first=True)
        self.result = Pane(editing, mode, pointer, lambda: mode.value.scene.value, first=False)
        for each in modes:
            each.changed.subscribe(self.result.update)
            each.highlighted.subscribe(self.source.update)
            each.highlighted.subscribe(self.result.update)

        def show_header() -> None:
            for each in modes:
                each.header.setHidden(each is not mode.value)
            for widget in drawing_aids:
                widget.setVisible(mode.value.tints)
            self.alone.setEnabled(mode.value.tints)
            second.setHidden(mode.value.tints and editing.panes.value == 1)

        self._layout = row(gap=2)
        self.setLayout(self._layout)
        title = ElidedLabel(f"{document.project.path.name}  ·  {width} \N{MULTIPLICATION SIGN} {height}", "muted")
        self.opacity = _opacity_slider(editing.opacity)
        tint = label("Opacity", "muted")
        self.alone = action(
            self,
            "One &pane",
            lambda: editing.panes.set(1 if self.alone.isChecked() else 2),
            "Z",
            icon="mdi6.arrow-expand-horizontal",
            help="Give the picture the room of both panes",
        )
        self.alone.setCheckable(True)
        self.alone.setChecked(editing.panes.value == 1)
        drawing_aids = [tint, self.opacity, tool_button(self.alone)]
        self._add(self.source, [(title, 1), *drawing_aids])
        second = self._add(self.result, [(each.header, 1) for each in modes])
        follow(show_header, mode, editing.panes)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        width, height = self._picture_size
        beside = min(self.width() / 2 / width, (self.height() - HEADER_HEIGHT) / height)
        stacked = min(self.width() / width, (self.height() / 2 - HEADER_HEIGHT) / height)
        stacks = stacked > beside * STACKING_GAIN
        self._layout.setDirection(QBoxLayout.Direction.TopToBottom if stacks else QBoxLayout.Direction.LeftToRight)

    def _add(self, pane: Pane, titles: list[Stretched]) -> QWidget:
        header = holding(row(*titles, margins=(theme.PADDING, 0, theme.PADDING, 0)))
        header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # So that the panes stay equal.
        header.setFixedHeight(HEADER_HEIGHT)
        self._layout.addWidget(half := holding(column(header, (pane, 1), gap=0)), 1)
        return half


def _opacity_slider(opacity: Value[int]) -> Slider:
    slider = Slider(Qt.Orientation.Horizontal)
    slider.setRange(0, 100)
    slider.setValue(opacity.value)
    slider.setFixedWidth(SLIDER_WIDTH)
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    slider.setAccessibleName("Opacity")
    slider.setToolTip(tooltip("How strongly masks are tinted. At the far left, only their outlines show"))
    slider.valueChanged.connect(opacity.set)
    return slider
