"""Every method's palette of one picture, with its error and its time."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from segtrack.palettes.comparison import try_method
from segtrack.previews import Preview
from segtrack.settings import QuantizeSettings
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Event
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Frame

METHODS = next(setting.choices for setting in QuantizeSettings.describe() if setting.name == "method")
LONGEST_SIDE = 2048
"""Of the pictures that are kept. Eight of a large photo at full size would fill the memory."""


@dataclass(frozen=True, eq=False)
class Entry:
    picture: Preview
    n_colors: int
    error: float
    seconds: float


class Comparison(Event):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.entries: dict[str, Entry] = {}
        self.worker = document.worker()
        self.worker.changed.subscribe(self.announce)
        self._playhead = document.playhead

    def start(self, keywords: dict[str, Any]) -> None:
        self._playhead.pause()
        self.entries = {}
        keywords = {name: value for name, value in keywords.items() if name != "method"}
        self.worker.submit(partial(self._compare, self._playhead.scene.value.frame, keywords), title="Comparing")

    def stop(self) -> None:
        self.worker.cancel()
        self.entries = {}

    def _compare(self, frame: Frame, keywords: dict[str, Any], job: Job) -> None:
        for done, method in enumerate(METHODS):
            report = partial(_hold_progress, job, done / len(METHODS))
            result, error, seconds = try_method(frame.image, method, progress=report, **keywords)
            picture = Preview.of_image(result.image).within(LONGEST_SIDE)
            job.send(partial(self._add, method, Entry(picture, len(result.palette), error, seconds)))

    def _add(self, method: str, entry: Entry) -> None:
        self.entries[method] = entry
        self.announce()


def _hold_progress(job: Job, share: float, _: float) -> None:
    """Lets a run be cancelled without waking the window, which would add to its time."""
    job.progress(share)
