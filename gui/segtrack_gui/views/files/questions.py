"""Questions that must be answered before something is lost."""

import time
from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMessageBox, QWidget

from segtrack.errors import MediaMissingError
from segtrack_gui.models.files.recovery import Leftover
from segtrack_gui.models.files.requests import Act
from segtrack_gui.views.files import file_dialogs
lazy from segtrack_gui.models.files.work import Work

Role = QMessageBox.ButtonRole


def ask(
    parent: QWidget,
    question: str,
    answers: dict[str, tuple[Role, Act]],
    declined: Act = lambda: None,
    *,
    details: str = "",
    decline: str = "Cancel",
) -> None:
    """Offer `answers` by their titles, beside Cancel. The default is the first that loses nothing. Returns at once."""
    risky = any(role == Role.DestructiveRole for role, _ in answers.values())
    box = QMessageBox(parent)
    box.setWindowTitle("segtrack")
    box.setIcon(QMessageBox.Icon.Warning if risky else QMessageBox.Icon.Question)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{details}" if details else question)
    buttons = {box.addButton(title, role): answer for title, (role, answer) in answers.items()}
    box.setEscapeButton(cancel := box.addButton(decline, Role.RejectRole))
    box.setDefaultButton(next((each for each in buttons if box.buttonRole(each) == Role.AcceptRole), cancel))

    def answered() -> None:
        clicked = box.clickedButton()
        box.deleteLater()
        next((answer for button, answer in buttons.items() if button is clicked), declined)()

    box.finished.connect(answered)
    box.open()


class Dialogs:
    """The workspace's `Questions`."""

    def __init__(self, window: QWidget) -> None:
        self._window = window

    def unsaved(self, name: str, save: Act, discard: Act, declined: Act) -> None:
        answers = {"&Save": (Role.AcceptRole, save), "&Discard": (Role.DestructiveRole, discard)}
        ask(self._window, f"Save the changes to {name}?", answers, declined, details="Otherwise they will be lost.")

    def still_exporting(self, stop: Act, declined: Act) -> None:
        ask(self._window, "An export is still being written.", {"Stop it": (Role.DestructiveRole, stop)}, declined)

    def where_to_save(self, work: Work, chosen: Callable[[Path], object]) -> None:
        if work.is_folder:
            file_dialogs.choose_folder(self._window, "Save a project for each image in", chosen, work.path)
        else:
            suggestion = work.file or file_dialogs.beside(work.path) / f"{work.sheet.name}.segtrack"
            file_dialogs.choose_target(self._window, "Save the project", "Projects", suggestion, chosen)

    def replace(self, sentence: str, agreed: Act) -> None:
        ask(self._window, sentence, {"&Replace": (Role.DestructiveRole, agreed)})

    def kind_of_folder(self, folder: Path, images: Act, frames: Act) -> None:
        answers = {"Separate &images": (Role.AcceptRole, images), "&Frames of a video": (Role.AcceptRole, frames)}
        ask(self._window, f"What does the folder {folder.resolve().name} hold?", answers)

    def missing_media(
        self, error: MediaMissingError, is_folder: bool, found: Callable[[Path], object], declined: Act
    ) -> None:
        def find() -> None:
            if is_folder:
                dialog = file_dialogs.choose_folder(self._window, "Find the folder", found)
            else:
                dialog = file_dialogs.choose_file(self._window, f"Find {error.path.name}", found)
            dialog.rejected.connect(declined)

        ask(self._window, str(error), {"Find it…": (Role.AcceptRole, find)}, declined)

    def changed_media(self, sentence: str, agreed: Act, declined: Act) -> None:
        answers = {"Open anyway": (Role.AcceptRole, agreed)}
        ask(self._window, sentence, answers, declined, details="The objects may no longer fit it.")

    def recover(self, leftover: Leftover, agreed: Act, discard: Act, declined: Act) -> None:
        when = time.strftime("%H:%M on %d %B", time.localtime(leftover.time))
        ask(
            self._window,
            f"Recover your work on {leftover.origin.path.name}?",
            {"&Recover": (Role.AcceptRole, agreed), "&Discard": (Role.DestructiveRole, discard)},
            declined,
            details=f"segtrack stopped before it was saved. There is a copy from {when}.",
            decline="Later",
        )
