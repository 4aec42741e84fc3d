"""The files of a data set that cover all its inputs, which are written once, after the last of them."""

from pathlib import Path

from segtrack.batch.records import Entry, Record, fingerprint, input_stamp
from segtrack.errors import OutputExistsError
from segtrack.exporters import combine_exports
from segtrack.outputs import writing

_NAME = ".combined"


def combine(format: str, folder: Path, outputs: list[Path], overwrite: bool) -> list[Path]:
    """Bring those files up to date with a batch's `outputs`, and return them. Most formats have none."""
    with writing(folder):
        record, recipe = Record.load(folder, _NAME) or Record(_NAME, [], _NAME), input_stamp(outputs)
        if entry := record.entries.get(format):
            present = [file for file in entry.files if (folder / file).exists()]
            edited = [file for file in present if not record.owns(folder, file)]
            if entry.recipe == recipe and present == entry.paths and not (edited and overwrite):
                return [folder / file for file in present]
            if edited and not overwrite:
                raise OutputExistsError(f"{folder / edited[0]} has been edited.")
            del record.entries[format]
            record.save(folder)  # Or a kill in the next step would make the new files look edited.
        paths = combine_exports(format, folder)
        if files := {path.relative_to(folder).as_posix(): fingerprint(path) for path in paths}:
            record.entries[format] = Entry(recipe, list(files), files)
            record.save(folder)
        return paths
