"""Tracking as a batch task."""

import contextlib
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from segtrack.batch.deliveries import Delivery
from segtrack.batch.inputs import clips_in
from segtrack.batch.records import digest
from segtrack.batch.tasks import Task, check_formats, deliver_project, delivered, unstoppable
from segtrack.errors import Cancelled, InputError, SegtrackError, check_choice
from segtrack.exporters import FORMATS, output_paths
from segtrack.exporters.feeds import Feed, Picture
from segtrack.masks import PackedMask
from segtrack.project import UNCLASSIFIED, Project, ProjectObject
from segtrack.settings import ExportSettings, MotionSettings, Progress, TrackSettings
from segtrack_core.threads import stage
lazy from segtrack.tracking import TrackingRun
lazy from segtrack.tracking.detection import link_moving_objects

_TRACKING_SHARE = 0.9  # Of the progress bar. The rest is for what could not be written meanwhile.


@dataclass(frozen=True)
class Start:
    """An object's box or mask in one frame. Starts with the same name are keyframes of one object."""

    frame: int | None = 0
    """None is the clip's last frame."""
    box: Sequence[float] | None = None
    mask: PackedMask | None = None
    name: str | None = None
    category: str = UNCLASSIFIED

    def recipe(self) -> Any:
        mask = self.mask and (self.mask.shape, self.mask.box, digest(self.mask.bits.hex()))
        return self.frame, self.box and list(map(float, self.box)), mask, self.name, self.category


@dataclass(frozen=True)
class TrackTask(Task):
    kind, takes = "track", "videos or folders of frames"

    formats: Sequence[str] = ("davis",)
    starts: Sequence[Start] = ()
    """For every clip."""
    starts_by_clip: Mapping[Path, Sequence[Start]] = field(default_factory=dict)
    """By full path, as `read_box_table` gives them."""
    detect: bool = False
    first: int = 0
    last: int | None = None
    """The last frame to track, if the clip is that long."""
    direction: str = "forward"
    settings: TrackSettings = field(default_factory=TrackSettings)
    motion_settings: MotionSettings = field(default_factory=MotionSettings)
    export_settings: ExportSettings = field(default_factory=ExportSettings)

    def __post_init__(self) -> None:
        check_formats(self.formats, FORMATS)
        check_choice("direction", self.direction, ("forward", "backward", "both"))
        if self.last is not None and self.last < self.first:
            raise InputError(f"The range {self.first}-{self.last} ends before it begins.")

    def inputs_in(self, folder: Path) -> list[Path]:
        return clips_in(folder)

    def recipe(self, source: Path) -> Any:
        starts, motion = [start.recipe() for start in self._starts(source)], self.detect and dict(self.motion_settings)
        return starts, motion, self.first, self.last, self.direction, dict(self.settings), dict(self.export_settings)

    def prepared(self, sources: list[Path], folder: Path, progress: Progress | None) -> Self:
        """Classes get their ids in the order of the inputs, and not in the order in which those are finished."""
        classes = list(dict.fromkeys(name for source in sources for name in self._classes(source)))
        for format in self.formats if len(classes) > 1 else []:
            with contextlib.suppress(SegtrackError, OSError):  # Each input reports it when its turn comes.
                FORMATS[format].declare(classes, folder, self.export_settings)
        return self

    def make(self, source: Path, formats: list[str], delivery: Delivery, progress: Progress) -> None:
        project = Project(source)
        project.name = delivery.name
        with project.video as video:
            self._add_objects(project, self._starts(source))
            for format in formats:
                delivery.check(output_paths(project, format, self.export_settings))
            try:
                self._track_and_write(project, formats, delivery, progress)
            except Cancelled:
                frames = {frame for item in project.objects for frame in item.states}
                if all(state.keyframe for item in project.objects for state in item.states.values()):
                    raise
                delivery.is_partial = True
                delivery.warnings.append(f"{source.name} is tracked only from frame {min(frames)} to {max(frames)}.")
                # Pictures can be made again, and would keep the user waiting for the whole clip.
                settings = self.export_settings.model_copy(update={"pictures": False})
                deliver_project(project, formats, settings, delivery, stage(progress, _TRACKING_SHARE, 1))
            if not project.objects:
                delivery.warnings.append(f"Nothing moves in {source.name}.")
            if video.warning:
                delivery.warnings.append(video.warning)

    def _starts(self, source: Path) -> list[Start]:
        return [*self.starts, *self.starts_by_clip.get(source.resolve(), ())]

    def _classes(self, source: Path) -> list[str]:
        """An object's first start decides its class."""
        objects: dict[object, str] = {}
        for place, start in enumerate(self._starts(source)):
            objects.setdefault(start.name or place, start.category)
        return [*objects.values(), *[UNCLASSIFIED] * self.detect]

    def _add_objects(self, project: Project, starts: list[Start]) -> None:
        if not starts and not self.detect:
            raise InputError(f"No box is given for {project.path}.")
        named: dict[str | None, ProjectObject] = {}
        for start in starts:
            frame = len(project.video) - 1 if start.frame is None else start.frame
            if start.name and start.name in named:
                project.set_keyframe(named[start.name], frame, box=start.box, mask=start.mask)
            else:
                named[start.name] = project.add_object(
                    start.name, frame, box=start.box, mask=start.mask, category=start.category
                )

    def _track_and_write(self, project: Project, formats: list[str], delivery: Delivery, progress: Progress) -> None:
        writings = {format: delivered(project, format, self.export_settings, delivery) for format in formats}
        late = [writings.pop(format) for format in formats if self.detect and FORMATS[format].needs_all_objects]
        tracking = self._track(project, stage(progress, 0, _TRACKING_SHARE))
        with Feed(project.video, writings.values(), late) as feed, contextlib.closing(tracking):
            for frame, picture, settled in tracking:
                feed.add(frame, picture, settled)
            feed.finish(unstoppable(stage(progress, _TRACKING_SHARE, 1)))

    def _track(self, project: Project, progress: Progress | None) -> Generator[tuple[int, Picture, Sequence[int]]]:
        """Each frame that is passed, its picture, and the frames whose states are final with it."""
        count = len(project.video)
        project.video.check_frame(self.first)
        frames = range(self.first, count if self.last is None else min(self.last + 1, count))
        for item in project.objects:
            if not any(frame in frames for frame in item.states):
                raise InputError(
                    f"{item.name} is given in frame {min(item.states)}, outside the range {frames[0]}-{frames[-1]}."
                )
        given = 0 if not project.objects else 0.5 if self.detect else 1
        if project.objects:
            direction: Any = self.direction
            for tracked in TrackingRun(project, None, frames, direction, **dict(self.settings)):
                project.record(tracked.index, tracked.states)
                yield tracked.index, tracked.image, [tracked.index] * (tracked.is_last_visit and not self.detect)
                if progress:
                    progress(given * tracked.share)
        if self.detect:
            yield from link_moving_objects(
                project, frames, self.settings, self.motion_settings, stage(progress, given, 1)
            )
