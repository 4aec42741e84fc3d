"""The things that can be exported, and how each is written."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from segtrack.errors import InputError
from segtrack.exporters import FORMATS, export
from segtrack.exporters.tables import write_table
from segtrack.image_folders import export_images, reopened
from segtrack.measured_tables import MeasuredTable
from segtrack.media import read_image
from segtrack.outputs import check_targets, checked_name, staged
from segtrack.palettes import PALETTE_FORMATS, Quantization, export_palette, quantize
from segtrack.palettes.writers import palette_path
from segtrack.project import Project
from segtrack.segmentation import Segmentation
from segtrack_gui.models.document import Document
from segtrack_gui.models.files.exporting import ExportRequest, Offer, OfferedFormat
from segtrack_gui.models.files.work import Sheet, Work
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.palette.quantizer import Source


def offer_objects(document: Document) -> list[Offer]:
    count = len(document.project.objects)
    title = f"The {count} objects" if count > 1 else "The object"
    write = partial(_write_objects, document.project.snapshot())
    return [Offer(title, _formats_for(document.project), write)] if count else []


def offer_folder(work: Work, shown: Project) -> list[Offer]:
    images, labeled = [sheet.media for sheet in work.sheets], [sheet for sheet in work.sheets if sheet.has_objects]

    def offer(title: str, sheets: list[Sheet], keep_empty: bool) -> Offer:
        projects = [sheet.opener() for sheet in sheets]

        def write(request: ExportRequest, job: Job) -> list[Path]:
            keywords: dict[str, Any] = {
                "keep_empty": keep_empty,
                "overwrite": request.overwrite,
                "progress": job.progress,
            }
            return export_images(projects, images, request.format_name, request.folder, **keywords | request.settings)

        return Offer(title, _formats_for(shown), write)

    if not labeled:
        return []
    if len(labeled) == len(images):
        return [offer(f"Every image in the folder ({len(images):,})", labeled, False)]
    return [
        offer(f"The images that have objects ({len(labeled):,})", labeled, False),
        offer(f"Every image in the folder, even without objects ({len(images):,})", work.sheets, True),
    ]


def offer_regions(document: Document, regions: Segmentation) -> Offer:
    def write(request: ExportRequest, job: Job) -> list[Path]:
        project = Project(document.project.path)  # Afresh, so that the regions are numbered from 1.
        project.name = document.project.name
        project.add_regions(regions.labels)
        return _write_project(project, request, job)

    return Offer(f"Every region of the segmentation ({regions.n_regions:,})", _formats_for(document.project), write)


def offer_table(document: Document, table: MeasuredTable) -> Offer:
    subject, name, inputs = next(iter(table.columns)), _frame_name(document), [document.project.path]

    def write(request: ExportRequest, _: Job) -> list[Path]:
        path = Path(f"{checked_name(name)}.{subject}-measurements.csv")
        with staged(request.folder, [path], inputs, request.overwrite) as staging:
            write_table(staging.drafts[0], table.columns)
        return staging.targets

    formats = {"table": OfferedFormat("CSV", f"A row for each {subject}, in pixels and in the file's own values.")}
    return Offer(f"The table of measurements ({len(table):,})", formats, write)


def offer_palettes(document: Document, result: Quantization, source: Source) -> list[Offer]:
    inputs = [document.project.path, *source.others, *filter(None, [source.saved])]
    write = partial(_write_palettes, result, _frame_name(document), inputs)
    formats = {name: OfferedFormat(each.title, each.description) for name, each in PALETTE_FORMATS.items()}
    alone = Offer("The palette of this picture", formats, partial(write, ()))
    title = f"The palette, applied to all {len(source.others) + 1} pictures"
    return [Offer(title, alone.formats, partial(write, source.others)), alone] if source.others else [alone]


def _formats_for(project: Project) -> dict[str, OfferedFormat]:
    return {
        name: OfferedFormat(each.title, each.description, each.settings, each.objection(project))
        for name, each in FORMATS.items()
    }


def _frame_name(document: Document) -> str:
    project = document.project
    return project.name if project.video.is_still else f"{project.name}-{document.playhead.scene.value.frame.index:05}"


def _write_objects(project: Project, request: ExportRequest, job: Job) -> list[Path]:
    if not project.video.is_still:
        return _write_project(project, request, job)
    project.video = reopened(project)  # Stepping on through a folder closes the window's.
    with project.video:
        return _write_project(project, request, job)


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
