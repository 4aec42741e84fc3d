"""Which frames of each object are tracked, set, doubtful or lost, and jumping between them."""

from weakref import WeakKeyDictionary

from segtrack.coverage import Coverage, next_frame
from segtrack.project import ProjectObject
from segtrack_gui.models.notices import Notice
lazy from segtrack_gui.models.document import Document


class Coverages:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: WeakKeyDictionary[ProjectObject, Coverage] = WeakKeyDictionary()
        document.playhead.times.subscribe(self._known.clear)

    def of(self, item: ProjectObject) -> Coverage:
        """Brought up to date only when asked for, so that objects out of sight cost nothing."""
        if item not in self._known:
            self._known[item] = Coverage(self._document.playhead.last + 1)
        self._known[item].update(item.states)
        return self._known[item]

    def go_to_doubt(self, step: int) -> None:
        """Go to where any shown object next becomes doubtful or lost, and select that object."""
        document, playhead = self._document, self._document.playhead
        doubts = {item: self.of(item).doubts() for item in document.project.objects if not item.hidden}
        frame = next_frame(doubts.values(), playhead.index.value, step)
        if frame is None:
            side = "after" if step > 0 else "before"
            document.tell(Notice(f"No object becomes doubtful or lost {side} this frame.", is_problem=False))
        else:
            document.tell(None)
            playhead.seek(frame)
            document.selected.set(next(item for item, frames in doubts.items() if frame in frames))

    def go_to_keyframe(self, step: int) -> None:
        """Of the selected object, or of any if none is selected."""
        selected, playhead = self._document.selected.value, self._document.playhead
        items = [selected] if selected else self._document.project.objects
        frame = next_frame((self.of(item).keyframes.nonzero()[0] for item in items), playhead.index.value, step)
        if frame is not None:
            playhead.seek(frame)
