"""Segmenting and quantising as batch tasks."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import segtrack
from segtrack.batch.deliveries import Delivery
from segtrack.batch.inputs import images_in
from segtrack.batch.tasks import Task, check_formats, deliver_project
from segtrack.errors import FileError, InputError
from segtrack.exporters import FORMATS
from segtrack.media import read_image
from segtrack.media.depth import Pixels
from segtrack.palettes.parsing import ColorLike, parse_colors
from segtrack.palettes.writers import PALETTE_FORMATS, palette_path
from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress, QuantizeSettings, SegmentSettings
from segtrack_core.threads import stage


class _ImageTask(Task):
    takes = "images"

    def inputs_in(self, folder: Path) -> list[Path]:
        return images_in(folder)


@dataclass(frozen=True)
class SegmentTask(_ImageTask):
    kind = "segment"

    formats: Sequence[str] = ("labels",)
    settings: SegmentSettings = field(default_factory=SegmentSettings)
    export_settings: ExportSettings = field(default_factory=ExportSettings)

    def __post_init__(self) -> None:
        check_formats(self.formats, FORMATS)

    def recipe(self, source: Path) -> Any:
        return dict(self.settings), dict(self.export_settings)

    def make(self, source: Path, formats: list[str], delivery: Delivery, progress: Progress) -> None:
        project = Project(source)
        with project.video as video:
            if not video.is_still:
                raise InputError(f"{source} has several frames, and segment takes single images.")
            result = segtrack.segment(video[0], progress=stage(progress, 0, 0.8), **dict(self.settings))
            project.add_regions(result.labels)
            deliver_project(project, formats, self.export_settings, delivery, stage(progress, 0.8, 1))


@dataclass(frozen=True, eq=False)
class QuantizeTask(_ImageTask):
    kind = "quantize"
    data_sets = ()

    formats: Sequence[str] = ("png",)
    settings: QuantizeSettings = field(default_factory=QuantizeSettings)
    pinned: Sequence[ColorLike] = ()
    palette: Sequence[ColorLike] | None = None
    shared: bool = False
    """Whether to find one palette for all the images, unless one is given."""

    def __post_init__(self) -> None:
        check_formats(self.formats, PALETTE_FORMATS)
        self.recipe(Path())  # Refuses a wrong colour once, and not for each image.

    def prepared(self, sources: list[Path], folder: Path, progress: Progress | None) -> Self:
        if not self.shared or self.palette is not None:
            return self

        def readable_images() -> Iterator[Pixels]:
            for source in sources:
                if progress:
                    progress(0)
                with contextlib.suppress(FileError):  # The batch reports it when its turn comes.
                    yield read_image(source)

        palette = segtrack.shared_palette(readable_images(), pinned=self.pinned, **dict(self.settings))
        return replace(self, palette=palette.tolist())

    def recipe(self, source: Path) -> Any:
        palette = None if self.palette is None else parse_colors(self.palette).tolist()
        return dict(self.settings), parse_colors(self.pinned).tolist(), palette

    def make(self, source: Path, formats: list[str], delivery: Delivery, progress: Progress) -> None:
        result = segtrack.quantize(
            read_image(source), pinned=self.pinned, palette=self.palette, progress=progress, **dict(self.settings)
        )
        for format in formats:
            with delivery.drafts(format, [palette_path(format, delivery.name)]) as drafts:
                PALETTE_FORMATS[format].write(result, *drafts)
