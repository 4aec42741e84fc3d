"""Labels, actions and buttons, made the same way everywhere."""

from collections.abc import Callable
from html import escape

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QColor, QKeySequence, QPainter, QPaintEvent
from PyQt6.QtWidgets import QColorDialog, QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from segtrack_gui.views import theme

ICON_SIZE = QSize(20, 20)


def label(text: str = "", role: str = "") -> QLabel:
    """Never reads its text as markup, since that may be a name that the user gave."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line of plain text that gives way when room is short."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


def tooltip(text: str) -> str:
    """Plain text, wrapped over several lines if it is long."""
    return f"<p>{escape(text)}</p>" if len(text) > 60 else f"<nobr>{escape(text)}</nobr>"


def action(
    owner: QWidget,
    text: str,
    run: Callable[[], object],
    *keys: str | QKeySequence.StandardKey,
    icon: str = "",
    help: str = "",
) -> QAction:
    """Its keys work for as long as `owner` is shown."""
    made = QAction(text, owner)
    bindings = [[QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys]
    # Qt ignores a key that is bound twice, even to one action.
    shortcuts = list(dict.fromkeys(shortcut for binding in bindings for shortcut in binding))
    made.setShortcuts(shortcuts)
    shown = f" ({shortcuts[0].toString(QKeySequence.SequenceFormat.NativeText)})" if shortcuts else ""
    made.setToolTip(tooltip((help or made.iconText().rstrip("…")) + shown))
    if icon:
        made.setIcon(theme.icon(icon))
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def separator(owner: QWidget) -> QAction:
    line = QAction(owner)
    line.setSeparator(True)
    return line


def tool_button(shown: QAction, *, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(shown)
    button.setIconSize(ICON_SIZE)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def outlined_button(shown: QAction) -> QToolButton:
    """For a panel. Those in a row share its width evenly."""
    button = tool_button(shown, with_text=True)
    button.setProperty("role", "outlined")
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
    if shown.icon().isNull():
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    return button


def primary_button(text: str, run: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setProperty("role", "primary")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: run())
    return button


def choose_color(parent: QWidget, title: str, start: QColor, chosen: Callable[[QColor], object]) -> None:
    dialog = QColorDialog(start, parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.colorSelected.connect(chosen)
    dialog.open()
