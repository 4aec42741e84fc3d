"""What a batch needs to know about the work that it repeats."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from segtrack.batch.deliveries import Delivery
from segtrack.errors import Cancelled, check_choice
from segtrack.exporters import FORMATS, output_paths
from segtrack.exporters.feeds import Feed
from segtrack.exporters.jobs import Job, Writing
from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress


class Task(ABC):
    """Tasks are sent to other machines, so they hold only plain values and full paths."""

    kind: ClassVar[str]
    takes: ClassVar[str]
    """What its inputs are called."""
    formats: Sequence[str]

    @property
    def data_sets(self) -> Sequence[str]:
        """The export formats that may have files that cover all the inputs."""
        return self.formats

    @abstractmethod
    def inputs_in(self, folder: Path) -> list[Path]: ...

    @abstractmethod
    def recipe(self, source: Path) -> Any:
        """All that decides the outputs besides the source's content, as JSON values."""

    @abstractmethod
    def make(self, source: Path, formats: list[str], delivery: Delivery, progress: Progress) -> None: ...

    def prepared(self, sources: list[Path], folder: Path, progress: Progress | None) -> Self:
        """The task to run on each source, after any work that takes them all. `folder` is for the outputs."""
        return self


def check_formats(formats: Sequence[str], known: Collection[str]) -> None:
    for format in formats or [""]:
        check_choice("format", format, known)


def deliver_project(
    project: Project, formats: list[str], settings: ExportSettings, delivery: Delivery, progress: Progress | None
) -> None:
    project.name = delivery.name
    with Feed(project.video, [delivered(project, format, settings, delivery) for format in formats]) as feed:
        feed.finish(unstoppable(progress))


def delivered(project: Project, format: str, settings: ExportSettings, delivery: Delivery) -> Writing:
    chosen, paths = FORMATS[format], output_paths(project, format, settings)
    with delivery.drafts(format, paths, chosen.stale(project, delivery.folder)) as drafts:
        yield from chosen.write(Job(project, settings, None, delivery.folder), *drafts)
        output_paths(project, format, settings)  # Objects that were found meanwhile may not suit the format.


def unstoppable(progress: Progress | None) -> Progress:
    """Once the work is done, a request to stop does not keep it from being saved."""

    def report(share: float) -> None:
        with contextlib.suppress(Cancelled):
            if progress:
                progress(share)

    return report
