"""The last step of the commands: writing a project in the formats that were asked for."""

from dataclasses import dataclass
from pathlib import Path

import typer

from segtrack.exporters import export, output_paths
from segtrack.outputs import check_targets
from segtrack.project import Project
from segtrack.settings import ExportSettings, Progress
from segtrack_core.threads import stage


@dataclass(frozen=True)
class Destination:
    folder: Path
    formats: list[str]
    overwrite: bool
    settings: ExportSettings

    def check(self, project: Project, inputs: list[Path]) -> None:
        """Refuse now what `write` would refuse later, and protect the command's other inputs too."""
        paths = [path for format in self.formats for path in output_paths(project, format, self.settings)]
        check_targets([self.folder / path for path in paths], [*inputs, *project.video.sources], self.overwrite)

    def write(self, project: Project, progress: Progress | None = None) -> list[Path]:
        formats, written = dict.fromkeys(self.formats), []
        for done, format in enumerate(formats):
            part = stage(progress, done / len(formats), (done + 1) / len(formats))
            written += export(
                project, format, self.folder, overwrite=self.overwrite, progress=part, **dict(self.settings)
            )
        return written


def print_paths(paths: list[Path]) -> None:
    for path in paths:
        typer.echo(typer.format_filename(path))
