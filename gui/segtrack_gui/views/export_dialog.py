"""Choosing what to export, in which format, and where."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QStandardPaths, Qt
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from segtrack.samples import sample_paths
from segtrack.settings import ExportSettings
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.exporting import ExportRequest, Offer
from segtrack_gui.views import theme
from segtrack_gui.views.controls import label
from segtrack_gui.views.settings_form import SettingsForm


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        offers: list[Offer],
        export: Callable[[ExportRequest], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self._offers, self._export = offers, export
        self._last = document.remembered.setdefault("export", {})
        self._choices = Choices(ExportSettings, document.remembered)
        self.content, self.format = QComboBox(), QComboBox()
        self.content.addItems([offer.title for offer in offers])
        self._description = label(role="muted")
        self._description.setWordWrap(True)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._description.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._settings = SettingsForm(self._choices)
        self.folder = QLineEdit(str(self._last.get("folder") or _suggested_folder(document.project.path)))
        folder_row = QHBoxLayout()
        folder_row.addWidget(self.folder)
        browse = QPushButton("Browse…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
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
        form.addRow("Format", self.format)
        form.addRow("", self._description)
        form.addRow("Folder", folder_row)
        form.addRow("", self._settings)
        form.addRow(buttons)
        self.content.currentIndexChanged.connect(self._show_formats)
        self.format.currentIndexChanged.connect(self._describe)
        self._show_formats()
        self.format.setFocus()

    @property
    def _offer(self) -> Offer:
        return self._offers[self.content.currentIndex()]

    def _show_formats(self) -> None:
        wanted = self.format.currentData() or self._last.get("format")
        self.format.clear()
        for name, (title, _) in self._offer.formats.items():
            self.format.addItem(title, name)
        self.format.setCurrentIndex(max(self.format.findData(wanted), 0))
        self._settings.setVisible(self._offer.has_settings)

    def _describe(self) -> None:
        if name := self.format.currentData():
            self._description.setText(self._offer.formats[name][1])

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export to", self.folder.text()):
            self.folder.setText(folder)

    def _send(self) -> None:
        folder = Path(self.folder.text()).expanduser().absolute()
        self._last.update(format=self.format.currentData(), folder=folder)
        self._export(ExportRequest(self._offer, self.format.currentData(), folder, self._choices.values))


def _suggested_folder(source: Path) -> Path:
    """Beside the source, unless that is a sample, which lies among the installed files."""
    if source in sample_paths():
        return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)) / "segtrack-export"
    return source.absolute().parent / "segtrack-export"
