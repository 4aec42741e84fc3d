"""Rows and columns, each in one call."""

from PyQt6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from segtrack_gui.views import theme

type Part = QWidget | QLayout | None
"""None is empty room."""
type Stretched = Part | tuple[Part, int]
"""With its share of the spare room."""
type Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""


def row(*parts: Stretched, margins: Margins = (0, 0, 0, 0), gap: int = theme.GAP) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, gap)


def column(*parts: Stretched, margins: Margins = (0, 0, 0, 0), gap: int = theme.GAP) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _filled[Layout: QBoxLayout](layout: Layout, parts: tuple[Stretched, ...], margins: Margins, gap: int) -> Layout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for part, stretch in (each if isinstance(each, tuple) else (each, 0) for each in parts):
        if part is None:
            layout.addStretch(stretch)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
