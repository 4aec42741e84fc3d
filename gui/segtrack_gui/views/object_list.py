"""The objects of the project, to select, rename and delete."""

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QColor, QIcon, QKeySequence, QPainter, QPixmap
from PyQt6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from segtrack.errors import InputError
from segtrack.overlays import object_color
from segtrack.project import ProjectObject
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action, label, tool_button


class ObjectList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: list[ProjectObject] = []
        self.new = action(
            self,
            "&New object",
            document.start_new_object,
            "N",
            icon="mdi6.plus",
            help="New object: the next click or box makes it",
        )
        self.rename = action(self, "&Rename", self._edit, "F2", icon="mdi6.pencil-outline")
        self.delete = action(
            self,
            "&Delete",
            document.delete_selected,
            QKeySequence.StandardKey.Delete,
            "Backspace",
            icon="mdi6.trash-can-outline",
        )
        self.rows = QListWidget()
        self.rows.setAccessibleName("Objects")
        self.rows.setUniformItemSizes(True)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.setEditTriggers(QListWidget.EditTrigger.DoubleClicked)
        self.rows.setMinimumHeight(80)
        self.rows.itemSelectionChanged.connect(self._select)
        self.rows.itemChanged.connect(self._renamed)

        header = QHBoxLayout()
        header.setSpacing(0)
        header.addWidget(label("Objects", "heading"), 1)
        for each in self.actions():
            header.addWidget(tool_button(each))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(theme.PADDING, 0, theme.PADDING, theme.PADDING)
        layout.setSpacing(4)
        layout.addLayout(header)
        layout.addWidget(self.rows)
        follow(self._show, document.changed, document.selected)

    def _show(self) -> None:
        objects, selected = self._document.project.objects, self._document.selected.value
        with QSignalBlocker(self.rows):
            if objects != self._shown:
                self._shown = objects[:]
                self.rows.clear()
                for item in objects:
                    row = QListWidgetItem(_swatch(QColor(*object_color(item.id))), item.name)
                    row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
                    self.rows.addItem(row)
            for index, item in enumerate(objects):
                if shown := self.rows.item(index):
                    shown.setText(item.name)
            if selected in objects:
                self.rows.setCurrentRow(objects.index(selected))
            else:
                self.rows.setCurrentRow(-1)
                self.rows.clearSelection()
        self.rename.setEnabled(selected is not None)
        self.delete.setEnabled(selected is not None)

    def _select(self) -> None:
        rows = self.rows.selectedIndexes()
        self._document.selected.set(self._shown[rows[0].row()] if rows else None)

    def _edit(self) -> None:
        self.rows.editItem(self.rows.currentItem())

    def _renamed(self, row: QListWidgetItem) -> None:
        try:
            self._document.project.rename(self._shown[self.rows.row(row)], row.text())
        except InputError as error:
            self._document.jobs.report(error)
            self._show()


def _swatch(color: QColor) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRoundedRect(4, 4, 40, 40, 10, 10)
    swatch = QIcon(pixmap)
    swatch.addPixmap(pixmap, QIcon.Mode.Selected)  # Otherwise selecting a row would tint its colour.
    return swatch
