"""Loading the library, which takes too long to do before the window appears."""

import functools
import gc
import importlib
import threading

from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job, Jobs, Worker
lazy from segtrack.warm_up import warm_up

MODULES = (
    "segtrack_gui.editor",
    "segtrack_gui.models.files.opening",
    "segtrack_gui.models.files.saving",
    "segtrack.exporters",
    "segtrack.settings_files",
    "segtrack.warm_up",
)
"""The editor brings in all that it uses of the library."""

# Packages with circular imports break when two threads import parts of them at once.
_importing = threading.Lock()


def import_library() -> None:
    """Call this first in any job that can run before a file is open. Afterwards the UI thread's imports are free."""
    with _importing:
        _import_once()


@functools.cache
def _import_once() -> None:
    # A full collection stops every thread, for as long as it takes to visit all that the modules hold.
    gc.disable()
    try:
        for name in MODULES:
            importlib.import_module(name)
        gc.freeze()
    finally:
        gc.enable()


class Library:
    def __init__(self, jobs: Jobs) -> None:
        self.imported = Value(False)
        self.warm_up = Worker(jobs)
        self.is_in_use = False
        """Whether a file has been opened."""

    def load(self) -> None:
        self.warm_up.submit(self._load, self._loaded)

    def _loaded(self, _: None) -> None:
        if not self.is_in_use:  # A frozen document could never be freed.
            gc.freeze()

    def _load(self, job: Job) -> None:
        import_library()
        job.send(lambda: self.imported.set(True))
        warm_up(job.progress)
