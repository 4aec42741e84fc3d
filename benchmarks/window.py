"""Time what a user does in the window: how long each action takes, and the longest that it holds the UI thread.

The inputs are generated unless they are given. Set QT_QPA_PLATFORM=offscreen to run without a display.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PyQt6.QtGui import QKeySequence, QMouseEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from segtrack_gui.application import start_application
from segtrack_gui.main_window import MainWindow

STALL_LIMIT = 50
"""Milliseconds: three frames at 60 Hz."""
SPOTS = [(0.3, 0.4), (0.6, 0.55), (0.45, 0.7), (0.7, 0.3), (0.2, 0.6)]
LEFT, NO_BUTTON, NO_KEYS = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.window = MainWindow()
        self.window.resize(1366, 728)
        self.window.show()

    editor: Any = property(lambda self: self.window.editor)

    def watch(self, *acts: Callable[[], object], until: Callable[[], object] = lambda: True) -> tuple[float, float]:
        """Do each of `acts` in its own turn of the event loop. Milliseconds until all is done, and the longest turn."""
        loop, beats, waiting = QEventLoop(), [time.perf_counter()], list(acts)

        def beat() -> None:
            beats.append(time.perf_counter())
            if waiting:
                waiting.pop(0)()
            elif not self.window.workspace.jobs.running and until():
                QApplication.processEvents()  # The last paint.
                beats.append(time.perf_counter())
                loop.quit()

        timer = QTimer()
        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start(1)
        loop.exec()
        timer.stop()
        if (notice := self.window.workspace.notice.value) and notice.is_problem:
            sys.exit(notice.text)
        return 1000 * (beats[-1] - beats[0]), 1000 * max(map(float.__sub__, beats[1:], beats, strict=False))

    def report(self, title: str, *runs: tuple[float, float]) -> None:
        stall = max(run[1] for run in runs)
        over = "  over the limit" * (stall > STALL_LIMIT)
        print(f"  {title:<32}{statistics.median(run[0] for run in runs):>9.0f}{stall:>16.0f}{over}", flush=True)

    def at(self, right: float, down: float) -> QPoint:
        viewport = self.editor.document.viewport
        width, height = viewport.picture_size
        return QPointF(*viewport.to_pane((right * width, down * height))).toPoint()

    def press(self, keys: str) -> tuple[float, float]:
        return self.watch(partial(QTest.keySequence, self.editor.panes.source, QKeySequence(keys)))

    def move(self, right: float, down: float, buttons: Qt.MouseButton = NO_BUTTON) -> None:
        point = QPointF(self.at(right, down))
        event = QMouseEvent(QEvent.Type.MouseMove, point, point, NO_BUTTON, buttons, NO_KEYS)
        QApplication.sendEvent(self.editor.panes.source, event)

    def click(self, right: float, down: float) -> None:
        QTest.mouseClick(self.editor.panes.source, LEFT, NO_KEYS, self.at(right, down))

    def enter(self, mode: object) -> tuple[float, float]:
        return self.watch(partial(self.editor.mode.set, mode))

    def stroke(self, right: float, down: float) -> tuple[float, float]:
        """The time is from the release."""
        pane, moves = self.editor.panes.source, [partial(self.move, right + n / 100, down, LEFT) for n in range(20)]
        _, stall = self.watch(partial(QTest.mousePress, pane, LEFT, NO_KEYS, self.at(right, down)), *moves)
        took, last_stall = self.watch(partial(QTest.mouseRelease, pane, LEFT, NO_KEYS, self.at(right + 0.2, down)))
        return took, max(stall, last_stall)


def label(user: User) -> None:
    editor = user.editor
    user.enter(editor.segment)
    user.press("W")
    user.report("hover", *(user.watch(partial(user.move, *spot)) for spot in SPOTS))
    user.report("click", *(user.watch(partial(user.click, *spot)) for spot in SPOTS))
    slider = editor.segment.panel.fields["detail"].slider
    user.report("slider step", *(user.watch(partial(slider.setValue, 100 + 4 * step)) for step in range(1, 6)))
    user.report("show corners", user.press("V"))
    user.press("B")
    user.report("brush stroke", *(user.stroke(*spot) for spot in SPOTS))
    user.report("zoom", *map(user.press, ["Ctrl++"] * 4 + ["Ctrl+0"]))
    user.report("undo", *(user.press("Ctrl+Z") for _ in SPOTS))
    user.report("table", user.press("M"))
    user.press("M")
    user.report("Palette tab", user.enter(editor.colors))
    user.report("Measure tab", user.enter(editor.measure))
    user.enter(editor.segment)
    user.window.workspace.work.file = user.scratch / "saved.segtrack"
    user.report("save", *(user.press("Ctrl+S") for _ in range(3)))


def step_through(user: User) -> None:
    image = user.editor.document.project.path
    (folder := user.scratch / "folder").mkdir()
    for number in range(3):
        shutil.copy(image, folder / f"{number}{image.suffix}")
    user.watch(partial(user.window.workspace.open, folder, as_images=True))
    user.report("next image", user.press("Right"), user.press("Right"))


def play(user: User) -> None:
    playhead, shown = user.editor.document.playhead, set()
    user.press("Home")
    user.report("frame forward", *(user.press("Right") for _ in range(10)))
    user.press("End")
    user.report("frame backward", *(user.press("Left") for _ in range(10)))
    user.press("Home")
    playhead.set_out(89)
    playhead.scene.subscribe(lambda: shown.add(playhead.scene.value.frame.index))
    took, stall = user.watch(playhead.toggle_playing, until=lambda: not playhead.playing.value)
    user.report("play", (took, stall))
    print(f"  showed {len(shown - {0})} of {playhead.span[-1]} frames, {1000 * len(shown - {0}) / took:.1f} a second")
    user.press("Shift+A")
    user.press("Home")


def track(user: User) -> None:
    user.editor.document.playhead.set_out(30)
    user.report("track 30 frames", user.press("T"))
    user.press("Shift+A")


def choose_methods(user: User) -> None:
    from segtrack_gui.models.palette.comparison import METHODS

    choices = user.editor.colors.quantizer.choices
    user.enter(user.editor.colors)
    for method in reversed(METHODS):
        user.watch(partial(choices.update, method=method, n_colors=8))  # This may compile.
        user.report(f"palette, {method}", user.watch(partial(choices.update, n_colors=16)))


def pick(user: User) -> None:
    user.watch(partial(user.click, *SPOTS[0]))


def export(user: User) -> None:
    from segtrack_gui.models.files.exporting import ExportRequest

    offer = user.editor.mode.value.offers()[0]
    for name in (name for name, each in offer.formats.items() if not each.objection):
        request = ExportRequest(offer, name, user.scratch / name, {})
        user.report(f"export {name}", user.watch(partial(user.editor.exporter.export, request)))


def choose_all(user: User) -> None:
    user.report("select all", user.watch(user.editor.objects.rows.selectAll))
    user.report("hide all", user.press("H"), user.press("H"))
    user.report("delete all", user.press("Del"), user.press("Ctrl+Z"))
    user.press("N")


CASES: dict[str, tuple[str, list[Callable[[User], None]]]] = {
    "start": ("small", []),
    "small": ("small", [label, step_through]),
    "photo": ("photo", [label, step_through]),
    "noise": ("noise", [label]),
    "flat": ("flat", [label]),
    "crowd": ("crowd", [choose_all, label]),
    "clip": ("clip", [play, track, label]),
    "4k": ("clip_4k", [play, track, label]),
    "long": ("long_clip", [play, label]),
    "palettes": ("photo", [choose_methods, export]),
    "exports": ("clip", [export]),
    "photo-exports": ("photo", [pick, export]),
}
"""The function in window_inputs.py that makes the input, and what is done with it."""


def measure(case: str, path: Path, scratch: Path, launched: float) -> None:
    application = start_application()  # noqa: F841 - It must outlive the window.
    user = User(scratch)
    while not user.window.is_painted:
        QApplication.processEvents()
    painted, workspace = 1000 * (time.time() - launched), user.window.workspace
    loading = user.watch(until=lambda: workspace.library.imported.value)
    if tasks := CASES[case][1]:
        user.report("open", user.watch(partial(workspace.open, path)))
        for task in tasks:
            task(user)
        user.report("close", user.watch(workspace.close_document))
    else:
        print(f"  {'first paint':<32}{painted:>9.0f}")
        user.report("loading the library", loading)
    user.watch(user.window.close)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=CASES, action="append", help="by default, all of them")
    parser.add_argument("--input", type=Path, help="an image, or a project on a clip, in place of the case's own")
    parser.add_argument("--keep", type=Path, help="a folder in which the generated inputs stay for the next run")
    parser.add_argument("--measure", nargs=4, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        case, path, folder, launched = arguments.measure
        measure(case, Path(path), Path(folder), float(launched))
        return
    import window_inputs  # Not in the process that is timed, which must load the library for itself.

    print(f"{'':<34}{'done, ms':>9}{'longest stall':>16}")
    for case in arguments.case or CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = arguments.input or getattr(window_inputs, CASES[case][0])(arguments.keep or Path(folder))
            print(case, flush=True)
            # Each in a new process, as a user would meet it.
            command = [sys.executable, __file__, "--measure", case, str(path), folder, str(time.time())]
            subprocess.run(command, env=os.environ | {"SEGTRACK_HOME": folder}, check=True)


if __name__ == "__main__":
    main()
