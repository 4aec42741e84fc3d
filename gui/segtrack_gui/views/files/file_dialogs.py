"""Choosing files and folders. Each dialog returns at once, and calls back."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QWidget

from segtrack.samples import sample_paths
from segtrack_gui.models.places import pasted_folder
lazy from segtrack.media import IMAGE_SUFFIXES

type Chosen = Callable[[Path], object]


def beside(source: Path) -> Path:
    """Where to suggest writing. Samples and pasted pictures lie where nobody would look."""
    is_ours = source in sample_paths() or source.parent == pasted_folder()
    return Path.home() if is_ours else source.absolute().parent


def choose_file(
    parent: QWidget, title: str, chosen: Chosen, start: Path | None = None, kind: str = "", suffixes: Iterable[str] = ()
) -> QFileDialog:
    dialog = _dialog(parent, title, chosen, start, QFileDialog.FileMode.ExistingFile)
    if suffixes:
        _filter(dialog, kind, suffixes)
    dialog.open()
    return dialog


def choose_folder(parent: QWidget, title: str, chosen: Chosen, start: Path | None = None) -> QFileDialog:
    dialog = _dialog(parent, title, chosen, start, QFileDialog.FileMode.Directory)
    dialog.open()
    return dialog


def choose_target(parent: QWidget, title: str, kind: str, suggestion: Path, chosen: Chosen) -> None:
    """Asks before it gives a file that exists."""
    dialog = _dialog(parent, title, chosen, suggestion.parent, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{kind} (*{suggestion.suffix})")
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    dialog.open()


def choose_palette(parent: QWidget, chosen: Chosen) -> None:
    choose_file(parent, "Use a saved palette", chosen, None, "Palettes", (".gpl", ".json", ".css", ".hex", ".txt"))


def choose_images(parent: QWidget, folder: Path, chosen: Callable[[list[Path]], object]) -> None:
    title = "Share one palette with these images"
    dialog = _dialog(parent, title, lambda _: None, folder, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
    _filter(dialog, "Images", IMAGE_SUFFIXES)
    dialog.open()


def _filter(dialog: QFileDialog, title: str, suffixes: Iterable[str]) -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(suffixes))
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([f"{title} ({patterns})", "All files (*)"])


def _dialog(parent: QWidget, title: str, chosen: Chosen, start: Path | None, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start or ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
