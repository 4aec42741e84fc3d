"""Keeps a segmentation of the frame on the screen, and a picture of it, in step with the settings."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import partial
from typing import Any

from segtrack.previews import Preview
from segtrack.segmentation import VIEWS, Segmentation, draft_segmentation, segment
from segtrack.settings import SegmentSettings
from segtrack_gui.models.choices import Choices
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Event, Value, follow
from segtrack_gui.models.frame_analysis import Analyzed, FrameAnalysis, Request
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Frame

LEVEL_SETTINGS = ("detail", "n_regions")
"""These only choose where the tree is cut."""
DETAIL_STEPS = 100


@dataclass(frozen=True, eq=False)
class Cut:
    """A segmentation at one level, with its labels and its picture made."""

    tree: Analyzed[Segmentation]
    settings: dict[str, Any]
    regions: Segmentation
    view: str
    picture: Preview

    @property
    def index(self) -> int:
        return self.tree.index


class Segmenter:
    def __init__(self, document: Document) -> None:
        self.choices = Choices(SegmentSettings, document.remembered)
        self.view = document.remembered.value("view", next(iter(VIEWS)))
        self._wanted = Value(False)
        self._needs: list[Value[bool]] = []
        self.analysis = FrameAnalysis(document, self._wanted, "Segmenting", self._request, self._segment, self.choices)
        self.changed = Event()
        """`current` or `busy` may be different."""
        self._painter = document.worker(interrupts=False)
        self._draft: Analyzed[Segmentation] | None = None
        self._cut: Cut | None = None
        self._detail = self.choices.values["detail"]
        self.choices.subscribe(self._follow_detail)
        self.analysis.result.subscribe(partial(self._show_draft, None))
        self.view.subscribe(self._paint)
        document.playhead.scene.subscribe(self._leave_draft)
        for event in (self.analysis.worker.changed, self._painter.changed, document.playhead.scene):
            event.subscribe(self.changed.announce)

    @property
    def current(self) -> Cut | None:
        """The full-size cut, if it is for this frame and these settings."""
        cut = self._cut
        return cut if cut and cut.tree is self.analysis.current and cut.settings == self.choices.values else None

    @property
    def count(self) -> int | None:
        """Of the regions on the screen, a draft's too, if they were cut with these settings."""
        return self._cut.regions.n_regions if self._cut and self._cut.settings == self.choices.values else None

    @property
    def busy(self) -> bool:
        return self.analysis.worker.busy or self._painter.busy

    @property
    def shows_draft(self) -> bool:
        return bool(self._cut and self._cut.tree is self._draft)

    def work_while(self, needed: Value[bool]) -> None:
        """Frames are segmented only while somebody needs that."""
        self._needs.append(needed)
        follow(lambda: self._wanted.set(any(each.value for each in self._needs)), needed)

    def _request(self) -> Request:
        return {name: value for name, value in self.choices.values.items() if name not in LEVEL_SETTINGS}

    def _segment(self, frame: Frame, settings: Request, job: Job) -> Segmentation:
        if draft := draft_segmentation(frame.image, **settings):
            job.send(partial(self._show_draft, Analyzed(frame.index, settings, draft)))
        return segment(frame.image, progress=job.progress, **settings)

    def _show_draft(self, draft: Analyzed[Segmentation] | None) -> None:
        self._draft = draft
        self._paint()

    def _leave_draft(self) -> None:
        """Back on the frame that was finished, after a draft of another."""
        if self._draft and self.analysis.current:
            self._show_draft(None)

    def _follow_detail(self) -> None:
        """Whichever of the detail and the count was set last decides."""
        last, self._detail = self._detail, self.choices.values["detail"]
        if self._detail != last:
            self.choices.update(n_regions=None)
        self._paint()

    def _paint(self) -> None:
        if tree := self.analysis.current or self._draft or self.analysis.result.value:
            work = partial(_cut, tree, self.choices.values, self.view.value, self._cut)
            self._painter.submit(work, self._painted)

    def _painted(self, cut: Cut) -> None:
        self._cut = cut
        self.analysis.show(cut.index, cut.picture)
        if self.current and (count := cut.settings["n_regions"]):
            # The slider goes to where the count has put the cut, so that it carries on from there.
            tree = cut.tree.outcome
            step = bisect_left(range(DETAIL_STEPS), count, key=lambda step: tree.at(step / DETAIL_STEPS).n_regions)
            self._detail = step / DETAIL_STEPS
            self.choices.update(detail=self._detail)


def _cut(tree: Analyzed[Segmentation], settings: dict[str, Any], view: str, last: Cut | None, _: Job) -> Cut:
    count = settings["n_regions"]
    regions = tree.outcome.at(n_regions=count) if count else tree.outcome.at(detail=settings["detail"])
    if last and last.tree is tree:
        if regions.n_regions == last.regions.n_regions:
            regions = last.regions
        if view == last.view and (regions is last.regions or view == "filtered"):
            regions.labels  # noqa: B018 - Made here, so that the UI thread can look pixels up.
            return Cut(tree, settings, regions, view, last.picture)
    labels = regions.labels
    picture = Preview.of_borders(regions.image, labels) if view == "borders" else Preview.of_image(regions.render(view))
    return Cut(tree, settings, regions, view, picture)
