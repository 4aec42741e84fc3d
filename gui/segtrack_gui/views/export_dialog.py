"""Choosing what to export, in which format, and where."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QStandardPaths, Qt
from PyQt6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from segtrack.exporters import FORMATS
from segtrack.samples import sample_paths
from segtrack.segmentation import Segmentation
from segtrack.settings import ExportSettings
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.exporting import ExportRequest
from segtrack_gui.views import theme
from segtrack_gui.views.controls import label
from segtrack_gui.views.settings_form import SettingsForm, chooser


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        regions: Segmentation | None,
        export: Callable[[ExportRequest], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self._regions, self._export = regions, export
        self._last = document.remembered.setdefault("export", {})
        self._choices = Choices(ExportSettings, document.remembered)
        count = len(document.project.objects)
        contents = {"objects": f"The {count} objects" if count > 1 else "The object"} if count else {}
        if regions is not None:
            contents["regions"] = f"Every region of the segmentation ({regions.n_regions:,})"
        self._content = Value(next(iter(contents)))
        self._format = Value(self._last.get("format", next(iter(FORMATS))))
        self.content = chooser(contents, self._content)
        self.format = chooser({name: each.title for name, each in FORMATS.items()}, self._format)
        description = label(role="muted")
        description.setWordWrap(True)
        description.setAlignment(Qt.AlignmentFlag.AlignTop)
        description.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        follow(lambda: description.setText(FORMATS[self._format.value].description), self._format)
        self.folder = QLineEdit(str(self._last.get("folder") or _suggested_folder(document.project.path)))
        folder_row = QHBoxLayout()
        folder_row.addWidget(self.folder)
        browse = QPushButton("Browse…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
        folder_row.addWidget(browse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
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
        form.addRow("", description)
        form.addRow("Folder", folder_row)
        form.addRow("", SettingsForm(self._choices))
        form.addRow(buttons)
        self.format.setFocus()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export to", self.folder.text()):
            self.folder.setText(folder)

    def _send(self) -> None:
        folder = Path(self.folder.text()).expanduser().absolute()
        self._last.update(format=self._format.value, folder=folder)
        regions = self._regions if self._content.value == "regions" else None
        self._export(ExportRequest(self._format.value, folder, self._choices.values, regions))


def _suggested_folder(source: Path) -> Path:
    """Beside the source, unless that is a sample, which lies among the installed files."""
    if source in sample_paths():
        return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)) / "segtrack-export"
    return source.absolute().parent / "segtrack-export"
