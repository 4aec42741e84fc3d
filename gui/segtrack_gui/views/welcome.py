"""The empty window: what to do first, and samples to do it with."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QRectF, QSize, QSizeF, Qt
from PyQt6.QtGui import QAction, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from segtrack_gui.models.samples import Samples
from segtrack_gui.views import painting, theme
from segtrack_gui.views.controls import label

if TYPE_CHECKING:
    from segtrack.previews import Preview

THUMBNAIL = QSize(144, 96)


class Welcome(QWidget):
    def __init__(self, samples: Samples, open_action: QAction, open_path: Callable[[Path], object]) -> None:
        super().__init__()
        self._samples = samples
        self.cards = {path: self._card(path, open_path) for path in samples.paths}
        samples.thumbnails.subscribe(self._show_thumbnails)
        button = QPushButton(theme.icon("mdi6.folder-open-outline", on_accent=True), " Open an image or a video…")
        button.setProperty("role", "primary")
        button.clicked.connect(open_action.trigger)
        cards = QHBoxLayout()
        cards.setSpacing(theme.PADDING)
        cards.addStretch()
        for card in self.cards.values():
            cards.addWidget(card)
        cards.addStretch()

        layout = QVBoxLayout(self)
        layout.setSpacing(theme.PADDING)
        layout.addStretch(2)
        for widget, space_below in (
            (label("Segment an image, or track an object through a video", "title"), 0),
            (label("Click regions or draw a box to make objects, then export their masks.", "muted"), 16),
            (button, 0),
            (label("or drop a file, or a folder of frames, on this window", "muted"), 36),
            (label("Try a sample", "heading"), 0),
        ):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
            layout.addSpacing(space_below)
        layout.addLayout(cards)
        layout.addStretch(3)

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

    def _thumbnail(self, preview: "Preview | None", is_still: bool) -> QPixmap:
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
