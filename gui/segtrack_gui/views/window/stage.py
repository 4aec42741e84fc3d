"""Shows the open document's editor. Making one takes several frames' time, so it is made a piece at a time."""

from collections.abc import Iterator
from itertools import islice

from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.events import Value
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.garbage import Garbage
from segtrack_gui.models.jobs import Worker
from segtrack_gui.views.files.file_menu import FileMenu
from segtrack_gui.views.layouts import column
lazy from segtrack_gui.editor import Editor, Pose
lazy from segtrack_gui.models.document import Document


class Stage(QWidget):
    def __init__(self, workspace: Workspace, files: FileMenu, welcome: QWidget) -> None:
        super().__init__()
        self.editor: Value[Editor | None] = Value(None)
        """None until it is whole."""
        self._workspace, self._files, self._welcome = workspace, files, welcome
        self._worker = Worker(workspace.jobs)
        self._pose: Pose | None = None
        self._made: list[Editor] = []
        self._garbage = Garbage()
        self._layout = column(welcome)
        self.setLayout(self._layout)
        workspace.document.subscribe(self._change)

    def _change(self) -> None:
        document = self._workspace.document.value
        if leaving := self.editor.value:
            self._pose = leaving.pose
            # Its picture stays until the next is ready, or the window would flash.
            leaving.setUpdatesEnabled(False)
            leaving.setEnabled(False)
        self.editor.set(None)
        if not document:
            self._show(self._welcome)
        self._take(self._steps(document))

    def _take(self, steps: Iterator[None]) -> None:
        """Each step in its own turn of the event loop."""

        def step(_: None) -> None:
            for _ in islice(steps, 1):
                self._take(steps)

        self._worker.submit(lambda _: None, step)

    def _show(self, widget: QWidget) -> None:
        for each in (self._welcome, *self._made):
            if each is not widget:
                each.hide()
        widget.show()

    def _steps(self, document: Document | None) -> Iterator[None]:
        if document:
            self._made.append(editor := Editor(self, document, self._workspace))
            editor.hide()
            yield from editor.build(self._files)
            self._layout.addWidget(editor)
            self._show(editor)
            editor.setFocus()
            self.editor.set(editor)
            editor.start(self._pose)
        while len(self._made) > bool(document):
            yield
            self._garbage.add(self._made[0].document)
            self._made.pop(0).deleteLater()
        yield
        self._garbage.collect_if_large()
        if document:
            editor.activate()  # Last, or the first paint would have to compete with it.
