"""Pasting a picture, and copying objects as a cut-out."""

import tempfile
import time
from pathlib import Path

from PyQt6.QtCore import QMimeData
from PyQt6.QtGui import QGuiApplication, QImage

from segtrack.errors import FileError
from segtrack.outputs import writing
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.jobs import Job, Worker
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.places import pasted_folder
lazy from segtrack.exporters.rasters import cut_out

PNG_QUALITY = 80
"""Qt's way to ask for light compression, which is several times faster."""


def local_path(data: QMimeData | None) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None) if data else None


def paste(workspace: Workspace) -> None:
    """A copied file is opened where it is. A picture becomes a file, since a project refers to one."""
    clipboard = QGuiApplication.clipboard()
    assert clipboard
    if path := local_path(clipboard.mimeData()):
        workspace.open_any(path)
    elif (image := clipboard.image()).isNull():
        workspace.notice.set(Notice("The clipboard holds no picture."))
    else:
        Worker(workspace.jobs, must_end=True).submit(lambda _: _keep(image), workspace.open, title="Pasting")


def copy_cut_out(workspace: Workspace) -> None:
    """Of the selected object, or else of all that are shown."""
    document = workspace.document.value
    assert document
    frame, selected = document.playhead.scene.value.frame, document.selected.value
    visible = document.project.visible(frame.index)
    states = [state for item, state in visible if (item is selected if selected else not item.hidden)]
    if not states:
        document.tell(Notice(f"{selected.name} is not in this frame." if selected else "There is no object to copy."))
        return

    def cut(_: Job) -> QImage:
        pixels = cut_out(frame.image, states, crop=True)
        height, width = pixels.shape[:2]
        data = pixels.tobytes()
        return QImage(data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()

    def put(image: QImage) -> None:
        if clipboard := QGuiApplication.clipboard():
            clipboard.setImage(image)
        document.tell(Notice(f"Copied {selected.name if selected else 'the objects'} as a cut-out", is_problem=False))

    Worker(workspace.jobs).submit(cut, put)


def _keep(image: QImage) -> Path:
    try:
        return _write(image, pasted_folder())
    except FileError:  # The home folder is read-only.
        return _write(image, Path(tempfile.mkdtemp(prefix="segtrack-")))


def _write(image: QImage, folder: Path) -> Path:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        prefix = time.strftime("pasted-%Y-%m-%d-")
        with tempfile.NamedTemporaryFile(dir=folder, prefix=prefix, suffix=".png", delete=False) as file:
            path = Path(file.name)
    if not image.save(str(path), "PNG", PNG_QUALITY):
        raise FileError(f"Cannot write to {folder}.")
    return path
