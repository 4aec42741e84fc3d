"""Questions that must be answered before something is lost."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMessageBox, QWidget

Role = QMessageBox.ButtonRole


def ask(
    parent: QWidget,
    question: str,
    answers: dict[str, tuple[Role, Callable[[], object]]],
    declined: Callable[[], object] = lambda: None,
) -> None:
    """Offer `answers` by their titles, beside Cancel, which is the default. Returns at once."""
    box = QMessageBox(QMessageBox.Icon.Warning, "segtrack", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    for title, (role, _) in answers.items():
        box.addButton(title, role)

    def answered() -> None:
        button = box.clickedButton()
        box.deleteLater()
        (answers[button.text()][1] if button and button.text() in answers else declined)()

    box.finished.connect(answered)
    box.open()
