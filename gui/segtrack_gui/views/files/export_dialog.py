"""Choosing what to export, in which format, and where."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from segtrack.settings import ExportSettings
from segtrack_gui.models.choices import Choices, Remembered
from segtrack_gui.models.files.exporting import ExportRequest, Offer
from segtrack_gui.models.files.work import Work
from segtrack_gui.views import theme
from segtrack_gui.views.controls import label, tooltip
from segtrack_gui.views.files.file_dialogs import beside, choose_folder
from segtrack_gui.views.layouts import column, holding, row
from segtrack_gui.views.settings_form import tick_for

LIST_WIDTH, DETAILS_WIDTH = 200, 300


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        remembered: Remembered,
        work: Work,
        offers: list[Offer],
        export: Callable[[ExportRequest], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._offers, self._export = offers, export
        self._last, self._layout = remembered.setdefault("export", {}), remembered["layout"]
        self._choices = Choices(ExportSettings, remembered)
        self.content = QComboBox()
        self.content.addItems([offer.title for offer in offers])
        self.format = QListWidget()
        self.format.setAccessibleName("Format")
        self.format.setFixedWidth(LIST_WIDTH)
        self.format.setStyleSheet("QListWidget::item { padding: 3px 4px }")
        self.format.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.format.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        formats = row(self.format, (self._build_details(), 1))

        self._suggested = (work.path if work.is_folder else beside(work.path)) / "segtrack-export"
        self.folder = QLineEdit(str(self._last.get("folder") or self._suggested))
        browse = QPushButton("Browse…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        if go := buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole):
            go.setDefault(True)
            self.folder.textChanged.connect(lambda text: go.setEnabled(bool(text.strip())))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._send)

        form = QFormLayout(self)
        form.setContentsMargins(*[2 * theme.GAP] * 4)
        form.setSpacing(theme.PADDING)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Export", self.content)
        form.addRow("Format", formats)
        form.addRow("Folder", row(self.folder, browse))
        form.addRow(buttons)
        self.content.currentIndexChanged.connect(self._show_formats)
        self.format.currentRowChanged.connect(self._describe)
        self._name = self._layout.get("format", "")
        self._show_formats()
        self.format.setFocus()

    @property
    def _offer(self) -> Offer:
        return self._offers[self.content.currentIndex()]

    def _build_details(self) -> QWidget:
        self._title, self._description = label(role="heading"), label(role="muted")
        self._description.setWordWrap(True)
        self.options = {setting.name: tick_for(setting, self._choices) for setting in self._choices.settings}
        parts = self._title, self._description, *self.options.values()
        details = holding(column(*parts, None, margins=(theme.GAP, 4, 0, 0)))
        details.setMinimumWidth(DETAILS_WIDTH)
        return details

    def _show_formats(self) -> None:
        """Those that do not suit come last, greyed out, and say why."""
        formats = self._offer.formats
        self._names = sorted(formats, key=lambda name: formats[name].objection is not None)
        with QSignalBlocker(self.format):
            self.format.clear()
            for each in map(formats.__getitem__, self._names):
                entry = QListWidgetItem(each.title, self.format)
                if each.objection:
                    entry.setFlags(Qt.ItemFlag.NoItemFlags)
                    entry.setToolTip(tooltip(each.objection))
        suits = self._name in formats and not formats[self._name].objection
        self.format.setCurrentRow(self._names.index(self._name) if suits else 0)

    def _describe(self, place: int) -> None:
        self._name = self._names[place]
        chosen = self._offer.formats[self._name]
        self._title.setText(chosen.title)
        self._description.setText(chosen.description)
        for name, tick in self.options.items():
            tick.setVisible(name in chosen.settings)

    def _browse(self) -> None:
        choose_folder(self, "Export to", lambda folder: self.folder.setText(str(folder)), Path(self.folder.text()))

    def _send(self) -> None:
        folder = Path(self.folder.text()).expanduser().absolute()
        # Only a folder that the user chose is offered again: the suggested one belongs to this file.
        self._last["folder"] = None if folder == self._suggested else folder
        self._layout["format"] = self._name
        self._export(ExportRequest(self._offer, self._name, folder, self._choices.values))
