"""Stepping through a folder of images."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QIcon, QKeySequence
from PyQt6.QtWidgets import QComboBox, QFrame, QListView

from segtrack_gui.models.events import follow
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.views import theme
from segtrack_gui.views.controls import action, label, tool_button
from segtrack_gui.views.layouts import row

NAME_CHARACTERS = 30


class FolderBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: object = None
        self._ticked: set[int] = set()
        self._icons: dict[bool, QIcon] = {}
        self.setObjectName("folder")
        self.previous = action(self, "Previous image", lambda: workspace.step(-1), "PgUp", icon="mdi6.chevron-left")
        self.next = action(self, "Next image", lambda: workspace.step(1), "PgDown", icon="mdi6.chevron-right")
        self.first = action(self, "First image", lambda: workspace.go_to(0))
        self.last = action(self, "Last image", lambda: workspace.go_to(self.names.count() - 1))
        self.names = QComboBox()
        self.names.setAccessibleName("Image")
        self.names.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # Otherwise Qt measures every name, and a folder may hold thousands.
        self.names.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.names.setMinimumContentsLength(NAME_CHARACTERS)
        self.names.setStyleSheet("combobox-popup: 0")
        self.names.setMaxVisibleItems(20)
        if isinstance(view := self.names.view(), QListView):
            view.setUniformItemSizes(True)
        self.names.activated.connect(workspace.go_to)
        self.position, self.progress = label(), label(role="muted")
        parts = tool_button(self.previous), self.names, tool_button(self.next), self.position, self.progress
        self.setLayout(row(*parts, None, margins=(theme.GAP, 4, theme.PADDING, 4)))
        follow(self._show, workspace.changed)

    def _show(self) -> None:
        work, document = self._workspace.work, self._workspace.document.value
        self.setHidden(not (work and work.is_folder))
        if not (work and work.is_folder and document):
            self._listed = None
            return
        if work is not self._listed:
            self._listed, self._ticked = work, set()
            self._icons = {True: theme.icon("mdi6.check"), False: QIcon()}
            self.names.clear()
            self.names.addItems(sheet.media.name for sheet in work.sheets)
        ticked = {index for index, sheet in enumerate(work.sheets) if sheet.has_objects}
        for index in ticked ^ self._ticked:
            self.names.setItemIcon(index, self._icons[index in ticked])
        self._ticked = ticked
        self.names.setCurrentIndex(work.index)
        self.position.setText(f"Image {work.index + 1:,} of {len(work.sheets):,}")
        self.progress.setText(f"·  {len(ticked):,} with objects")
        self.previous.setEnabled(work.index > 0)
        self.next.setEnabled(work.index < len(work.sheets) - 1)
        # In an animation or a stack, the timeline has these keys.
        keys = {
            self.previous: ["Left", "PgUp"],
            self.next: ["Right", "PgDown"],
            self.first: ["Home"],
            self.last: ["End"],
        }
        for each, names in keys.items():
            each.setShortcuts(map(QKeySequence, names if document.project.video.is_still else names[1:]))
