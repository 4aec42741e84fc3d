"""One row for each object. A row holds only the name, and the rest is painted, so that thousands stay fast."""

from enum import Enum
from itertools import groupby

from PyQt6.QtCore import QEvent, QItemSelection, QModelIndex, QPoint, QRect, QSignalBlocker, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QHelpEvent, QIcon, QMouseEvent, QPainter
from PyQt6.QtWidgets import QLineEdit, QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QToolTip, QWidget

from segtrack.project import ProjectObject
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.models.labeling.objects import Objects
from segtrack_gui.views import theme
from segtrack_gui.views.controls import tooltip

BUTTON_WIDTH = 24
MOST_CLASS_SHARE = 0.45
"""Of the room for text. The name has the rest."""
LOCKS, EYES = ("lock-open-variant-outline", "lock"), ("eye-outline", "eye-off")
ELIDE = Qt.TextElideMode.ElideRight


class Part(Enum):
    COLOR = "Change the colour"
    TEXT = "Double-click to rename"
    LOCK = "Lock or unlock (L)"
    EYE = "Hide or show (H)"


def part_areas(row: QRect) -> dict[Part, QRect]:
    button = QRect(row.left(), row.top(), BUTTON_WIDTH, row.height())
    return {
        Part.COLOR: button,
        Part.TEXT: row.adjusted(BUTTON_WIDTH, 0, -2 * BUTTON_WIDTH, 0),
        Part.LOCK: button.translated(row.width() - 2 * BUTTON_WIDTH, 0),
        Part.EYE: button.translated(row.width() - BUTTON_WIDTH, 0),
    }


class ObjectRows(QListWidget):
    color_clicked = pyqtSignal(object)

    def __init__(self, document: Document, objects: Objects) -> None:
        super().__init__()
        self._document, self._objects = document, objects
        self.shown: list[ProjectObject] = []
        self._names: list[str] = []
        self._looks: object = None
        self._on_button = False
        self.setAccessibleName("Objects")
        self.setItemDelegate(_RowPainter(self))
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.setMinimumHeight(80)
        self.itemSelectionChanged.connect(lambda: objects.choose(self._selected_items()))
        self.itemChanged.connect(lambda row: self._renamed(self.row(row), row.text()))
        follow(self._show, document.changed, objects.chosen)

    def start_renaming(self) -> None:
        if (item := self._document.selected.value) and (row := self.item(self.shown.index(item))):
            with QSignalBlocker(self):
                row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
            self.editItem(row)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        hit = self._hit(event.pos()) if event and event.button() == Qt.MouseButton.LeftButton else None
        self._on_button = bool(hit and hit[1] is not Part.TEXT)
        match hit:
            case item, Part.COLOR:
                self.color_clicked.emit(item)
            case item, Part.LOCK:
                self._objects.toggle_locked([item])
            case item, Part.EYE:
                self._objects.toggle_hidden([item])
            case _:
                super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if not self._on_button:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if not self._on_button:
            super().mouseReleaseEvent(event)
        self._on_button = False

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self.mousePressEvent(event)
        if event and not self._on_button and self._hit(event.pos()):
            self.start_renaming()

    def viewportEvent(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent) and (hit := self._hit(event.pos())):
            item, part = hit
            text = f"{item.name}, of class {item.category}. {part.value}" if part is Part.TEXT else part.value
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _hit(self, point: QPoint) -> tuple[ProjectObject, Part] | None:
        if not (index := self.indexAt(point)).isValid():
            return None
        areas = part_areas(self.visualRect(index))
        return self.shown[index.row()], next((part for part in areas if areas[part].contains(point)), Part.TEXT)

    def _selected_items(self) -> list[ProjectObject]:
        model = self.selectionModel()
        spans = model.selection() if model else QItemSelection()
        rows = {row for at in range(len(spans)) for row in range(spans[at].top(), spans[at].bottom() + 1)}
        return [self.shown[row] for row in sorted(rows)]

    def _show(self) -> None:
        self.shown = self._document.project.objects[:]
        names, picked = [item.name for item in self.shown], set(self._objects.chosen.value)
        with QSignalBlocker(self):
            if names != self._names:
                self._replace_names(names)
            if picked != set(self._selected_items()):
                self._select(picked)
        looks = [(item.category, item.color, item.hidden, item.locked, item in picked) for item in self.shown]
        if looks != self._looks and (viewport := self.viewport()):  # Tracking changes the project, and none of these.
            self._looks = looks
            viewport.update()

    def _replace_names(self, names: list[str]) -> None:
        """Only the stretch that differs, which keeps the scroll position."""
        old, self._names = self._names, names
        start = _common_length(old, names)
        end = _common_length(old[start:][::-1], names[start:][::-1])
        if len(old) == len(names) == start + end + 1 and (row := self.item(start)):
            row.setText(names[start])
        elif model := self.model():
            self.clearSelection()
            model.removeRows(start, len(old) - start - end)
            self.insertItems(start, names[start : len(names) - end])

    def _select(self, chosen: set[ProjectObject]) -> None:
        selection, model, selecting = QItemSelection(), self.model(), self.selectionModel()
        assert model
        assert selecting
        for wanted, run in groupby(range(len(self.shown)), lambda row: self.shown[row] in chosen):
            if wanted:
                rows = list(run)
                selection.select(model.index(rows[0], 0), model.index(rows[-1], 0))
        selecting.select(selection, selecting.SelectionFlag.ClearAndSelect)
        item = self._document.selected.value
        self.setCurrentRow(self.shown.index(item) if item in self.shown else -1, selecting.SelectionFlag.NoUpdate)

    def _renamed(self, row: int, name: str) -> None:
        self._names[row] = name
        self._objects.rename(self.shown[row], name)
        self._show()  # Puts the old name back if the new one was refused.


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: ObjectRows) -> None:
        super().__init__(rows)
        self._rows = rows
        self._icons = {name: theme.icon(f"mdi6.{name}") for name in (*LOCKS, *EYES)}

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(4 * BUTTON_WIDTH, option.fontMetrics.height() + 10)

    def initStyleOption(self, option: QStyleOptionViewItem | None, index: QModelIndex) -> None:
        super().initStyleOption(option, index)
        if option:
            option.text = ""

    def updateEditorGeometry(self, editor: QWidget | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        if editor:
            editor.setGeometry(part_areas(option.rect)[Part.TEXT])

    def createEditor(self, parent: QWidget | None, option: QStyleOptionViewItem, index: QModelIndex) -> QWidget:
        return QLineEdit(parent)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        super().paint(painter, option, index)
        if not painter:
            return
        item, areas, metrics = self._rows.shown[index.row()], part_areas(option.rect), option.fontMetrics
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(*item.color))
        painter.drawRoundedRect(_middle(areas[Part.COLOR], 12), 3, 3)
        text, middle = areas[Part.TEXT].adjusted(2, 0, -4, 0), Qt.AlignmentFlag.AlignVCenter
        if item.name != f"{item.category} {item.id}":
            category = metrics.elidedText(item.category, ELIDE, round(MOST_CLASS_SHARE * text.width()))
            painter.setPen(theme.shade(0.55))
            painter.drawText(text, middle | Qt.AlignmentFlag.AlignRight, category)
            text.adjust(0, 0, -metrics.horizontalAdvance(category) - theme.GAP, 0)
        painter.setPen(theme.shade(0.5 if item.hidden else 1))
        painter.drawText(text, middle, metrics.elidedText(item.name, ELIDE, text.width()))
        for part, names, is_set in (Part.LOCK, LOCKS, item.locked), (Part.EYE, EYES, item.hidden):
            look = QIcon.Mode.Normal if is_set else QIcon.Mode.Disabled
            self._icons[names[is_set]].paint(painter, _middle(areas[part], 16), mode=look)
        painter.restore()


def _middle(area: QRect, side: int) -> QRect:
    square = QRect(0, 0, side, side)
    square.moveCenter(area.center())
    return square


def _common_length(names: list[str], others: list[str]) -> int:
    differing = (at for at, (name, other) in enumerate(zip(names, others, strict=False)) if name != other)
    return next(differing, min(len(names), len(others)))
