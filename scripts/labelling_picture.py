"""Make the picture in the guide to labelling, by labelling a sample in the real window."""

import os
import tempfile
from pathlib import Path

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from screenshot import PICTURES, settle
from segtrack_gui.main_window import MainWindow

SAMPLE = Path(__file__).resolve().parents[1] / "images" / "fruit.jpg"
OUTLINED, PLAIN = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
BOXES = {
    "orange": (OUTLINED, (86, 252), (234, 394)),
    "vase": (OUTLINED, (212, 42), (388, 342)),
    "pear": (OUTLINED, (386, 172), (522, 364)),
    "apple": (PLAIN, (507, 266), (645, 407)),
}


def label(window: MainWindow) -> None:
    assert window.editor
    viewport, pane = window.editor.document.viewport, window.editor.panes.source
    QTest.keyClick(pane, Qt.Key.Key_Z)
    settle(window)
    for category, (kind, *corners) in BOXES.items():
        start, end = (QPoint(*map(round, viewport.to_pane(corner))) for corner in corners)
        QTest.keyClick(pane, Qt.Key.Key_R, kind)
        QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=end)
        settle(window)
        QTest.keyClick(pane, Qt.Key.Key_C)
        QTest.keyClicks(window.editor.objects.category, f"{category}\r")
    viewport.pointer.set(None)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication(["segtrack"])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as home:
        os.environ["SEGTRACK_HOME"] = home  # Leaves the user's own layout and recent files alone.
        window = MainWindow(SAMPLE)
        window.resize(1060, 560)
        window.show()
        settle(window)
        label(window)
        settle(window)
        window.grab().save(str(PICTURES / "labelling.jpg"), quality=90)
        window.workspace.close_document()
        settle(window)


if __name__ == "__main__":
    main()
