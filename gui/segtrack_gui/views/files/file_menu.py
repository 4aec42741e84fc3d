"""Opening and saving: the File menu, and the list of recent files."""

from functools import partial
from pathlib import Path

from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QMenu, QWidget

from segtrack.errors import SegtrackError
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.notices import Notice
from segtrack_gui.views.controls import action, separator
from segtrack_gui.views.files.file_dialogs import Chosen, beside, choose_file, choose_folder, choose_target
from segtrack_gui.views.video.camera import open_camera
from segtrack_gui.views.window.preferences import Preferences
lazy from segtrack.media import IMAGE_SUFFIXES, VIDEO_SUFFIXES

MOST_RECENT = 10
Key = QKeySequence.StandardKey
type Recent = list[tuple[Path, bool]]
"""Newest first, each with whether it is a folder of separate images."""


class FileMenu:
    def __init__(self, window: QWidget, workspace: Workspace, preferences: Preferences) -> None:
        self._window, self._workspace, self._preferences = window, workspace, preferences
        self.recent: Value[Recent] = Value(self._stored_recent())
        self.open = action(window, "&Open…", self._choose_file, Key.Open, icon="mdi6.folder-open-outline")
        self.open_images = action(
            window,
            "Open a folder of &images…",
            partial(self._choose_folder, as_images=True),
            "Ctrl+Shift+O",
            icon="mdi6.folder-multiple-image",
            help="Label the images one by one, and export them as one data set",
        )
        self.open_frames = action(window, "Open a folder of &frames…", partial(self._choose_folder, as_images=False))
        self.camera = action(
            window, "Track from a ca&mera…", partial(open_camera, window, workspace), icon="mdi6.video-outline"
        )
        self.recent_menu = QMenu("Open &recent", window)
        self.recover = action(window, "Reco&ver unsaved work…", self._recover)
        self.save = action(window, "&Save", self._save, Key.Save, icon="mdi6.content-save-outline")
        self.save_as = action(window, "Save &as…", self._save_as, Key.SaveAs, "Ctrl+Shift+S")
        self.load_settings = action(window, "&Load settings…", self._choose_settings)
        self.save_settings = action(window, "Save se&ttings…", self._choose_settings_target)
        self.close = action(window, "&Close", workspace.close_work, "Ctrl+W", Key.Close)
        self.quit = action(window, "&Quit", window.close, "Ctrl+Q", Key.Quit)
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        recent = self.recent_menu.menuAction()
        assert recent
        self.other_sources = [self.open_images, self.camera]
        self.first = [self.open, self.open_images, self.open_frames, self.camera, recent, self.recover]
        self.saving = [separator(window), self.save, self.save_as]
        self.last = [self.load_settings, self.save_settings, separator(window), self.close, self.quit]
        follow(self._list_recent, self.recent)
        follow(self._show_work, workspace.changed)

    def _show_work(self) -> None:
        work = self._workspace.work
        for each in (self.save, self.save_as, self.load_settings, self.save_settings, self.close):
            each.setEnabled(work is not None)
        if work:
            path = work.file if work.file and not (work.is_folder and work.file.parent == work.path) else work.path
            newest = path.absolute(), work.is_folder
            if self.recent.value[:1] != [newest]:
                self._store_recent([newest, *(each for each in self._stored_recent() if each != newest)])

    def _stored_recent(self) -> Recent:
        return [(Path(path), bool(kind)) for path, kind in self._preferences.get("recent", dict[str, bool]()).items()]

    def _store_recent(self, recent: Recent) -> None:
        self.recent.set(recent[:MOST_RECENT])
        self._preferences.set("recent", {str(path): kind for path, kind in self.recent.value})

    def _list_recent(self) -> None:
        menu = self.recent_menu
        menu.clear()
        for path, as_images in self.recent.value:
            entry = QAction(f"{path.name}  —  {path.parent}".replace("&", "&&").replace("\t", " "), menu)
            entry.triggered.connect(lambda _, path=path, kind=as_images: self._workspace.open(path, as_images=kind))
            menu.addAction(entry)
        menu.addSeparator()
        menu.addAction("Clear the list", lambda: self._store_recent([]))
        menu.setEnabled(bool(self.recent.value))

    @property
    def _start(self) -> Path | None:
        return beside(self.recent.value[0][0]) if self.recent.value else None

    def _choose_file(self) -> None:
        suffixes: set[str] = set()
        if self._workspace.library.imported.value:
            suffixes = {*IMAGE_SUFFIXES, *VIDEO_SUFFIXES, ".segtrack"}
        title, kind = "Open an image, a video or a project", "Images, videos and projects"
        choose_file(self._window, title, self._workspace.open, self._start, kind, suffixes)

    def _choose_folder(self, as_images: bool) -> None:
        title = "Open a folder of images" if as_images else "Open a folder of frames"
        choose_folder(self._window, title, partial(self._workspace.open, as_images=as_images), self._start)

    def _recover(self) -> None:
        nothing = Notice("There is no unsaved work to recover.", is_problem=False)
        self._workspace.offer_leftover(partial(self._workspace.notice.set, nothing))

    def _save(self) -> None:
        if self._workspace.saver:
            self._workspace.saver.save()

    def _save_as(self) -> None:
        if self._workspace.saver:
            self._workspace.saver.save_as()

    def _choose_settings(self) -> None:
        def load(path: Path) -> None:
            self._workspace.remembered.load(path)
            self._workspace.notice.set(Notice(f"Using the settings in {path.name}", is_problem=False))

        choose_file(self._window, "Load settings", self._reporting(load), self._start, "Settings", [".json"])

    def _choose_settings_target(self) -> None:
        def save(path: Path) -> None:
            self._workspace.remembered.save(path)
            text = f"Saved. The commands take it as --settings {path}"
            self._workspace.notice.set(Notice(text, is_problem=False, folder=path.parent))

        suggestion = (self._start or Path.home()) / "settings.json"
        choose_target(self._window, "Save the settings", "Settings", suggestion, self._reporting(save))

    def _reporting(self, use: Chosen) -> Chosen:
        def guarded(path: Path) -> None:
            try:
                use(path)
            except SegtrackError as error:
                self._workspace.jobs.report(error)

        return guarded
