"""The list of shortcuts. It is read from the actions, so it cannot go out of date."""

from collections.abc import Iterable, Mapping
from html import escape

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from segtrack_gui.views import theme
from segtrack_gui.views.files.folder_bar import FolderBar

COLUMNS = 3
MOUSE = {"Zoom at the pointer": "Wheel", "Pan": "Middle-drag", "Take away": "Right button"}


class ShortcutList(QDialog):
    def __init__(self, window: QWidget, menus: Mapping[str, list[QAction]]) -> None:
        super().__init__(window)
        self.setWindowTitle("Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        listed = {each for actions in menus.values() for each in actions}
        others = [
            each
            for each in window.findChildren(QAction)
            if each not in listed and not isinstance(each.parent(), FolderBar)
        ]
        groups = {title.replace("&", ""): _rows(actions) for title, actions in menus.items()}
        groups |= {"Panels": _rows(others), "Mouse": MOUSE}
        columns = [list[str]() for _ in range(COLUMNS)]
        for title, rows in groups.items():
            if rows:
                min(columns, key=len).extend(_table_rows(title, rows))
        cells = "".join(
            f"<td width='33%' style='padding: 0 16px'><table width='100%'>{''.join(column)}</table></td>"
            for column in columns
        )
        self.text = QTextBrowser()
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.setStyleSheet("QTextBrowser { background: transparent }")
        self.text.setHtml(f"<table width='100%'><tr>{cells}</tr></table>")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, self)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.text)
        layout.addWidget(buttons)
        self.resize(window.size().boundedTo(QSize(1020, 640)))


def _rows(actions: Iterable[QAction]) -> dict[str, str]:
    native = QKeySequence.SequenceFormat.NativeText
    return {
        each.iconText().rstrip("…"): each.shortcut().toString(native)
        for each in actions
        if each.shortcuts() and each.text()
    }


def _table_rows(title: str, rows: Mapping[str, str]) -> list[str]:
    key_style = f"align='right' style='color: {theme.shade(0.66).name()}'"
    return [
        f"<tr><td colspan='2' style='padding-top: 12px'><b>{title}</b></td></tr>",
        *(f"<tr><td>{escape(text)}</td><td {key_style}>{escape(keys)}</td></tr>" for text, keys in rows.items()),
    ]
