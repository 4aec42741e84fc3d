"""Outlines as vector paths, which lie exactly over the picture."""

from pathlib import Path
from xml.etree.ElementTree import Element

from segtrack.exporters.jobs import EachFrame, Format, Job, Writing, file_or_folder
from segtrack.exporters.polygons import Ring, rings
from segtrack.exporters.xml_files import add, save_xml
from segtrack.palettes.parsing import hex_code

_STYLE = {"fill-rule": "evenodd", "fill-opacity": "0.35", "stroke-linejoin": "round"}


def _write(job: Job, path: Path) -> Writing:
    files, (height, width) = job.frame_files(path, ".svg"), job.project.video.shape
    size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}

    def write_frame(frame: int) -> None:
        root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **_STYLE})
        for item, state in job.project.visible(frame):
            color, outline = hex_code(item.color), "".join(map(_subpath, rings(state)))
            add(add(root, "path", id=f"object-{item.id}", fill=color, stroke=color, d=outline), "title", item.name)
        save_xml(root, files[frame])

    yield EachFrame(write_frame)


def _subpath(ring: Ring) -> str:
    start, *rest = (f"{x},{y}" for x, y in ring.tolist())
    return f"M{start}L{' '.join(rest)}Z"


FORMAT = Format(
    "svg",
    "SVG outlines",
    "A vector path for each object, for drawing programs.",
    lambda project, _: file_or_folder(project, "outlines", ".svg"),
    _write,
)
