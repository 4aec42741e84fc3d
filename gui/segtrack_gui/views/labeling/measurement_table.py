"""The sortable table of measurements. Only the cells in sight are ever read."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtWidgets import QHeaderView, QTableView, QWidget

from segtrack_gui.models.events import follow
from segtrack_gui.models.labeling.tabulator import SUBJECTS, Tabulator
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ElidedLabel, action, tool_button
from segtrack_gui.views.layouts import column, row
from segtrack_gui.views.settings_form import chooser

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
ROOT = QModelIndex()


class Rows(QAbstractTableModel):
    def __init__(self, tabulator: Tabulator) -> None:
        super().__init__()
        self._tabulator = tabulator
        self._sorting = 0, False
        self._names: list[str] = []
        self._columns: list[Any] = []
        self.order = np.arange(0)
        """The table's row at each place on the screen."""
        follow(self._load, tabulator.table)

    def place_of(self, row: int) -> int:
        return int(np.argmax(self.order == row))

    def rowCount(self, parent: QModelIndex = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: QModelIndex = ROOT) -> int:
        return len(self._names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self._names[section].removeprefix("mean_").replace("_", " ").capitalize()
        return None

    def data(self, index: QModelIndex, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            value = self._columns[index.column()][self.order[index.row()]]
            if isinstance(value, np.floating):
                return f"{value:,.1f}" if abs(value) >= 10 else f"{value:.3g}"
            return value if isinstance(value, str) else f"{value:,}"
        if role == Role.TextAlignmentRole:
            return Align.AlignVCenter | (Align.AlignRight if index.column() else Align.AlignLeft)
        if role == Role.BackgroundRole and self.order[index.row()] == self._tabulator.pointed.value:
            return theme.shade(0.25, theme.accent())
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = max(column, 0), order == Qt.SortOrder.DescendingOrder
        self._load()

    def _load(self) -> None:
        table, (column, descending) = self._tabulator.table.value, self._sorting
        self.beginResetModel()
        if table is None:
            self.order = np.arange(0)  # The headings stay, so that they do not flicker as a slider moves.
        else:
            self._names, self._columns = list(table.columns), list(table.columns.values())
            self.order = table.order(self._names[min(column, len(self._names) - 1)], descending)
        self.endResetModel()


class MeasurementTable(QWidget):
    def __init__(self, tabulator: Tabulator, save: Callable[[], object]) -> None:
        super().__init__()
        self._tabulator = tabulator
        self._following = False
        self.subjects = chooser(SUBJECTS, tabulator.subject)
        self.save = action(self, "Save as CSV…", save, icon="mdi6.content-save-outline")
        self._note = ElidedLabel(role="muted")
        self.rows = Rows(tabulator)
        self.view = view = QTableView()
        view.setAccessibleName("Measurements")
        view.setModel(self.rows)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        across, down, selection = view.horizontalHeader(), view.verticalHeader(), view.selectionModel()
        assert across is not None
        assert down is not None
        assert selection
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setHighlightSections(False)
        across.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        down.hide()
        down.setDefaultSectionSize(self.fontMetrics().height() + 8)
        view.setSortingEnabled(True)
        selection.selectionChanged.connect(self._choose)
        self.rows.modelReset.connect(self._show_chosen)

        header = row(self.subjects, (self._note, 1), tool_button(self.save, with_text=True))
        self.setLayout(column(header, view, margins=(theme.PADDING, 0, theme.PADDING, theme.GAP), gap=4))
        follow(self._show_table, tabulator.table)
        tabulator.chosen.subscribe(self._show_chosen)
        tabulator.pointed.subscribe(self._show_pointed)

    def _show_table(self) -> None:
        table = self._tabulator.table.value
        self.save.setEnabled(bool(table))
        empty = "" if table is None else "Nothing in this picture has a mask yet."
        self._note.setText("Sizes in pixels, and mean colours in the file's own values" if table else empty)

    def _choose(self) -> None:
        if not self._following:
            cells = self.view.selectedIndexes()
            self._tabulator.choose(int(self.rows.order[cells[0].row()]) if cells else None)

    def _show_chosen(self) -> None:
        chosen = self._tabulator.chosen.value
        self._following = True
        if chosen is None:
            self.view.clearSelection()
        else:
            self.view.selectRow(self.rows.place_of(chosen))
        self._following = False

    def _show_pointed(self) -> None:
        if (pointed := self._tabulator.pointed.value) is not None:
            self.view.scrollTo(self.rows.index(self.rows.place_of(pointed), 0))
        if viewport := self.view.viewport():
            viewport.update()
