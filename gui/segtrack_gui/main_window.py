"""The one window. It wires the workspace to the views, and holds no logic of its own."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PyQt6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QPaintEvent
from PyQt6.QtWidgets import QMainWindow, QMenu

from segtrack_gui.models.events import follow
from segtrack_gui.models.files.samples import Samples
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.ui_thread import UiThread
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action
from segtrack_gui.views.files import clipboard
from segtrack_gui.views.files.file_menu import FileMenu
from segtrack_gui.views.files.folder_bar import FolderBar
from segtrack_gui.views.files.questions import Dialogs
from segtrack_gui.views.layouts import column, holding
from segtrack_gui.views.window.menu_bar import MenuBar, Menus
from segtrack_gui.views.window.preferences import Preferences
from segtrack_gui.views.window.shortcuts import ShortcutList
from segtrack_gui.views.window.stage import Stage
from segtrack_gui.views.window.status_bar import StatusBar
from segtrack_gui.views.window.welcome import Welcome
lazy from segtrack_gui.editor import Editor

PREFERRED_SIZE = QSize(1440, 860)
SCREEN_SHARE = 0.92
"""Leaves room for the title bar and the frame."""
AUTOSAVE_MILLISECONDS = 2000
"""The most work that a crash can lose, against how often the disk is written to."""
Key = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__()
        self.preferences = Preferences()
        theme.choose(self.preferences.get("theme", "system"))
        self.setStyleSheet(theme.follow_palette())
        self.workspace = workspace = Workspace(UiThread(self).post, Dialogs(self))
        workspace.remembered["layout"] = self.preferences.get("layout", {})
        self._first_path = path
        self.is_painted = False
        self._samples = Samples(workspace.jobs)
        self.files = FileMenu(self, workspace, self.preferences)
        self.paste = action(self, "&Paste an image", partial(clipboard.paste, workspace), Key.Paste)
        self.shortcuts = action(self, "&Shortcuts", self._list_shortcuts, "F1", "Ctrl+/", icon="mdi6.keyboard-outline")
        self.themes = self._build_themes()
        self.menus = MenuBar()
        self.setMenuBar(self.menus)
        self.status = StatusBar(workspace, action(self, "&Stop", self._stop, "Esc", icon="mdi6.close-circle-outline"))
        self.setStatusBar(self.status)
        self.folder_bar = FolderBar(workspace)
        self.welcome = Welcome(self._samples, self.files, workspace)
        self._stage = Stage(workspace, self.files, self.welcome)
        self.setCentralWidget(holding(column((self._stage, 1), self.folder_bar, gap=0)))
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.logo())
        self.autosave = QTimer(self)
        self.autosave.timeout.connect(workspace.autosave)
        follow(self._show_editor, self._stage.editor)
        workspace.document.subscribe(self._show_editor)
        follow(self._show_title, workspace.changed)

    @property
    def editor(self) -> Editor | None:
        return self._stage.editor.value

    def present(self) -> None:
        """Show the window as it was left. The first time, it takes the whole of a small screen."""
        geometry = QByteArray.fromHex(self.preferences.get("geometry", "").encode())
        if not self.restoreGeometry(geometry) and (screen := self.screen()):
            self.resize(PREFERRED_SIZE.boundedTo(screen.availableSize() * SCREEN_SHARE))
            if self.size() != PREFERRED_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if not self.is_painted:
            self.is_painted = True
            QTimer.singleShot(0, self._start)

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.ApplicationPaletteChange:
            self.setStyleSheet(theme.follow_palette())
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and clipboard.local_path(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and (path := clipboard.local_path(event.mimeData())):
            self.workspace.open_any(path)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if event and not self.workspace.can_close:
            event.ignore()
            self.workspace.close_work(self.close)
            return
        self.workspace.close_document()
        self.preferences.set("geometry", self.saveGeometry().data().hex())
        self.preferences.set("layout", self.workspace.remembered["layout"])
        self.preferences.sync()

    def _start(self) -> None:
        """Only once the window has been painted, since all of this competes with the UI thread."""
        self.workspace.library.load()
        if self._first_path:
            self.workspace.open_any(self._first_path)
        self.workspace.offer_leftover()
        self._samples.load()
        self.autosave.start(AUTOSAVE_MILLISECONDS)

    def _stop(self) -> None:
        self.workspace.jobs.stop()
        self.workspace.notice.set(None)
        if self.editor:
            self.editor.stop()

    def _list_shortcuts(self) -> None:
        ShortcutList(self, self.menus.entries).open()

    def _build_themes(self) -> QMenu:
        def choose(name: str) -> None:
            self.preferences.set("theme", name)
            theme.choose(name)

        menu, group = QMenu("&Theme", self), QActionGroup(self)
        for name, title in theme.TITLES.items():
            group.addAction(entry := action(menu, title, partial(choose, name)))
            entry.setCheckable(True)
            entry.setChecked(name == self.preferences.get("theme", "system"))
        return menu

    def _show_title(self) -> None:
        work = self.workspace.work
        # Qt puts its mark of unsaved changes at [*], unless that is doubled.
        self.setWindowTitle(f"{work.name.replace('[*]', '[*][*]')}[*] — segtrack" if work else "segtrack")
        self.setWindowModified(self.workspace.has_unsaved_work)

    def _show_editor(self) -> None:
        if editor := self.editor:
            follow(lambda: self.status.hint.setText(editor.hint.value), editor.hint)
            follow(lambda: self.status.readout.setText(editor.readout.value), editor.readout)
        elif self.workspace.document.value:
            self.menus.empty()  # The next editor is on its way, and the keys of the last must not act meanwhile.
            return
        else:
            self.status.hint.clear()
            self.status.readout.clear()
        self._fill_menus()

    def _fill_menus(self) -> None:
        files, work, themes = self.files, self.workspace.work, self.themes.menuAction()
        assert themes
        first: Menus = {"&File": [*files.first, *files.saving]}
        folder: Menus = {"&Go": self.folder_bar.actions() if work and work.is_folder else []}
        last: Menus = {"&File": files.last, "&Edit": [self.paste], "&View": [themes], "&Help": [self.shortcuts]}
        self.menus.fill(first, *(self.editor.menus if self.editor else []), folder, last)
