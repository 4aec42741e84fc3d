"""Make the animation of tracking, by working on a sample in the real window."""

from pathlib import Path

from PIL import ImageQt
from PyQt6.QtCore import QPoint, QRect

from screenshot import FISH, User, make

FRAME_STEP = 2
QUALITY = 56
"""Higher is sharper, and slower for a reader of the README to load."""


def film(folder: Path) -> None:
    user = User((970, 622), "videos/aquarium.mp4")
    user.track(FISH)
    user.press("N", "Z")
    editor, playhead, frames = user.editor, user.editor.document.playhead, []
    area = QRect(editor.panes.source.mapTo(editor, QPoint(0, 0)), editor.timeline.geometry().bottomRight())
    for index in range(0, playhead.last + 1, FRAME_STEP):
        playhead.seek(index)
        user.settle()
        frames.append(ImageQt.fromqpixmap(editor.grab(area)).convert("RGB"))
    first, *others = frames
    duration = round(1000 * playhead.times.value[FRAME_STEP])
    first.save(
        folder / "tracking.webp", save_all=True, append_images=others, duration=duration, quality=QUALITY, method=5
    )
    user.close()


if __name__ == "__main__":
    make(__doc__, film)
