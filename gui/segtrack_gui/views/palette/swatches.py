"""The colours of a palette, to highlight, copy, pin and turn into objects."""

from PyQt6.QtCore import QModelIndex, QRectF, QSignalBlocker, QSize, Qt
from PyQt6.QtGui import QBrush, QColor, QKeySequence, QPainter, QPen
from PyQt6.QtWidgets import (
    QApplication,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from segtrack_gui.models.events import follow
from segtrack_gui.models.palette.quantizer import NOISE, Quantizer
from segtrack_gui.views import painting, theme
from segtrack_gui.views.controls import ElidedLabel, action, tool_button
from segtrack_gui.views.layouts import column, row

SHARE = Qt.ItemDataRole.UserRole


class Swatches(QWidget):
    def __init__(self, quantizer: Quantizer) -> None:
        super().__init__()
        self._quantizer = quantizer
        help = "Copy the hex value of the highlighted colour, or of all of them"
        self.copy = action(self, "Copy", self._copy, QKeySequence.StandardKey.Copy, icon="mdi6.content-copy", help=help)
        self.pin = action(self, "Pin", self._pin, "K", icon="mdi6.pin-outline", help="Keep this colour in the palette")
        self.pin.setCheckable(True)
        self.make_object = action(
            self, "Object", quantizer.make_object, "O", icon="mdi6.plus", help="Make an object of this colour's pixels"
        )
        self.title = ElidedLabel(role="muted")
        self.tiles = QListWidget()
        self.tiles.setAccessibleName("Palette")
        self.tiles.setFlow(QListWidget.Flow.LeftToRight)
        self.tiles.setWrapping(True)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setUniformItemSizes(True)
        self.tiles.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.tiles.setItemDelegate(Tile(self.tiles, quantizer))
        self.tiles.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.tiles.itemClicked.connect(lambda tile: quantizer.toggle(tile.text()))
        self.tiles.itemActivated.connect(lambda tile: self._choose_and_copy(tile.text()))

        header = row((self.title, 1), *(tool_button(each, with_text=True) for each in self.actions()), gap=0)
        self.setLayout(column(header, self.tiles, gap=0))
        follow(self._fill, quantizer.shown)
        follow(self._show_chosen, quantizer.shown, quantizer.chosen, quantizer.pinned)

    def _fill(self) -> None:
        shown = self._quantizer.shown.value
        with QSignalBlocker(self.tiles):
            self.tiles.clear()
            for place, (name, share) in enumerate(shown.swatches if shown else []):
                self.tiles.addItem(name)
                if tile := self.tiles.item(place):
                    tile.setData(SHARE, share)

    def _show_chosen(self) -> None:
        name = self._quantizer.chosen.value
        self.title.setText(name or "Swatches")
        self.copy.setEnabled(bool(self._quantizer.shown.value) and name != NOISE)
        self.copy.setText("Copy" if name else "Copy all")
        self.pin.setEnabled(name not in (None, NOISE))
        self.pin.setChecked(name in self._quantizer.pinned.value)
        self.make_object.setEnabled(name is not None)
        for tile in self.tiles.findItems(name or "", Qt.MatchFlag.MatchExactly)[:1]:
            self.tiles.setCurrentItem(tile)
        if viewport := self.tiles.viewport():
            viewport.update()

    def _choose_and_copy(self, name: str) -> None:
        self._quantizer.chosen.set(name)
        self.copy.trigger()

    def _copy(self) -> None:
        if (clipboard := QApplication.clipboard()) and (shown := self._quantizer.shown.value):
            chosen = self._quantizer.chosen.value
            clipboard.setText(chosen or "\n".join(name for name, _ in shown.swatches if name != NOISE))
            self.title.setText(f"Copied {chosen or 'the palette'}")

    def _pin(self) -> None:
        if name := self._quantizer.chosen.value:
            (self._quantizer.pin if self.pin.isChecked() else self._quantizer.unpin)(name)


class Tile(QStyledItemDelegate):
    def __init__(self, parent: QWidget, quantizer: Quantizer) -> None:
        super().__init__(parent)
        self._quantizer = quantizer

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(option.fontMetrics.horizontalAdvance("#dddddd") + 16, 2 * option.fontMetrics.height() + 14)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        name, share, area = index.data(), index.data(SHARE), QRectF(option.rect)
        color = theme.shade(0.1) if name == NOISE else QColor(name)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if name == self._quantizer.chosen.value:
            painter.setPen(QPen(theme.accent(), 2))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 6, 6)
        elif (
            QStyle.StateFlag.State_HasFocus in option.state
            and QStyle.StateFlag.State_KeyboardFocusChange in option.state
        ):
            painter.setPen(QPen(theme.accent(), 1, Qt.PenStyle.DotLine))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 6, 6)
        area.adjust(3, 3, -3, -3)
        painter.setPen(QPen(theme.shade(0.2), 0.5))
        painter.setBrush(QBrush(theme.shade(0.25), Qt.BrushStyle.Dense6Pattern) if name == NOISE else color)
        painter.drawRoundedRect(area, 4, 4)
        ink = painting.ink_on(color)
        painter.setPen(ink)
        text = f"{name}\n{share:.1%}" if share >= 0.0005 or share == 0 else f"{name}\n<0.1%"
        painter.drawText(area.adjusted(5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        if name in self._quantizer.pinned.value:
            corner = QRectF(area.right() - 16, area.bottom() - 18, 15, 15)
            theme.tinted_icon("mdi6.pin", ink).paint(painter, corner.toRect())
        painter.restore()
