"""Wires the views of one open file together. It is built afresh for each file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QKeySequence, QResizeEvent
from PyQt6.QtWidgets import QGridLayout, QWidget

from segtrack.media import IMAGE_SUFFIXES
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.files.exporting import Exporter, Offer
from segtrack_gui.models.files.importing import Importer
from segtrack_gui.models.files.offers import offer_folder
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.models.labeling.picker import Picker
from segtrack_gui.modes.measure import MeasureMode
from segtrack_gui.modes.mode import Mode
from segtrack_gui.modes.palette import PaletteMode
from segtrack_gui.modes.segment import SegmentMode
from segtrack_gui.modes.track import TrackMode
from segtrack_gui.views.controls import action, tool_button
from segtrack_gui.views.files.clipboard import copy_cut_out
from segtrack_gui.views.files.export_dialog import ExportDialog
from segtrack_gui.views.files.file_dialogs import beside, choose_file, choose_folder
from segtrack_gui.views.files.file_menu import FileMenu
from segtrack_gui.views.labeling.object_list import ObjectList
from segtrack_gui.views.panes.pane_pair import PanePair
from segtrack_gui.views.video.timeline import Timeline
from segtrack_gui.views.window.drawer import PanesWithDrawer
from segtrack_gui.views.window.menu_bar import Menus
from segtrack_gui.views.window.sidebar import Sidebar
from segtrack_gui.views.window.tool_bar import ToolBar

ZOOM_STEP = 2**0.5
ROOMY_WIDTH = 1250
"""In a narrower window the tool bar drops what the menus also offer, so that Export stays in sight."""
Key = QKeySequence.StandardKey


class Pose(NamedTuple):
    """What carries over to the next image of a folder."""

    folder: Path
    mode: type[Mode]
    tool: int


class Editor(QWidget):
    def __init__(self, parent: QWidget, document: Document, workspace: Workspace) -> None:
        """Run `build` to its end, then call `start` and `activate`."""
        super().__init__(parent)
        assert workspace.work
        self.document, self.work = document, workspace.work
        self.hint = Value("")
        self.readout = Value("")
        self.exporter = Exporter(workspace)
        self.export = action(self, "&Export…", self._offer_all, "Ctrl+E", icon="mdi6.export-variant")
        self.copy = action(self, "&Copy as a cut-out", partial(copy_cut_out, workspace), Key.Copy)
        self.undo = action(self, "&Undo", document.undo, Key.Undo, icon="mdi6.undo")
        self.redo = action(self, "&Redo", document.redo, Key.Redo, "Ctrl+Shift+Z", icon="mdi6.redo")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    @property
    def pose(self) -> Pose | None:
        mode = self.mode.value
        return Pose(self.work.path, type(mode), mode.tools.index(mode.tool.value)) if self.work.is_folder else None

    def build(self, files: FileMenu) -> Iterator[None]:
        """Yields wherever the window should get a turn."""
        document = self.document
        picker = Picker(document)
        self.segment = SegmentMode(document, picker, self.offer)
        yield
        self.colors = PaletteMode(document)
        yield
        self.track = None if document.project.video.is_still else TrackMode(document, picker)
        yield
        self.measure = MeasureMode(document)
        self.modes: list[Mode] = [mode for mode in (self.segment, self.colors, self.track, self.measure) if mode]
        self.mode: Value[Mode] = Value(self.track or self.segment)
        yield
        *zooms, actual_size = self._build_zooms()
        self.tool_bar = ToolBar(self.modes, self.mode, files.open, zooms, self.export)
        after_open = self.tool_bar.actions()[1]
        extras = (files.save, self.undo, self.redo)
        self._extras = [self.tool_bar.insertWidget(after_open, tool_button(each)) for each in extras]
        self.panes = PanePair(document, self.modes, self.mode)
        yield
        self.objects = ObjectList(document)
        self.timeline = Timeline(document) if self.track else None
        yield
        self.sidebar = Sidebar(self.modes, self.mode, self.objects)
        self.menus: list[Menus] = [
            {"&File": [*self._build_imports(), self.export], "&View": [*zooms, actual_size]},
            {"&Edit": [self.undo, self.redo]},
            {"&Edit": [self.copy], "&Tools": self.tool_bar.tool_actions},
            {"&View": [self.panes.alone]},
            self.objects.menus,
            *(mode.menus for mode in self.modes),
            self.timeline.menus if self.timeline else {},
        ]
        yield from self._lay_out()

    def start(self, pose: Pose | None) -> None:
        for mode in self.modes:
            if pose and self.work.is_folder and (self.work.path, type(mode)) == (pose.folder, pose.mode):
                mode.tool.set(mode.tools[pose.tool])
                self.mode.set(mode)
        document, viewport = self.document, self.document.viewport
        changes = (self.mode, document.changed, *(mode.changed for mode in self.modes))
        follow(lambda: self.hint.set(self.mode.value.hint()), *changes)
        follow(self._show_possible, *changes)
        if timeline := self.timeline:  # A palette has no use for lanes, and its picture needs the room.
            follow(lambda: timeline.show_lanes(self.mode.value is not self.colors), self.mode)
        follow(self._show_history, document.changed)
        follow(self._show_readout, viewport, viewport.pointer)

    def activate(self) -> None:
        """Let the mode begin to compute, which takes every core."""
        follow(self._activate_mode, self.mode)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        is_roomy, style = self.width() >= ROOMY_WIDTH, Qt.ToolButtonStyle
        self.tool_bar.setToolButtonStyle(style.ToolButtonTextBesideIcon if is_roomy else style.ToolButtonIconOnly)
        for each in filter(None, self._extras):
            each.setVisible(is_roomy)

    def offer(self, offers: list[Offer]) -> None:
        """Ask which of these to export, how and where."""
        ExportDialog(self, self.document.remembered, self.work, offers, self.exporter.export).open()

    def stop(self) -> None:
        self.mode.value.tool.value.abandon()
        self.document.playhead.pause()
        self.setFocus()

    def _lay_out(self) -> Iterator[None]:
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setRowStretch(1, 1)
        panes = PanesWithDrawer(self.panes, self.modes, self.mode, self.document.remembered["layout"])
        places = {
            self.tool_bar: (0, 0, 1, 2),
            panes: (1, 0, 1, 1),
            self.sidebar: (1, 1, 2, 1),
            self.timeline: (2, 0, 1, 1),
        }
        for part, place in places.items():
            if part is not None:
                yield
                layout.addWidget(part, *place)
                part.ensurePolished()
                part.sizeHint()
        self.setFocusProxy(self.panes.source)
        yield

    def _build_zooms(self) -> list[QAction]:
        viewport = self.document.viewport
        smaller, larger = partial(viewport.zoom_by, 1 / ZOOM_STEP), partial(viewport.zoom_by, ZOOM_STEP)
        return [
            action(self, "Zoom &out", smaller, Key.ZoomOut, icon="mdi6.magnify-minus-outline"),
            action(self, "Zoom &in", larger, Key.ZoomIn, "Ctrl+=", icon="mdi6.magnify-plus-outline"),
            action(self, "&Fit to window", viewport.fit, "Ctrl+0", icon="mdi6.fit-to-screen-outline"),
            action(self, "&Actual size", partial(viewport.zoom_to, 1), "Ctrl+1"),
        ]

    def _build_imports(self) -> list[QAction]:
        read, project = Importer(self.document).read, self.document.project
        start, suffixes = beside(project.path), (*IMAGE_SUFFIXES, ".json")
        file = partial(choose_file, self, "Import masks", read, start, "Label images and COCO files", suffixes)
        folder = partial(choose_folder, self, "Import a folder of masks", read, start)
        return [action(self, "Import mas&ks…", file, "Ctrl+I"), action(self, "Import a fol&der of masks…", folder)]

    def _offer_all(self) -> None:
        folder = offer_folder(self.work, self.document.project) if self.work.is_folder else []
        own = self.mode.value.offers()
        self.offer([*own, *folder] if self.mode.value is self.colors else [*folder, *own])

    def _show_possible(self) -> None:
        labeled = any(sheet.has_objects for sheet in self.work.sheets)
        self.export.setEnabled(bool(labeled or self.mode.value.can_export()))
        # There, the same key copies a colour.
        self.copy.setEnabled(bool(self.document.project.objects) and self.mode.value is not self.colors)

    def _activate_mode(self) -> None:
        for mode in self.modes:
            mode.active.set(mode is self.mode.value)

    def _show_history(self) -> None:
        history = self.document.history
        for each, verb, title in ((self.undo, "&Undo", history.undo_title), (self.redo, "&Redo", history.redo_title)):
            each.setEnabled(title is not None)
            each.setText(f"{verb} {title[0].lower()}{title[1:].replace('&', '&&')}" if title else verb)

    def _show_readout(self) -> None:
        viewport = self.document.viewport
        pixel = viewport.pointed_pixel
        color = self.colors.quantizer.color_at(pixel) if pixel and self.mode.value is self.colors else None
        parts = color, pixel and f"x {pixel[0]}, y {pixel[1]}", f"{viewport.zoom:.0%}"
        self.readout.set("  ·  ".join(filter(None, parts)))
