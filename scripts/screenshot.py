"""Make the README's picture of the window, by working in the real thing.

The photo is "Coffee cup" by Rachel Michetti (CC0), courtesy of Pikolo Espresso Bar, as shipped with scikit-image.
"""

import argparse
import os
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageQt
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from segtrack_gui.main_window import MainWindow

PHOTO = Path(str(files("skimage") / "data" / "coffee.png"))
PICTURE = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "window.png"
WINDOW_SIZE = 1280, 560
SETTINGS = {"color_radius": 8.0, "min_size": 200}
BOXES = {"spoon": ((332, 236), (402, 324)), "coffee": ((205, 100), (372, 178))}


def settle(window: MainWindow) -> None:
    QTest.qWait(50)
    while window.workspace.jobs.running:
        QTest.qWait(50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=PICTURE)
    output = parser.parse_args().output
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication(["segtrack"])
    application.setStyle("Fusion")
    window = MainWindow(PHOTO)
    window.resize(*WINDOW_SIZE)
    window.show()
    settle(window)
    assert window.editor
    document = window.editor.document
    pane = window.editor.panes.source
    window.editor.segment.segmenter.choices.update(**SETTINGS)
    QTest.keyClick(pane, Qt.Key.Key_R)
    for name, corners in BOXES.items():
        start, end = (QPoint(*map(round, document.viewport.to_pane(corner))) for corner in corners)
        QTest.keyClick(pane, Qt.Key.Key_N)
        QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=end)
        settle(window)
        document.project.rename(document.project.objects[-1], name)
    QTest.keyClick(pane, Qt.Key.Key_W)
    settle(window)
    picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4).save(output, optimize=True)


if __name__ == "__main__":
    main()
