"""A CSV of clip, frame and box, as a script or a spreadsheet writes it."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from segtrack.batch.inputs import clips_in
from segtrack.batch.track_task import Start
from segtrack.errors import FileError, InputError
from segtrack.project import UNCLASSIFIED

_HEADINGS = {
    "clip": ("clip", "video", "file", "filename", "path"),
    "frame": ("frame",),
    "x": ("x", "left"),
    "y": ("y", "top"),
    "w": ("w", "width"),
    "h": ("h", "height"),
    "box": ("box",),
    "name": ("name", "object", "id"),
    "category": ("category", "class"),
}
_PLAIN_COLUMNS = "clip", "frame", "x", "y", "w", "h"  # Their order in a table without a header.
_NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_MOST_BYTES = 100_000_000

type Row = tuple[int, list[str]]
"""A line number and its cells."""


def read_box_table(path: str | os.PathLike[str], clips: Iterable[Path] = ()) -> dict[Path, list[Start]]:
    """The starts for each clip, by its full path.

    A row names a clip by its path from the table's folder or, if it is among or in `clips`, by its name alone.
    """
    file, starts, by_name = Path(path), dict[Path, list[Start]](), dict[str, set[Path]]()
    for clip in (clip for given in clips for clip in (clips_in(given) if given.is_dir() else [given])):
        for name in clip.name, clip.stem, clip.as_posix():
            by_name.setdefault(name, set()).add(clip.resolve())
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise InputError("it is larger than 100 MB")
        for line, cells, separator in _records(file.read_text(encoding="utf-8-sig")):
            try:
                _add(starts.setdefault(_clip(cells["clip"], file.parent, by_name), []), _start(cells, separator))
            except InputError as error:
                raise InputError(f"in line {line}, {error}") from None
    except OSError as error:
        raise FileError(f"Cannot read {file}: {str(error.strerror).lower()}.") from error
    except UnicodeDecodeError as error:
        raise FileError(f"Cannot read {file}: it is not UTF-8 text; save it as CSV UTF-8.") from error
    except UnicodeEncodeError as error:
        raise FileError(f"Cannot read {file}: this locale cannot spell its clips; use a UTF-8 one.") from error
    except (InputError, csv.Error) as error:
        raise FileError(f"Cannot read {file}: {error}.") from error
    if not starts:
        raise FileError(f"{file} holds no boxes.")
    return starts


def _records(text: str) -> Iterator[tuple[int, dict[str, str], str]]:
    """Each row below the header, by column. The separator is the one with which a header is found."""
    for separator in ",;\t|":
        rows = _rows(text, separator)
        for place, (_, cells) in enumerate(rows):
            if columns := _columns(cells):
                return _by_column(rows[place + 1 :], columns, cells, separator)
    for separator in ",;\t|":
        rows = _rows(text, separator)
        if rows and len(first := rows[0][1]) == 6 and all(re.fullmatch(_NUMBER, cell) for cell in first[1:]):
            return _by_column(rows, list(_PLAIN_COLUMNS), list(_PLAIN_COLUMNS), separator)
    raise InputError(f"it needs a header with the columns {', '.join(_PLAIN_COLUMNS)}")


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _columns(header: list[str]) -> list[str] | None:
    """The meaning of each cell, if this row is a header. A unit in brackets is ignored."""
    words = [re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell).casefold() for cell in header]
    columns = [next((column for column, known in _HEADINGS.items() if word in known), "") for word in words]
    if "clip" not in columns or not ("box" in columns or {"x", "y", "w", "h"} <= set(columns)):
        return None
    if "frame" not in columns:
        raise InputError("its header has no column called frame")
    if repeated := [column for column in columns if column and columns.count(column) > 1]:
        raise InputError(f"its header has two columns for the {repeated[0]}")
    return columns


def _by_column(
    rows: list[Row], columns: list[str], header: list[str], separator: str
) -> Iterator[tuple[int, dict[str, str], str]]:
    for line, cells in rows:
        if any(cells[len(columns) :]):
            raise InputError(f"line {line} has more cells than there are columns")
        if cells != header:  # Tables that were joined repeat it.
            yield line, dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False)), separator


def _clip(text: str, folder: Path, by_name: dict[str, set[Path]]) -> Path:
    if not text or "\0" in text:
        raise InputError("the clip has no usable name")
    text = text.replace("\\", "/")
    beside = (folder / text).resolve()
    matches = by_name.get(text, set())
    if not matches or beside in matches:
        return beside
    if len(matches) > 1:
        raise InputError(f"several clips are called {text}; give its path")
    return next(iter(matches))


def _start(cells: dict[str, str], separator: str) -> Start:
    if "x" in cells:
        box = [_number(cells.get(column, ""), column, separator) for column in "xywh"]
    else:
        box = [_number(part, "box", ",") for part in re.split(r"[,;\s]+", cells["box"].strip("[]() "))]
    frame = _number(cells["frame"], "frame", separator)
    if len(box) != 4:
        raise InputError(f"the box must be four numbers, not {cells['box']!r}")
    if frame < 0 or not frame.is_integer():
        raise InputError(f"the frame must be a whole number from 0, not {cells['frame']!r}")
    return Start(int(frame), box, name=cells.get("name") or None, category=cells.get("category") or UNCLASSIFIED)


def _number(text: str, column: str, separator: str) -> float:
    text = re.sub(r"(?<=\d)\s(?=\d{3})", "", text.replace("\N{MINUS SIGN}", "-"))  # As in 1 200.
    if not re.fullmatch(_NUMBER, text):
        raise InputError(f"{column} must be a number, not {text!r}")
    # Where semicolons part the cells, a point may part thousands too.
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{',.' if separator == ';' else ','}]\d{{3}}", text):
        raise InputError(f"{text} may have decimals or thousands; write it with no separator or with two decimals")
    return float(text.replace(",", "."))


def _add(starts: list[Start], start: Start) -> None:
    if start.name and any((other.name, other.frame) == (start.name, start.frame) for other in starts):
        raise InputError(f"{start.name} has a second box in frame {start.frame}")
    starts.append(start)
