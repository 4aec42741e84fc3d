"""CVAT for video 1.1: a track of boxes or polygons for each object."""

from pathlib import Path
from xml.etree.ElementTree import Element

from segtrack.exporters.data_sets import classes_of
from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, clips_only
from segtrack.exporters.polygons import single_polygon
from segtrack.exporters.xml_files import add, save_xml
from segtrack.project import Project
from segtrack.settings import ExportSettings
from segtrack.states import State


def _paths(project: Project, settings: ExportSettings) -> list[Path]:
    names = ["annotations.xml", "images"] if settings.pictures else ["annotations.xml"]
    return [Path("cvat", project.name, name) for name in names]


def _write(job: Job, path: Path, pictures: Path | None = None) -> Writing:
    project = job.project
    tag, geometry = ("polygon", _polygon) if job.settings.polygons else ("box", _box)
    frames = yield EachFrame(
        lambda frame: {item: geometry(state) for item, state in project.visible(frame)},
        job.numbered(pictures, "frame_{:06}.jpg"),
    )
    root = Element("annotations")
    add(root, "version", "1.1")
    _describe(add(add(root, "meta"), "task"), project)
    for item in project.objects:
        shown = [frame for frame in sorted(item.states) if item in frames[frame]]
        if not shown:
            continue
        track = add(root, "track", id=item.id - 1, label=item.category, source="semi-auto")
        for frame in shown:
            # CVAT carries a shape on until it is told that the object is outside, and interpolates between keyframes.
            ends = frame + 1 < len(frames) and item not in frames[frame + 1]
            for outside in range(1 + ends):
                flags = {"keyframe": 1, "outside": outside, "occluded": 0, "z_order": 0}
                shape = add(track, tag, frame=frame + outside, **flags, **frames[frame][item])
                add(shape, "attribute", item.name, name="name")
    save_xml(root, path)


def _describe(task: Element, project: Project) -> None:
    count, (height, width) = len(project.video), project.video.shape
    _add_fields(task, name=project.name, size=count, mode="interpolation", start_frame=0, stop_frame=count - 1)
    _add_fields(add(task, "original_size"), width=width, height=height)
    labels = add(task, "labels")
    for category in classes_of(project):
        label = add(labels, "label")
        add(label, "name", category)
        attribute = add(add(label, "attributes"), "attribute")
        _add_fields(attribute, name="name", mutable=False, input_type="text", default_value="", values="")


def _add_fields(parent: Element, **fields: object) -> None:
    for tag, text in fields.items():
        add(parent, tag, text)


def _box(state: State) -> dict[str, str]:
    assert state.box
    x, y, w, h = state.box
    return {"xtl": f"{x:.2f}", "ytl": f"{y:.2f}", "xbr": f"{x + w:.2f}", "ybr": f"{y + h:.2f}"}


def _polygon(state: State) -> dict[str, str]:
    return {"points": ";".join(f"{x},{y}" for x, y in single_polygon(state, corners=True).tolist())}


FORMAT = Format(
    "cvat",
    "CVAT for video",
    "Tracks of boxes or polygons, to review in CVAT.",
    _paths,
    _write,
    settings=("pictures", "polygons"),
    objection=clips_only("CVAT for video", "coco"),
)
