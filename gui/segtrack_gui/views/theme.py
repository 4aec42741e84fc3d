"""Colours, icons and spacing. All of them come from the palette, so light and dark both work."""

import qtawesome
from PyQt6.QtGui import QColor, QIcon, QPalette
from PyQt6.QtWidgets import QApplication

GAP = 8
PADDING = 12
ADDING, REMOVING = QColor("#30a46c"), QColor("#e5484d")

TITLES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
# The window, fields, buttons, text and accent.
_COLORS = {
    "light": ("#f4f4f5", "#ffffff", "#fafafa", "#1c1d21", "#2a75c9"),
    "dark": ("#2a2c31", "#1f2125", "#3a3d44", "#e8e9ec", "#3b82d6"),
}

# Icons read these whenever they are painted, so changing them in place recolours every icon.
_ink, _faded_ink, _ink_on_accent = QColor(), QColor(), QColor()


def choose(name: str) -> None:
    """Take the colours of one of `TITLES`. An empty palette gives the system's back."""
    palette, role = QPalette(), QPalette.ColorRole
    if name in _COLORS:
        window, field, button, text, strong = map(QColor, _COLORS[name])
        for roles, color in (
            ((role.Window, role.AlternateBase), window),
            ((role.Base, role.ToolTipBase), field),
            ((role.Button,), button),
            ((role.Light, role.Midlight), button.lighter(130)),
            ((role.Mid, role.Dark, role.Shadow), button.darker(140)),
            ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), text),
            ((role.PlaceholderText,), QColor("#8b8d94")),
            ((role.Highlight, role.Accent, role.Link), strong),
            ((role.HighlightedText,), QColor("white")),
        ):
            for each in roles:
                palette.setColor(each, color)
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#777a82" if name == "dark" else "#a2a4ab"))
    QApplication.setPalette(palette)


def icon(name: str, *, on_accent: bool = False) -> QIcon:
    return qtawesome.icon(name, color=_ink_on_accent if on_accent else _ink, color_disabled=_faded_ink)


def tinted_icon(name: str, color: QColor) -> QIcon:
    return qtawesome.icon(name, color=color)


def shade(share: float, toward: QColor | None = None) -> QColor:
    """The window's colour, moved by `share` toward the text's or another."""
    palette = QApplication.palette()
    start, end = palette.window().color(), toward or palette.windowText().color()
    pairs = zip(start.getRgb()[:3], end.getRgb()[:3], strict=True)
    return QColor(*(round((a or 0) + ((b or 0) - (a or 0)) * share) for a, b in pairs))


def accent() -> QColor:
    return QApplication.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)


def is_dark() -> bool:
    return shade(0).lightnessF() < 0.5


def backdrop() -> QColor:
    """Behind pictures."""
    return shade(0).darker(135 if is_dark() else 110)


def follow_palette() -> str:
    """Recolour the icons for the present palette, and return the style sheet for it."""
    on_accent = QColor("white" if accent().lightnessF() < 0.62 else "black")
    for color, source in ((_ink, shade(0.85)), (_faded_ink, shade(0.3)), (_ink_on_accent, on_accent)):
        color.setRgba(source.rgba())
    line, hover, muted, faded = (shade(share).name() for share in (0.16, 0.08, 0.66, 0.35))
    strong, tint = accent().name(), shade(0.22, accent()).name()
    # Fusion's own empty box all but vanishes on a dark window.
    checkbox = f"QCheckBox::indicator:unchecked {{ border: 1px solid {shade(0.45).name()}; }}" * is_dark()
    return f"""
        QToolBar {{ border: none; border-bottom: 1px solid {line}; padding: 4px {GAP}px; spacing: 4px; }}
        QToolBar::separator {{ background: {line}; width: 1px; margin: 6px; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 4px; }}
        QToolButton:hover, QToolButton:focus {{ background: {hover}; }}
        QToolButton:checked, QToolButton:pressed {{ background: {tint}; }}
        QToolButton[role=fold]:checked:!hover {{ background: none; }}
        QToolButton[role=outlined] {{ border-color: {line}; }}
        QToolButton[role=card] {{ border-color: {line}; border-radius: 8px; padding: 6px; }}
        QToolButton[role=card]:hover, QToolButton[role=card]:focus {{ border-color: {strong}; }}
        QPushButton[role=primary] {{
            background: {strong}; color: {on_accent.name()}; font-weight: 600;
            border: none; border-radius: 5px; padding: 7px 16px;
        }}
        QPushButton[role=primary]:hover, QPushButton[role=primary]:focus {{
            background: {accent().lighter(112).name()};
        }}
        QPushButton[role=primary]:disabled {{ background: {hover}; color: {faded}; }}
        QTabBar::tab {{ border: none; border-bottom: 2px solid {line}; padding: 9px 4px; color: {muted}; }}
        QTabBar::tab:hover {{ background: {hover}; }}
        QTabBar::tab:selected {{ border-color: {strong}; color: {shade(1).name()}; }}
        QTabBar::tab:disabled {{ color: {faded}; }}
        QLabel[role=title] {{ font-size: 22px; font-weight: 600; }}
        QLabel[role=heading] {{ font-weight: 600; }}
        QLabel[role=muted] {{ color: {muted}; }}
        QListWidget {{ border: 1px solid {line}; border-radius: 5px; padding: 3px; outline: none; }}
        QListWidget {{ activate-on-singleclick: 0; }}
        QListWidget::item {{ padding: 5px 2px; border-radius: 4px; }}
        QListWidget::item:selected {{ background: {tint}; color: {shade(1).name()}; }}
        {checkbox}
        QDoubleSpinBox:disabled {{ color: {muted}; }}
        QProgressBar {{ border: none; border-radius: 3px; background: {line}; max-height: 6px; }}
        QProgressBar::chunk {{ border-radius: 3px; background: {strong}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QStatusBar {{ border-top: 1px solid {line}; }}
        QStatusBar::item {{ border: none; }}
        #folder {{ border-top: 1px solid {line}; }}
        QPushButton[role=link] {{ border: none; padding: 4px 8px; color: {strong}; }}
        QPushButton[role=link]:hover, QPushButton[role=link]:focus {{ text-decoration: underline; }}
        #sidebar {{ border-left: 1px solid {line}; }}
        #banner {{ border-radius: 4px; background: {shade(0.22, ADDING).name()}; }}
        #banner[problem=true] {{ background: {shade(0.22, REMOVING).name()}; }}
    """


def logo() -> QIcon:
    return qtawesome.icon("mdi6.selection-ellipse-arrow-inside", color="#3e8fe0")
