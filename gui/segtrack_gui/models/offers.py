"""The things that can be exported, and how each is written."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from segtrack.errors import InputError
from segtrack.exporters import FORMATS, export
from segtrack.exporters.tables import write_table
from segtrack.measured_tables import MeasuredTable
from segtrack.media import read_image
from segtrack.outputs import check_targets, checked_name, staged
from segtrack.palettes import PALETTE_FORMATS, Quantization, export_palette, quantize
from segtrack.palettes.writers import palette_path
from segtrack.project import Project
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.exporting import ExportRequest, Offer
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.quantizer import Origin


def offer_objects(document: Document) -> list[Offer]:
    count = len(document.project.objects)
    title = f"The {count} objects" if count > 1 else "The object"
    write = partial(_write_project, document.project.snapshot())
    return [Offer(title, _described(FORMATS), write, has_settings=True, revision=document.revision)] if count else []


def offer_regions(document: Document, regions: Segmentation) -> Offer:
    def write(request: ExportRequest, job: Job) -> list[Path]:
        project = Project(document.project.path)  # Afresh, so that the regions are numbered from 1.
        project.add_regions(regions.labels)
        return _write_project(project, request, job)

    return Offer(f"Every region of the segmentation ({regions.n_regions:,})", _described(FORMATS), write, True)


def offer_table(document: Document, table: MeasuredTable) -> Offer:
    subject, name, inputs = next(iter(table.columns)), _frame_name(document), [document.project.path]

    def write(request: ExportRequest, _: Job) -> list[Path]:
        path = Path(f"{checked_name(name)}.{subject}-measurements.csv")
        with staged(request.folder, [path], inputs, request.overwrite) as staging:
            write_table(staging.drafts[0], table.columns)
        return staging.targets

    formats = {"table": ("CSV", f"A row for each {subject}, in pixels and in the file's own values.")}
    return Offer(f"The table of measurements ({len(table):,})", formats, write)


def offer_palettes(document: Document, result: Quantization, origin: Origin) -> list[Offer]:
    inputs = [document.project.path, *origin.others, *filter(None, [origin.saved])]
    write = partial(_write_palettes, result, _frame_name(document), inputs)
    alone = Offer("The palette of this picture", _described(PALETTE_FORMATS), partial(write, ()))
    title = f"The palette, applied to all {len(origin.others) + 1} pictures"
    return [Offer(title, alone.formats, partial(write, origin.others)), alone] if origin.others else [alone]


def _described(formats: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    return {name: (each.title, each.description) for name, each in formats.items()}


def _frame_name(document: Document) -> str:
    project = document.project
    return project.name if project.video.is_still else f"{project.name}-{document.playhead.scene.value.frame.index:05}"


def _write_project(project: Project, request: ExportRequest, job: Job) -> list[Path]:
    keywords = {"overwrite": request.overwrite, "progress": job.progress, **request.settings}
    return export(project, request.format_name, request.folder, **keywords)


def _write_palettes(
    result: Quantization, name: str, inputs: list[Path], others: tuple[Path, ...], request: ExportRequest, job: Job
) -> list[Path]:
    names = [name, *(path.stem for path in others)]
    repeated, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} of the pictures are called {repeated}, so their exports would replace each other.")
    format_name, folder, overwrite = request.format_name, request.folder, request.overwrite
    check_targets([folder / palette_path(format_name, each) for each in names], inputs, overwrite)
    written = export_palette(result, format_name, folder, name, overwrite=overwrite, inputs=inputs)
    for done, path in enumerate(others, 1):
        job.progress(done / len(names))
        other = quantize(read_image(path), palette=result.palette, **dict(result.settings))
        written += export_palette(other, format_name, folder, path.stem, overwrite=overwrite, inputs=inputs)
    return written
