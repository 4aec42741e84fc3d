"""Shows the latest notice above the work, without getting in its way."""

from PyQt6.QtCore import QEvent, Qt, QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QFrame, QHBoxLayout

from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.notices import Notice
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ICON_SIZE, action, label, tool_button


class Banner(QFrame):
    def __init__(self, notice: Value[Notice | None]) -> None:
        super().__init__()
        self._notice = notice
        self.setObjectName("banner")
        self._symbol = label()
        self.message = label()
        self.message.setWordWrap(True)
        self.message.setMinimumWidth(1)  # A long path must not widen the window.
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        show_folder = action(self, "Show folder", self._show_folder, icon="mdi6.folder-outline")
        self._folder = tool_button(show_folder, with_text=True)
        self.dismiss = tool_button(action(self, "Dismiss", lambda: notice.set(None), icon="mdi6.close"))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(theme.PADDING, 4, theme.GAP, 4)
        layout.setSpacing(theme.GAP)
        layout.addWidget(self._symbol)
        layout.addWidget(self.message, 1)
        layout.addWidget(self._folder)
        layout.addWidget(self.dismiss)
        follow(self._show, notice)

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.StyleChange:
            self._show_symbol()

    def _show_symbol(self) -> None:
        if notice := self._notice.value:
            symbol = theme.icon("mdi6.alert-circle-outline" if notice.is_problem else "mdi6.check-circle-outline")
            self._symbol.setPixmap(symbol.pixmap(ICON_SIZE, self.devicePixelRatioF()))

    def _show(self) -> None:
        notice = self._notice.value
        if notice:
            self._show_symbol()
            self.message.setText(notice.text)
            self._folder.setVisible(notice.folder is not None)
            self.setProperty("problem", notice.is_problem)
            if style := self.style():
                style.polish(self)
        self.setVisible(notice is not None)

    def _show_folder(self) -> None:
        if self._notice.value:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._notice.value.folder)))
