"""Shows the latest notice. It takes the place of the hint, so that the picture does not move under the pointer."""

from PyQt6.QtCore import QEvent, Qt, QUrl
from PyQt6.QtGui import QDesktopServices, QResizeEvent
from PyQt6.QtWidgets import QFrame, QSizePolicy

from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.notices import Notice
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ICON_SIZE, action, label, tool_button
from segtrack_gui.views.layouts import row


class Banner(QFrame):
    def __init__(self, notice: Value[Notice | None]) -> None:
        super().__init__()
        self._notice = notice
        self.setObjectName("banner")
        self._symbol = label()
        self.message = label()
        self.message.setWordWrap(True)
        # A long path must not widen the window.
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        show_folder = action(self, "Show folder", self._show_folder, icon="mdi6.folder-outline")
        self._folder = tool_button(show_folder, with_text=True)
        self.dismiss = tool_button(action(self, "Dismiss", lambda: notice.set(None), icon="mdi6.close"))
        for button in (self._folder, self.dismiss):
            button.setStyleSheet("padding: 0")
        self.setLayout(row(self._symbol, (self.message, 1), self._folder, self.dismiss, margins=(4, 0, 4, 0)))
        follow(self._show, notice)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.message.setMinimumHeight(max(self.message.heightForWidth(self.message.width()), 0))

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
        self.resizeEvent(None)

    def _show_folder(self) -> None:
        if self._notice.value:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._notice.value.folder)))
