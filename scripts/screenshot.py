"""Make the pictures of the window, by working in the real thing.

The photo is "Coffee cup" by Rachel Michetti (CC0), courtesy of Pikolo Espresso Bar, as shipped with scikit-image.
"""

import argparse
import os
import tempfile
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageQt
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from segtrack_gui.main_window import MainWindow

PHOTO = Path(str(files("skimage") / "data" / "coffee.png"))
PICTURES = Path(__file__).resolve().parents[1] / "docs" / "pictures"
REGIONS = 24
BOXES = {"spoon": ((322, 222), (410, 330)), "coffee": ((202, 98), (374, 192))}
COLORS = 10


def settle(window: MainWindow) -> None:
    QTest.qWait(50)
    while window.workspace.jobs.running:
        QTest.qWait(50)


def save(window: MainWindow, path: Path) -> None:
    settle(window)
    picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=PICTURES)
    folder = parser.parse_args().folder
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    home = tempfile.TemporaryDirectory()  # So that nobody's theme or recent files show.
    os.environ["SEGTRACK_HOME"] = home.name
    application = QApplication(["segtrack"])
    application.setStyle("Fusion")
    window = MainWindow(PHOTO)
    window.resize(1200, 600)
    window.show()
    settle(window)
    assert window.editor
    document, pane = window.editor.document, window.editor.panes.source

    window.editor.colors.quantizer.choices.update(n_colors=COLORS)
    QTest.keyClick(pane, Qt.Key.Key_I)
    save(window, folder / "palette.png")

    window.resize(1280, 660)
    window.editor.segment.segmenter.choices.update(n_regions=REGIONS)
    QTest.keyClick(pane, Qt.Key.Key_R)
    QTest.keyClick(pane, Qt.Key.Key_M)
    settle(window)
    for name, corners in BOXES.items():
        start, end = (QPoint(*map(round, document.viewport.to_pane(corner))) for corner in corners)
        QTest.keyClick(pane, Qt.Key.Key_N)
        QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=end)
        settle(window)
        document.project.rename(document.project.objects[-1], name)
    QTest.keyClick(pane, Qt.Key.Key_W)
    document.viewport.pointer.set(None)
    save(window, folder / "window.png")


if __name__ == "__main__":
    main()
