"""Shows the open document's editor. Making one takes several frames' time, so it is made a piece at a time."""

import gc
from collections.abc import Iterator
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Worker
from segtrack_gui.models.workspace import Workspace
from segtrack_gui.views.file_menu import FileMenu

if TYPE_CHECKING:
    from segtrack_gui.editor import Editor, Pose
    from segtrack_gui.models.document import Document

GARBAGE_PIXELS = 8_000_000
"""Closed documents are freed once they add up to this. Python counts objects, and would let gigabytes pile up."""


class Stage(QWidget):
    def __init__(self, workspace: Workspace, files: FileMenu, welcome: QWidget) -> None:
        super().__init__()
        self.editor: Value[Editor | None] = Value(None)
        """None until it is whole."""
        self._workspace, self._files, self._welcome = workspace, files, welcome
        self._worker = Worker(workspace.jobs)
        self._pose: Pose | None = None
        self._made: list[Editor] = []
        self._garbage = 0
        self._still = QLabel()
        self._still.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(welcome)
        self._layout.addWidget(self._still)
        self._still.hide()
        workspace.document.subscribe(self._change)

    def _change(self) -> None:
        document = self._workspace.document.value
        if leaving := self.editor.value:
            self._pose = leaving.pose
            if document:  # Its picture stays meanwhile, or the window would flash.
                self._still.setPixmap(leaving.grab())
                self._still.show()
            leaving.hide()
        self.editor.set(None)
        if not document:
            self._still.hide()
            self._welcome.show()
        self._take(self._steps(document))

    def _take(self, steps: Iterator[None]) -> None:
        """Each step in its own turn of the event loop."""
        self._worker.submit(lambda _: None, lambda _: next(steps, True) or self._take(steps))

    def _steps(self, document: "Document | None") -> Iterator[None]:
        while self._made:
            self._made[-1].deleteLater()
            width, height = self._made.pop().document.viewport.picture_size
            self._garbage += width * height
            yield
        if document:
            from segtrack_gui.editor import Editor  # Opening the file has loaded it, off this thread.

            self._made.append(editor := Editor(self, document, self._workspace))
            editor.hide()
            yield from editor.build(self._files)
            self._layout.addWidget(editor)
            self._welcome.hide()
            self._still.hide()
            self._still.clear()
            editor.show()
            editor.setFocus()
            self.editor.set(editor)
            editor.start(self._pose)
            yield
        if self._garbage >= GARBAGE_PIXELS:
            self._garbage = 0
            gc.collect()
