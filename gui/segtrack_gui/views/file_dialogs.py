"""Choosing a file or a folder to open."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QWidget

from segtrack_gui.models.workspace import Workspace


def choose_file(parent: QWidget, workspace: Workspace) -> None:
    dialog = _dialog(parent, "Open an image or a video", workspace.open)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    if workspace.library.imported.value:
        from segtrack.media import IMAGE_SUFFIXES, VIDEO_SUFFIXES

        _filter(dialog, "Images and videos", {*IMAGE_SUFFIXES, *VIDEO_SUFFIXES})
    dialog.open()


def choose_folder(parent: QWidget, workspace: Workspace) -> None:
    dialog = _dialog(parent, "Open a folder of frames", workspace.open)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def choose_palette(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Use a saved palette", chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _filter(dialog, "Palettes", (".gpl", ".json", ".css", ".hex", ".txt"))
    dialog.open()


def choose_images(parent: QWidget, folder: Path, chosen: Callable[[list[Path]], object]) -> None:
    from segtrack.media import IMAGE_SUFFIXES

    dialog = QFileDialog(parent, "Share one palette with these images", str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
    _filter(dialog, "Images", IMAGE_SUFFIXES)
    dialog.open()


def _filter(dialog: QFileDialog, title: str, suffixes: Iterable[str]) -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(suffixes))
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([f"{title} ({patterns})", "All files (*)"])


def _dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
