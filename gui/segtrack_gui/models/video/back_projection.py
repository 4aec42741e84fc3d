"""The picture of where in the frame the selected object's colours are."""

from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.previews import Preview
from segtrack.tracking import Tracker
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value
from segtrack_gui.models.jobs import Job
from segtrack_gui.models.scenes import Scene

LONGEST_SIDE = 1280
"""Larger frames are halved first. More would be sharper when zoomed in, and take time from playback and tracking."""


class BackProjection:
    """It is learnt from the object's nearest keyframe, and made only for frames that reach the screen."""

    def __init__(self, document: Document, active: Value[bool]) -> None:
        self.scene: Value[Scene | None] = Value(None)
        self._document, self._coverages, self._active = document, document.coverages, active
        self._worker = document.worker(interrupts=False)
        self._learnt = lru_cache(8)(self._learn)
        for event in (active, document.playhead.scene, document.playhead.times, document.selected):
            event.subscribe(self._follow)

    def _follow(self) -> None:
        scene, objects = self._document.playhead.scene.value, self._document.project.objects
        item = self._document.selected.value or (objects[-1] if objects else None)
        index = self._coverages.of(item).nearest_keyframe(scene.frame.index) if item and self._active.value else None
        if item and index is not None and (box := item.states[index].box):
            self._worker.submit(partial(self._project, scene, index, box), self.scene.set)
        else:
            self._worker.cancel()
            self.scene.set(None)

    def _project(self, scene: Scene, index: int, box: Box, _: Job) -> Scene:
        return scene.showing(Preview.of_likelihood(self._learnt(index, box).back_projection(_reduced(scene.picture))))

    def _learn(self, index: int, box: Box) -> Tracker:
        whole = Preview.of_image(self._document.project.video[index])
        image = _reduced(whole)
        x, y, width, height = (value * image.shape[1] / whole.size[0] for value in box)
        # A box of a pixel or two must survive the halving, also in the last row or column.
        return Tracker(image, (int(x), int(y), max(width, 1), max(height, 1)), method="color", masks=False)


def _reduced(picture: Preview) -> NDArray[np.uint8]:
    return picture.within(LONGEST_SIDE).levels[0]
