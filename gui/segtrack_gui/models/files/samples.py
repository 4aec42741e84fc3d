"""The samples that the empty window offers."""

from pathlib import Path

from segtrack.samples import sample_paths
from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job, Jobs, Worker
from segtrack_gui.models.library import import_library
lazy from segtrack.media import open_video
lazy from segtrack.previews import Preview

type Thumbnails = dict[Path, tuple[Preview, bool]]
"""The first frame of each, and whether it is the only one."""


class Samples:
    def __init__(self, jobs: Jobs) -> None:
        self.paths = sample_paths()
        self.thumbnails: Value[Thumbnails] = Value({})
        self._worker = Worker(jobs)

    def load(self) -> None:
        if not self.thumbnails.value:
            self._worker.submit(self._read, self.thumbnails.set)

    def _read(self, job: Job) -> Thumbnails:
        import_library()
        thumbnails: Thumbnails = {}
        for path in self.paths:
            job.progress(len(thumbnails) / len(self.paths))
            video = open_video(path)
            try:
                thumbnails[path] = Preview.of_image(video[0]), video.is_still
            finally:
                video.close()
        return thumbnails
