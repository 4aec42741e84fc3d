"""The empty window: what to do first, and samples to do it with."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QRectF, QSize, QSizeF, Qt
from PyQt6.QtGui import QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QPushButton, QToolButton, QVBoxLayout, QWidget

from segtrack_gui.models.events import follow
from segtrack_gui.models.files.samples import Samples
from segtrack_gui.models.files.workspace import Workspace
from segtrack_gui.views import painting, theme
from segtrack_gui.views.controls import label, primary_button, tool_button, tooltip
from segtrack_gui.views.files.file_menu import FileMenu
from segtrack_gui.views.layouts import holding, row
lazy from segtrack.previews import Preview

THUMBNAIL = QSize(144, 96)
RECENT_SHOWN = 5


class Welcome(QWidget):
    def __init__(self, samples: Samples, files: FileMenu, workspace: Workspace) -> None:
        super().__init__()
        self._samples, self._files, self._workspace = samples, files, workspace
        self.cards = {path: self._card(path, workspace.open) for path in samples.paths}
        samples.thumbnails.subscribe(self._show_thumbnails)
        button = primary_button(" Open an image, a video or a project…", files.open.trigger)
        button.setIcon(theme.icon("mdi6.folder-open-outline", on_accent=True))
        others = holding(row(*(tool_button(each, with_text=True) for each in files.other_sources)))
        self._recent_row = row(gap=0)
        self.recent = holding(self._recent_row)
        cards = row(None, *self.cards.values(), None, gap=theme.PADDING)

        layout = QVBoxLayout(self)
        layout.setSpacing(theme.PADDING)
        layout.addStretch(2)
        for widget, space_below in (
            (label("Label images, track objects, pick colours", "title"), 0),
            (label("A click or a box makes an object. Export its masks, its motion or the palette.", "muted"), 16),
            (button, 0),
            (others, 0),
            (label("or drop a file or a folder on this window, or paste a picture", "muted"), 28),
            (label("Try a sample", "heading"), 0),
        ):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
            layout.addSpacing(space_below)
        layout.addLayout(cards)
        layout.addWidget(self.recent, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)
        follow(self._show_recent, files.recent)

    def _show_recent(self) -> None:
        for child in self.recent.findChildren(QWidget):
            child.hide()
            child.deleteLater()
        if self._files.recent.value:
            self._recent_row.addWidget(label("Recent: ", "muted"))
        for path, as_images in self._files.recent.value[:RECENT_SHOWN]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, THUMBNAIL.width())
            link = QPushButton(name.replace("&", "&&"))
            link.setProperty("role", "link")
            link.setToolTip(tooltip(str(path)))
            link.setCursor(Qt.CursorShape.PointingHandCursor)
            link.clicked.connect(lambda _, path=path, kind=as_images: self._workspace.open(path, as_images=kind))
            self._recent_row.addWidget(link)

    def _card(self, path: Path, open_path: Callable[[Path], object]) -> QToolButton:
        card = QToolButton()
        card.setProperty("role", "card")
        card.setText(path.stem.capitalize())
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        card.setIcon(QIcon(self._thumbnail(None, is_still=True)))
        card.setIconSize(THUMBNAIL)
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.clicked.connect(lambda: open_path(path))
        return card

    def _show_thumbnails(self) -> None:
        for path, (preview, is_still) in self._samples.thumbnails.value.items():
            self.cards[path].setIcon(QIcon(self._thumbnail(preview, is_still)))
            self.cards[path].setToolTip("An image to segment" if is_still else "A video to track in")

    def _thumbnail(self, preview: Preview | None, is_still: bool) -> QPixmap:
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap(THUMBNAIL * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(theme.shade(0.08))
        visible = QRectF(0, 0, THUMBNAIL.width(), THUMBNAIL.height())
        with QPainter(pixmap) as painter:
            if preview:
                target = QRectF()
                target.setSize(
                    QSizeF(*preview.size).scaled(visible.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
                )
                target.moveCenter(visible.center())
                painting.draw_preview(painter, preview, target, visible, ratio)
            if not is_still:
                badge = QRectF(visible.right() - 30, visible.bottom() - 30, 24, 24)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.shade(0))
                painter.drawEllipse(badge)
                theme.icon("mdi6.play").paint(painter, badge.adjusted(3, 3, -3, -3).toRect())
        return pixmap
