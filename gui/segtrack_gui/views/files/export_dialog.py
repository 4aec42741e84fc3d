"""Choosing what to export, in which format, and where."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from segtrack.settings import ExportSettings
from segtrack_gui.models.choices import Choices, Remembered
from segtrack_gui.models.files.exporting import ExportRequest, Offer
from segtrack_gui.models.files.work import Work
from segtrack_gui.views import theme
from segtrack_gui.views.controls import label, tooltip
from segtrack_gui.views.files.file_dialogs import beside, choose_folder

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
        formats = QHBoxLayout()
        formats.addWidget(self.format)
        formats.addWidget(self._build_details(), 1)
        suggested = (work.path if work.is_folder else beside(work.path)) / "segtrack-export"
        self.folder = QLineEdit(str(self._last.get("folder") or suggested))
        browse = QPushButton("Browse…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
        folder_row = QHBoxLayout()
        folder_row.addWidget(self.folder)
        folder_row.addWidget(browse)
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
        form.addRow("Folder", folder_row)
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
        details = QWidget()
        details.setMinimumWidth(DETAILS_WIDTH)
        self._title, self._description = label(role="heading"), label(role="muted")
        self._description.setWordWrap(True)
        column = QVBoxLayout(details)
        column.setContentsMargins(theme.GAP, 4, 0, 0)
        column.setSpacing(theme.GAP)
        column.addWidget(self._title)
        column.addWidget(self._description)
        self.options: dict[str, QCheckBox] = {}
        for setting in self._choices.settings:
            column.addWidget(tick := QCheckBox(setting.title))
            tick.setToolTip(tooltip(setting.help))
            tick.setChecked(self._choices.values[setting.name])
            tick.toggled.connect(lambda ticked, name=setting.name: self._choices.update(**{name: ticked}))
            self.options[setting.name] = tick
        column.addStretch()
        return details

    def _show_formats(self) -> None:
        """Those that do not suit come last, greyed out, and say why."""
        formats = self._offer.formats
        self._names = sorted(formats, key=lambda name: formats[name].objection is not None)
        with QSignalBlocker(self.format):
            self.format.clear()
            for each in map(formats.__getitem__, self._names):
                row = QListWidgetItem(each.title, self.format)
                if each.objection:
                    row.setFlags(Qt.ItemFlag.NoItemFlags)
                    row.setToolTip(tooltip(each.objection))
        suits = self._name in formats and not formats[self._name].objection
        self.format.setCurrentRow(self._names.index(self._name) if suits else 0)

    def _describe(self, row: int) -> None:
        self._name = self._names[row]
        chosen = self._offer.formats[self._name]
        self._title.setText(chosen.title)
        self._description.setText(chosen.description)
        for name, tick in self.options.items():
            tick.setVisible(name in chosen.settings)

    def _browse(self) -> None:
        choose_folder(self, "Export to", lambda folder: self.folder.setText(str(folder)), Path(self.folder.text()))

    def _send(self) -> None:
        folder = Path(self.folder.text()).expanduser().absolute()
        self._last["folder"], self._layout["format"] = folder, self._name
        self._export(ExportRequest(self._offer, self._name, folder, self._choices.values))
