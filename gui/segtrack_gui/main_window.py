"""The one window. It wires the workspace to the views, and holds no logic of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QEvent, QSize, QTimer
from PyQt6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QPaintEvent
from PyQt6.QtWidgets import QMainWindow, QMenu, QMenuBar, QVBoxLayout, QWidget

from segtrack_gui.models.events import follow
from segtrack_gui.models.samples import Samples
from segtrack_gui.models.workspace import Workspace
from segtrack_gui.ui_thread import UiThread
from segtrack_gui.views import theme
from segtrack_gui.views.banner import Banner
from segtrack_gui.views.controls import action
from segtrack_gui.views.file_dialogs import choose_file, choose_folder
from segtrack_gui.views.questions import Role, ask
from segtrack_gui.views.status_bar import StatusBar
from segtrack_gui.views.welcome import Welcome

if TYPE_CHECKING:
    from segtrack_gui.editor import Editor

PREFERRED_SIZE = QSize(1440, 860)
SCREEN_SHARE = 0.92
"""Leaves room for the title bar and the frame on a small screen."""
Key = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__()
        self.setStyleSheet(theme.follow_palette())
        self.workspace = workspace = Workspace(UiThread(self).post, self._confirm_discarding)
        self.editor: Editor | None = None
        self._first_path = path
        self._painted = False
        self._samples = Samples(workspace.jobs)
        self.open_file = action(
            self, "&Open…", lambda: choose_file(self, workspace), Key.Open, icon="mdi6.folder-open-outline"
        )
        open_folder = action(self, "Open a &folder of frames…", lambda: choose_folder(self, workspace), "Ctrl+Shift+O")
        stop = action(self, "&Stop", self._stop, "Esc", icon="mdi6.close-circle-outline")
        self._quit = action(self, "&Quit", self.close, Key.Quit, "Ctrl+Q")
        self._own_menus = {"&File": [self.open_file, open_folder], "&Edit": [], "&View": []}
        self._own_menus |= {title: [] for title in ("&Tools", "&Object", "&Track", "&Measure", "&Go")}
        self._menus = {title: QMenu(title, self) for title in self._own_menus}
        menu_bar = QMenuBar()
        for menu in self._menus.values():
            menu_bar.addMenu(menu)
        self.setMenuBar(menu_bar)
        self.status = StatusBar(workspace, stop)
        self.setStatusBar(self.status)
        self.banner = Banner(workspace.notice)
        self.welcome = Welcome(self._samples, self.open_file, workspace.open)
        self.setCentralWidget(body := QWidget())
        self._layout = QVBoxLayout(body)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(self.welcome, 1)
        self._layout.addWidget(self.banner)
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.logo())
        if screen := self.screen():
            self.resize(PREFERRED_SIZE.boundedTo(screen.availableSize() * SCREEN_SHARE))
        follow(self._show_document, workspace.document)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self._start)

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.ApplicationPaletteChange:
            self.setStyleSheet(theme.follow_palette())
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and _dropped_path(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and (path := _dropped_path(event)):
            self.workspace.open(path)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if event and self.workspace.has_unexported_work:
            event.ignore()
            self._confirm_discarding(self._close_anyway)
        else:
            self.workspace.close_document()

    def _start(self) -> None:
        """Only once the window has been painted, since all of this competes with the UI thread."""
        self.workspace.library.load()
        if self._first_path:
            self.workspace.open(self._first_path)
        self._samples.load()

    def _stop(self) -> None:
        self.workspace.jobs.stop()
        self.workspace.notice.set(None)
        if self.editor:
            self.editor.stop()

    def _close_anyway(self, agreed: bool) -> None:
        if agreed:
            self.workspace.close_document()
            self.close()

    def _confirm_discarding(self, answered: Callable[[bool], object]) -> None:
        editor = self.editor
        assert editor
        name = editor.document.project.path.name

        def export_first() -> None:
            answered(False)
            editor.export_objects()

        ask(
            self,
            f"The objects in {name} have changes that are not exported and would be lost.",
            {"Export…": (Role.AcceptRole, export_first), "Discard": (Role.DestructiveRole, lambda: answered(True))},
            declined=lambda: answered(False),
        )

    def _show_document(self) -> None:
        if self.editor:
            self.editor.hide()
            self.editor.deleteLater()
        self.editor = None
        document = self.workspace.document.value
        self.welcome.setVisible(document is None)
        # Qt would take [*] in a file's name for its own mark of unsaved changes, unless it is doubled.
        self.setWindowTitle(
            f"{document.project.path.name} — segtrack".replace("[*]", "[*][*]") if document else "segtrack"
        )
        if document:
            from segtrack_gui.editor import Editor  # Opening the file has loaded it, off this thread.

            self.editor = editor = Editor(document, self.open_file)
            self._layout.insertWidget(0, editor, 1)
            editor.setFocus()
            follow(lambda: self.status.hint.setText(editor.hint.value), editor.hint)
            follow(lambda: self.status.readout.setText(editor.readout.value), editor.readout)
        self._fill_menus(self.editor.menus if self.editor else {})

    def _fill_menus(self, more: dict[str, list[QAction]]) -> None:
        for title, menu in self._menus.items():
            menu.clear()
            menu.addActions([*self._own_menus[title], *more.get(title, [])])
            if entry := menu.menuAction():
                entry.setVisible(not menu.isEmpty())
        self._menus["&File"].addSeparator()
        self._menus["&File"].addAction(self._quit)


def _dropped_path(event: QDropEvent) -> Path | None:
    data = event.mimeData()
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None) if data else None
