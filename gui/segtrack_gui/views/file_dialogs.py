"""Choosing a file or a folder to open."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QWidget

from segtrack_gui.models.workspace import Workspace


def choose_file(parent: QWidget, workspace: Workspace) -> None:
    dialog = _dialog(parent, "Open an image or a video", workspace.open)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    if workspace.library.imported.value:
        from segtrack.media import IMAGE_SUFFIXES, VIDEO_SUFFIXES

        suffixes = sorted({*IMAGE_SUFFIXES, *VIDEO_SUFFIXES})
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([f"Images and videos ({patterns})", "All files (*)"])
    dialog.open()


def choose_folder(parent: QWidget, workspace: Workspace) -> None:
    dialog = _dialog(parent, "Open a folder of frames", workspace.open)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def _dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
