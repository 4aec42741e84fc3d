"""Time what a user does in the window: how long each action takes, and the longest that it holds the UI thread.

The inputs are enlarged from the samples unless they are given. Set QT_QPA_PLATFORM=offscreen to run without a display.
"""

import argparse
import os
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

from segtrack.samples import sample_paths
from segtrack_gui.application import start_application
from segtrack_gui.main_window import MainWindow

STALL_LIMIT = 50
"""Milliseconds: three frames at 60 Hz."""
CLIP_FRAMES, CLIP_RATE, OBJECTS = 90, 30, 5
SPOTS = [(0.3, 0.4), (0.6, 0.55), (0.45, 0.7), (0.7, 0.3), (0.2, 0.6)]
LEFT, NO_BUTTON, NO_KEYS = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
CASES = ("start", "small", "photo", "clip")


class User:
    def __init__(self) -> None:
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
        if notice := self.window.workspace.notice.value:
            sys.exit(notice.text)
        return 1000 * (beats[-1] - beats[0]), 1000 * max(map(float.__sub__, beats[1:], beats))

    def report(self, title: str, *runs: tuple[float, float]) -> None:
        stall = max(run[1] for run in runs)
        over = "  over the limit" * (stall > STALL_LIMIT)
        print(f"  {title:<24}{statistics.median(run[0] for run in runs):>9.0f}{stall:>16.0f}{over}", flush=True)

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

    def stroke(self, right: float, down: float) -> tuple[float, float]:
        """The time is from the release."""
        pane, moves = self.editor.panes.source, [partial(self.move, right + n / 100, down, LEFT) for n in range(20)]
        _, stall = self.watch(partial(QTest.mousePress, pane, LEFT, NO_KEYS, self.at(right, down)), *moves)
        took, last_stall = self.watch(partial(QTest.mouseRelease, pane, LEFT, NO_KEYS, self.at(right + 0.2, down)))
        return took, max(stall, last_stall)


def edit(user: User, path: Path, scratch: Path) -> None:
    workspace = user.window.workspace
    user.report("open", user.watch(partial(workspace.open, path)))
    if user.editor.timeline:
        play(user)
    user.watch(partial(user.editor.mode.set, user.editor.segment))
    user.press("W")
    user.report("hover", *(user.watch(partial(user.move, *spot)) for spot in SPOTS))
    user.report("click", *(user.watch(partial(user.click, *spot)) for spot in SPOTS))
    slider = user.editor.segment.panel.fields["detail"].slider
    user.report("slider step", *(user.watch(partial(slider.setValue, 100 + 4 * step)) for step in range(1, 6)))
    user.press("B")
    user.report("brush stroke", *(user.stroke(*spot) for spot in SPOTS))
    user.report("undo", *(user.press("Ctrl+Z") for _ in SPOTS))
    workspace.work.file = scratch / "saved.segtrack"
    user.report("save", *(user.press("Ctrl+S") for _ in SPOTS))


def play(user: User) -> None:
    playhead, shown = user.editor.document.playhead, set()
    user.report("frame forward", *(user.press("Right") for _ in range(10)))
    user.press("End")
    user.report("frame backward", *(user.press("Left") for _ in range(10)))
    user.press("Home")
    playhead.scene.subscribe(lambda: shown.add(playhead.scene.value.frame.index))
    took, stall = user.watch(playhead.toggle_playing, until=lambda: not playhead.playing.value)
    user.report("play", (took, stall))
    print(f"  showed {len(shown - {0})} of {playhead.last} frames, {1000 * len(shown - {0}) / took:.1f} a second")
    user.press("Home")


def step_through(user: User, image: Path, scratch: Path) -> None:
    (folder := scratch / "folder").mkdir()
    for number in range(3):
        (folder / f"{number}{image.suffix}").write_bytes(image.read_bytes())
    user.watch(partial(user.window.workspace.open, folder, as_images=True))
    user.report("next image", user.press("Right"), user.press("Right"))


def make_photo(path: Path) -> None:
    import numpy as np
    from PIL import Image

    pixels = np.asarray(Image.open(sample_paths()[0]).convert("RGB").resize((5472, 3648), Image.Resampling.BICUBIC))
    grain = np.random.default_rng(0).integers(-6, 7, pixels.shape, np.int16)
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path, quality=90)


def make_clip(path: Path) -> None:
    import av
    import cv2

    from segtrack import open_video

    with open_video(sample_paths()[-2]) as sample, av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", CLIP_RATE, {"preset": "veryfast"}, width=1920, height=1080)
        for index in range(CLIP_FRAMES):
            picture = cv2.resize(sample[index % len(sample)], (1920, 1080))
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())


def make_project(clip: Path, path: Path) -> None:
    """Five masks, each of which changes in every frame."""
    import cv2
    import numpy as np

    from segtrack import Project, State

    project = Project(clip)
    height, width = project.video.shape

    def state(number: int, frame: int) -> State:
        center = width * (number + 1) // (OBJECTS + 1), height // 3 + frame % 200
        mask = cv2.ellipse(np.zeros((height, width), np.uint8), center, (150, 100), 2 * frame, 0, 360, 1, cv2.FILLED)
        given = State.given((height, width), mask=mask)
        return State(given.box, given.packed_mask, keyframe=frame == 0)

    frames = range(len(project.video))
    project.add_objects((None, "object", {frame: state(each, frame) for frame in frames}) for each in range(OBJECTS))
    project.save(path)


def measure(case: str, path: Path, scratch: Path, launched: float) -> None:
    application = start_application()  # noqa: F841 - It must outlive the window.
    user = User()
    while not user.window.is_painted:
        QApplication.processEvents()
    painted = 1000 * (time.time() - launched)
    loading = user.watch(until=lambda: user.window.workspace.library.imported.value)
    if case == "start":
        print(f"  {'first paint':<24}{painted:>9.0f}")
        user.report("loading the library", loading)
    else:
        edit(user, path, scratch)
        if case != "clip":
            step_through(user, path, scratch)
    user.watch(user.window.close)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--small", type=Path, default=sample_paths()[0])
    parser.add_argument("--photo", type=Path, help="of about 20 MP")
    parser.add_argument("--clip", type=Path, help="a 1080p clip, or a project on one")
    parser.add_argument("--measure", nargs=4, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        case, path, folder, launched = arguments.measure
        measure(case, Path(path), Path(folder), float(launched))
        return
    print(f"{'':<26}{'done, ms':>9}{'longest stall':>16}")
    for case in arguments.case or CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = vars(arguments).get(case, arguments.small)
            if path is None:
                path = Path(folder, "photo.jpg" if case == "photo" else "clip.mp4")
                (make_photo if case == "photo" else make_clip)(path)
            if case == "clip" and path.suffix != ".segtrack":
                make_project(path, path := Path(folder, "clip.segtrack"))
            print(case, flush=True)
            # Each in a new process, as a user would meet it.
            command = [sys.executable, __file__, "--measure", case, str(path), folder, str(time.time())]
            subprocess.run(command, env=os.environ | {"SEGTRACK_HOME": folder}, check=True)


if __name__ == "__main__":
    main()
