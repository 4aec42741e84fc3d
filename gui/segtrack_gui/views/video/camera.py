"""The way to the camera's dialog. This loads before the first paint, and the dialog does not."""

from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.jobs import Job, Worker
from segtrack_gui.models.library import import_library
lazy from segtrack_gui.views.video.camera_dialog import CameraDialog


def open_camera(window: QWidget, workspace: Workspace) -> None:
    """No camera is switched on until the user presses Start."""

    def load(_: Job) -> type[CameraDialog]:
        import_library()
        return CameraDialog  # Its first use imports it, and the UI thread should not wait for that.

    Worker(workspace.jobs).submit(load, lambda dialog: dialog(window, workspace).open(), title="Loading the camera")
