"""Make the animation of tracking and the picture of measuring, by working on the samples in the real window."""

import argparse
import os
import tempfile
from pathlib import Path

from PIL import ImageQt
from PyQt6.QtCore import QPoint, QPointF, QRect, Qt
from PyQt6.QtTest import QTest

from screenshot import PICTURES, save, settle
from segtrack_gui.application import start_application
from segtrack_gui.main_window import MainWindow

Corners = tuple[tuple[float, float], tuple[float, float]]

VIDEOS = Path(__file__).resolve().parents[1] / "videos"
FISH: dict[str, Corners] = {
    "goldfish": ((30, 210), (121, 264)),
    "tang": ((510, 22), (597, 82)),
    "wrasse": ((125, 279), (194, 320)),
}
BALL = (65, 68), (105, 108)
FRAME_STEP = 2
QUALITY = 56
"""Higher is sharper, and slower for a reader of the README to load."""


def drag(window: MainWindow, corners: Corners) -> None:
    assert window.editor
    pane, viewport = window.editor.panes.source, window.editor.document.viewport
    start, end = (QPointF(*viewport.to_pane(corner)).toPoint() for corner in corners)
    QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=end)
    settle(window)


def track(window: MainWindow, clip: str, boxes: dict[str, Corners]) -> None:
    window.workspace.close_document()
    window.workspace.open(VIDEOS / clip)
    settle(window)
    assert window.editor
    assert window.editor.track
    project = window.editor.document.project
    for name, corners in boxes.items():
        drag(window, corners)
        project.rename(project.objects[-1], name)
    window.editor.track.tracking.start()
    settle(window)


def film(window: MainWindow, path: Path) -> None:
    window.resize(970, 622)
    track(window, "aquarium.mp4", FISH)
    editor = window.editor
    assert editor
    assert editor.timeline
    document, frames = editor.document, []
    document.selected.set(None)
    editor.panes.alone.trigger()
    settle(window)
    area = QRect(editor.panes.source.mapTo(editor, QPoint(0, 0)), editor.timeline.geometry().bottomRight())
    for index in range(0, document.playhead.last + 1, FRAME_STEP):
        document.playhead.seek(index)
        settle(window)
        frames.append(ImageQt.fromqpixmap(editor.grab(area)).convert("RGB"))
    editor.panes.alone.trigger()
    milliseconds = round(1000 * document.playhead.times.value[FRAME_STEP])
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=milliseconds, quality=QUALITY, method=5)


def measure(window: MainWindow, path: Path) -> None:
    window.resize(1200, 700)
    track(window, "basketball.mp4", {"ball": BALL})
    assert window.editor
    window.editor.mode.set(window.editor.measure)
    window.editor.document.playhead.seek(70)
    window.editor.measure.kinematics.calibrate(line=((60, 330), (218, 330)), length=1, origin=(30, 290))
    save(window, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=PICTURES)
    folder = parser.parse_args().folder
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["SEGTRACK_HOME"] = home
        application = start_application()  # noqa: F841 - It must outlive the window.
        window = MainWindow()
        window.show()
        film(window, folder / "tracking.webp")
        measure(window, folder / "measuring.png")
        window.workspace.close_document()
        settle(window)


if __name__ == "__main__":
    main()
