"""The picture of where in the frame an object's colours are."""

from typing import Any

from segtrack.media import Video
from segtrack.previews import Preview
from segtrack.project import ProjectObject
from segtrack.states import State
from segtrack.tracking import Tracker
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.scenes import Scene
from segtrack_gui.models.tracking import Tracking

Source = tuple[int, State, dict[str, Any]]
"""A keyframe's index and state, and the tracker's settings."""


class BackProjection:
    """While tracking, it is the tracker's own. Otherwise it comes from the selected object's nearest keyframe."""

    def __init__(self, document: Document, tracking: Tracking, active: Value[bool]) -> None:
        self.scene: Value[Scene | None] = Value(None)
        self._document = document
        self._tracking = tracking
        self._active = active
        self._worker = document.worker(interrupts=False)
        self._learnt: tuple[Source, Tracker] | None = None
        for event in (active, document.playhead.scene, document.selected, tracking.choices):
            event.subscribe(self._follow)

    def _follow(self) -> None:
        scene, objects = self._document.playhead.scene.value, self._document.project.objects
        likelihood = scene.frame.back_projection
        if not self._active.value or not objects:
            self._worker.cancel()
            self.scene.set(None)
        elif self._tracking.running and likelihood is not None:
            self._worker.submit(lambda _: scene.showing(Preview.of_likelihood(likelihood)), self.scene.set)
        elif keyframe := _nearest_keyframe(self._document.selected.value or objects[-1], scene.frame.index):
            source = (*keyframe, self._tracking.choices.values)
            known = self._learnt[1] if self._learnt and self._learnt[0] == source else None
            video = self._document.project.video
            self._worker.submit(lambda _: _project(scene, video, source, known), self._projected)

    def _projected(self, response: tuple[Scene, Source, Tracker]) -> None:
        scene, source, tracker = response
        self._learnt = source, tracker
        self.scene.set(scene)


def _nearest_keyframe(item: ProjectObject, index: int) -> tuple[int, State] | None:
    keyframes = ((at, state) for at, state in item.states.items() if state.keyframe and state.box)
    return min(keyframes, key=lambda keyframe: abs(keyframe[0] - index), default=None)


def _project(scene: Scene, video: Video, source: Source, tracker: Tracker | None) -> tuple[Scene, Source, Tracker]:
    if tracker is None:
        index, state, settings = source
        image = scene.frame.image if index == scene.frame.index else video[index]
        tracker = Tracker(image, box=state.box, **settings)
    return scene.showing(Preview.of_likelihood(tracker.back_projection(scene.frame.image))), source, tracker
