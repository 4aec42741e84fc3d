"""The way to the camera's dialog. This loads before the first paint, and the dialog does not."""

from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.jobs import Job, Worker
from segtrack_gui.models.library import import_library


def open_camera(window: QWidget, workspace: Workspace) -> None:
    """No camera is switched on until the user presses Start."""

    def load(_: Job) -> None:
        import_library()
        import segtrack_gui.views.video.camera_dialog  # noqa: F401 - Loaded here, so that the UI thread need not wait for it.

    def show(_: None) -> None:
        from segtrack_gui.views.video.camera_dialog import CameraDialog

        CameraDialog(window, workspace).open()

    Worker(workspace.jobs).submit(load, show, title="Loading the camera")
