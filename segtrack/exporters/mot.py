"""A sequence of the MOTChallenge benchmark, in which frames, ids and pixels all count from 1."""

from pathlib import Path

from segtrack.exporters.data_sets import class_ids, classes_of
from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, clips_only
from segtrack.media.sources import DEFAULT_FRAME_RATE
from segtrack.project import Project
from segtrack.settings import ExportSettings


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    names = ["gt", "seqinfo.ini", "img1"] if settings.pictures else ["gt", "seqinfo.ini"]
    return [Path("mot", project.name, name) for name in names]


def _write(job: Job, truth: Path, info: Path, pictures: Path | None = None) -> Writing:
    project, times = job.project, job.project.video.times
    frames = yield EachFrame(project.visible, job.numbered(pictures, "{:06}.jpg", first=1))
    classes = class_ids(classes_of(project), job.folder / "mot")
    rows = [
        f"{frame},{item.id},{','.join(f'{round(value, 2):.10g}' for value in (box.x + 1, box.y + 1, box.w, box.h))}"
        f",1,{classes[item.category]},1"
        for frame, visible in enumerate(frames, 1)
        for item, state in visible
        if (box := state.box)
    ]
    fields = {
        "name": _one_line(project.name),
        "imDir": "img1",
        # Readers take it for a whole number.
        "frameRate": max(round((len(times) - 1) / times[-1]), 1) if len(times) > 1 else DEFAULT_FRAME_RATE,
        "seqLength": len(times),
        "imWidth": project.video.shape[1],
        "imHeight": project.video.shape[0],
        "imExt": ".jpg",
    }
    truth.mkdir()
    for path, lines in (
        (truth / "gt.txt", rows),
        (truth / "labels.txt", [_one_line(name) for name in classes]),
        (info, ["[Sequence]", *(f"{key}={value}" for key, value in fields.items())]),
    ):
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", errors="replace", newline="\n")


def _one_line(text: str) -> str:
    return " ".join(text.split())


FORMAT = Format(
    "mot",
    "MOT",
    "Boxes with their ids, laid out as in the MOTChallenge benchmark.",
    _paths,
    _write,
    settings=("pictures",),
    objection=clips_only("MOT", "coco or yolo"),
    declare=lambda classes, folder, _: class_ids(classes, folder / "mot"),
)
