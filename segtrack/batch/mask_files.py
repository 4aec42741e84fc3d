"""A picture that shows which objects to track."""

import os
from pathlib import Path

from segtrack.batch.track_task import Start
from segtrack.errors import FileError
from segtrack.importers.label_files import label_pages, masks_by_id
from segtrack.media.failures import reading

_MOST_OBJECTS = 1000


def read_mask_starts(path: str | os.PathLike[str], frame: int | None = 0) -> list[Start]:
    """One start for each id, grey level or colour, in rising order. Zero, black and transparent are the background."""
    file = Path(path)
    with reading(file):
        masks = masks_by_id(next(label_pages(file)))
    if not masks:
        raise FileError(f"The mask {file} is empty.")
    if len(masks) > _MOST_OBJECTS:
        raise FileError(f"{file} holds {len(masks):,} objects, and the limit for tracking is {_MOST_OBJECTS:,}.")
    return [Start(frame, mask=mask) for mask in masks.values()]
