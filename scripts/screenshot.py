"""Make the manual's pictures of the window, by working on the samples in the real thing."""

import argparse
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PIL import ImageQt
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QDialog, QWidget

from segtrack_gui.application import start_application
from segtrack_gui.main_window import MainWindow

type Corners = tuple[tuple[float, float], tuple[float, float]]

ROOT = Path(__file__).resolve().parents[1]
BALLOONS = ((148, 36), (358, 304)), ((408, 138), (544, 312))
PURPLE_BALLOON = 84, 225
FRUIT: dict[str, Corners] = {
    "orange": ((86, 252), (234, 394)),
    "pear": ((386, 172), (522, 364)),
    "vase": ((212, 42), (388, 342)),
}
APPLE = (507, 266), (645, 407)
FISH: dict[str, Corners] = {
    "goldfish": ((30, 210), (121, 264)),
    "tang": ((510, 22), (597, 82)),
    "wrasse": ((125, 279), (194, 320)),
}
BALL = (65, 68), (105, 108)
QUALITY = 88
"""Lower makes smaller files, and smudges the text."""


class User:
    def __init__(self, size: tuple[int, int], path: str, *, as_images: bool = False) -> None:
        self.window = MainWindow()
        self.window.resize(*size)
        self.window.show()
        self.window.workspace.open(ROOT / path, as_images=as_images)
        self.settle()

    editor: Any = property(lambda self: self.window.editor)

    def settle(self) -> None:
        QTest.qWait(100)
        while self.window.workspace.jobs.running:
            QTest.qWait(20)

    def press(self, *keys: str) -> None:
        for each in keys:
            QTest.keySequence(self.editor.panes.source, QKeySequence(each))
            self.settle()

    def box(self, corners: Corners, category: str) -> None:
        pane, viewport = self.editor.panes.source, self.editor.document.viewport
        start, end = (QPointF(*viewport.to_pane(corner)).toPoint() for corner in corners)
        QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=end)
        self.settle()
        if self.editor.objects.category.currentText() != category:
            self.press("C")
            QTest.keyClicks(self.editor.objects.category, f"{category}\r")
        viewport.pointer.set(None)

    def track(self, boxes: Mapping[str, Corners]) -> None:
        for category, corners in boxes.items():
            self.box(corners, category)
        self.press("T")

    def save(self, path: Path, widget: QWidget | None = None) -> None:
        self.settle()
        picture = ImageQt.fromqpixmap((widget or self.window).grab()).convert("RGB")
        picture.save(path, optimize=True, quality=QUALITY)

    def close(self) -> None:
        self.window.workspace.close_document()
        self.settle()
        self.window.close()


def segmenting(folder: Path) -> None:
    user = User((1280, 680), "images/balloons.jpg")
    user.press("R", "M")
    for corners in BALLOONS:
        user.box(corners, "balloon")
    user.press("W")
    user.save(folder / "window.png")
    user.close()


def labeling(folder: Path) -> None:
    user = User((1060, 600), "images", as_images=True)
    user.press("End", "Z", "Shift+R")
    user.box(APPLE, "apple")
    user.press("R")
    for category, corners in FRUIT.items():
        user.box(corners, category)
    user.press("V")
    user.save(folder / "labelling.webp")
    user.press("Ctrl+E")
    dialog: Any = user.window.findChild(QDialog)
    dialog.format.setCurrentItem(*dialog.format.findItems("YOLO", Qt.MatchFlag.MatchExactly))
    dialog.folder.setText("images/segtrack-export")
    user.save(folder / "exporting.webp", dialog)
    dialog.reject()
    user.close()


def correcting(folder: Path) -> None:
    user = User((1200, 560), "videos/aquarium.mp4")
    user.track(FISH)
    user.press("Home", "D")
    user.save(folder / "correcting.webp")
    user.close()


def measuring(folder: Path) -> None:
    user = User((1200, 700), "videos/basketball.mp4")
    user.track({"ball": BALL})
    user.press("U")
    user.editor.document.playhead.seek(70)
    user.editor.measure.kinematics.calibrate(line=((60, 330), (218, 330)), length=1, origin=(30, 290))
    user.save(folder / "measuring.webp")
    user.close()


def picking_colors(folder: Path) -> None:
    user = User((1200, 600), "images/balloons.jpg")
    quantizer = user.editor.colors.quantizer
    quantizer.choices.update(n_colors=12)
    quantizer.pin(quantizer.color_at(PURPLE_BALLOON))
    user.press("I")
    user.save(folder / "palette.webp")
    user.editor.colors.panel.compare.trigger()
    dialog = user.window.findChild(QDialog)
    dialog.resize(960, 460)
    user.save(folder / "comparing.webp", dialog)
    dialog.reject()
    user.close()


def make(description: str | None, *pictures: Callable[[Path], None]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs" / "pictures")
    folder = parser.parse_args().folder
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = start_application()  # noqa: F841 - It must outlive the windows.
    for picture in pictures:
        with tempfile.TemporaryDirectory() as os.environ["SEGTRACK_HOME"]:  # So that nobody's theme or layout shows.
            picture(folder)


if __name__ == "__main__":
    make(__doc__, segmenting, labeling, correcting, measuring, picking_colors)
