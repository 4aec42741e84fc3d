"""The methods side by side. A click on one chooses it."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QRectF, QSizeF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QAbstractButton, QDialog, QGridLayout, QSizePolicy, QWidget

from segtrack.settings import choice_title
from segtrack_gui.models.palette.comparison import METHODS, Comparison
from segtrack_gui.views import painting, theme
from segtrack_gui.views.controls import label

COLUMNS = 4
WINDOW_SHARE = 0.92


class ComparisonDialog(QDialog):
    def __init__(self, parent: QWidget, comparison: Comparison, choose: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare methods")
        self.cards = {method: Card(method, comparison) for method in METHODS}
        grid = QGridLayout(self)
        for place, (method, card) in enumerate(self.cards.items()):
            card.clicked.connect(self.accept)
            card.clicked.connect(partial(choose, method))
            grid.addWidget(card, *divmod(place, COLUMNS))
        note = label("Click a method to use it. Error is the RMS difference in RGB levels; lower is closer.", "muted")
        grid.addWidget(note, grid.rowCount(), 0, 1, COLUMNS)
        self.finished.connect(comparison.stop)
        comparison.subscribe(self.update)

    def present(self, window: QWidget, method: str) -> None:
        self.resize(window.size() * WINDOW_SHARE)
        self.cards[method].setFocus()
        self.open()


class Card(QAbstractButton):
    def __init__(self, method: str, comparison: Comparison) -> None:
        super().__init__()
        self._method, self._comparison = method, comparison
        self.setText(choice_title(method))
        self.setMinimumSize(170, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def figures(self) -> str:
        entry = self._comparison.entries.get(self._method)
        if entry is None:
            return "Working…" if self._comparison.worker.busy else "Stopped"
        colors = f"{entry.n_colors} colour{'s' * (entry.n_colors != 1)}"
        return f"{colors}  ·  error {entry.error:.1f}  ·  {entry.seconds * 1000:,.0f} ms"

    def paintEvent(self, event: QPaintEvent | None) -> None:
        line, inner = self.fontMetrics().height(), QRectF(self.rect()).adjusted(8, 8, -8, -8)
        room = inner.adjusted(0, 0, 0, -2 * line - 8)
        with QPainter(self) as painter:
            if entry := self._comparison.entries.get(self._method):
                target = QRectF(room)
                target.setSize(QSizeF(*entry.picture.size).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
                target.moveCenter(room.center())
                painting.draw_preview(painter, entry.picture, target, room, self.devicePixelRatioF())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.accent() if self.underMouse() or self.hasFocus() else theme.shade(0.16), 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
            painter.setPen(theme.shade(0.66))
            painter.drawText(inner, Qt.AlignmentFlag.AlignBottom, self.figures)
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(theme.shade(1))
            painter.drawText(inner.adjusted(0, 0, 0, -line - 2), Qt.AlignmentFlag.AlignBottom, self.text())
