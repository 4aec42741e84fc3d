"""Turns gestures into changes of masks: off the UI thread, and in the order in which they were made."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.project import Color, ProjectObject
from segtrack.prompts import Prompt
from segtrack.states import State
from segtrack_gui.models.events import Event
from segtrack_gui.models.notices import Notice
from segtrack_gui.models.viewport import Point
lazy from segtrack_gui.models.document import Document

type Step = Callable[[Prompt], Prompt]
type Reshape = Callable[[PackedMask | None], PackedMask | None]

REMEMBERED_PROMPTS = 200
"""After undoing up to this many clicks, the next one acts as if they had never been made."""


@dataclass(eq=False)
class Swath:
    """A brush stroke. Its points only ever grow, so that a pane needs to draw just the new ones."""

    points: list[Point]
    width: float
    color: Color | None
    """None for the eraser."""


@dataclass(eq=False)
class Edit:
    title: str
    prepare: Callable[[int], Step | None]
    """Given the frame's index. None while something that the work needs is still being made."""
    expected: Callable[[], bool] = lambda: True
    """False once what it waits for is no longer coming."""
    may_empty: bool = True
    swath: Swath | None = None

    @classmethod
    def reshaping(cls, title: str, reshape: Reshape, may_empty: bool = True, swath: Swath | None = None) -> Edit:
        return cls(title, lambda _: lambda old: Prompt.of_mask(reshape(old.mask)), may_empty=may_empty, swath=swath)


@dataclass(eq=False)
class _Target:
    """The work on one object in one frame."""

    item: ProjectObject | None
    """None until the first mask has made the object."""
    index: int
    extent: Box
    category: str | None = None
    """For a new object that the user has left. Until then, a class that they give applies to it."""
    waiting: deque[Edit] = field(default_factory=deque)

    @property
    def state(self) -> State | None:
        return self.item.states.get(self.index) if self.item else None


class Editing:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.brush_size = document.remembered.value("brush size", 15)
        """In picture pixels."""
        self.opacity = document.remembered.value("opacity", 35)
        """Of the tint on masks, per cent."""
        self.panes = document.remembered.value("panes", 2)
        """One leaves more room for drawing."""
        self.progressed = Event()
        """An edit was made or dropped."""
        self._worker = document.worker()
        self._targets: list[_Target] = []
        self._draft: _Target | None = None
        """The new object that gestures go to while its first mask is being made."""
        self._prompts: dict[tuple[ProjectObject, int, PackedMask], Prompt] = {}
        self._applied: list[Swath] = []
        document.selected.subscribe(self._drop_draft)
        document.restored.subscribe(self._drop_everything)
        document.playhead.scene.subscribe(self._drop_applied)

    @property
    def has_object(self) -> bool:
        """Whether there is anything to take pixels away from."""
        return bool(self.document.selected.value or self._draft)

    @property
    def waiting(self) -> list[Edit]:
        """For the frame on the screen."""
        index = self.document.playhead.scene.value.frame.index
        return [edit for target in self._targets if target.index == index for edit in target.waiting]

    @property
    def swaths(self) -> list[Swath]:
        """Finished strokes whose pixels are not yet in the masks on the screen."""
        return [*self._applied, *(edit.swath for edit in self.waiting if edit.swath)]

    @property
    def marked_box(self) -> Box | None:
        """Where the user has put the present object in the frame on the screen, or is about to."""
        index = self.document.playhead.scene.value.frame.index
        if item := self.document.selected.value:
            return state.box if (state := item.states.get(index)) and state.keyframe else None
        return self._draft.extent if self._draft and self._draft.index == index else None

    def hold_frame(self) -> int:
        """Stop playback and tracking at the frame on the screen, and give its index."""
        playhead = self.document.playhead
        playhead.seek(index := playhead.scene.value.frame.index)
        return index

    def allows(self, item: ProjectObject | None) -> bool:
        """If not, the user is told why."""
        if item and (item.locked or item.hidden):
            reason = "locked. L unlocks" if item.locked else "hidden. H shows"
            self.document.tell(Notice(f"“{item.name}” is {reason} it, and N starts a new object."))
            return False
        return True

    def ask(self, edit: Edit, extent: Box | None = None) -> None:
        """Change the selected object, or make one, which is expected to lie within `extent`."""
        index, extent = self.hold_frame(), extent or Box(0, 0, *self.document.viewport.picture_size)
        if not self.allows(item := self.document.selected.value):
            return
        same = (each for each in self._targets if (each.item is item if item else each is self._draft))
        if not (target := next((each for each in same if each.index == index), None)):
            self._targets.append(target := _Target(item, index, extent))
            self._draft = None if item else target
        target.waiting = deque(each for each in (*target.waiting, edit) if each is edit or each.expected())
        self.advance()

    def advance(self) -> None:
        """Call this when an edit may have become ready."""
        if self._worker.busy:
            return
        self._targets = [target for target in self._targets if target.waiting]
        self._draft = self._draft if self._draft in self._targets else None
        for target in self._targets:
            if work := target.waiting[0].prepare(target.index):
                self._start(target, work)
                return

    def _start(self, target: _Target, work: Step) -> None:
        edit, prompt = target.waiting[0], self._standing_prompt(target)
        done = partial(self._finish, target, edit, target.state)
        self._worker.submit(lambda _: work(prompt), done, failed=partial(self._fail, target))

    def _standing_prompt(self, target: _Target) -> Prompt:
        """The marks behind the mask. If it came from elsewhere, such as tracking, the next gesture corrects it."""
        if not target.item or not (state := target.state):
            return Prompt()
        if not (mask := state.packed_mask):
            return Prompt(box=state.box)
        return self._prompts.get((target.item, target.index, mask)) or Prompt.of_mask(mask)

    def _finish(self, target: _Target, edit: Edit, began_with: State | None, prompt: Prompt) -> None:
        if target.item and target.item not in self.document.project.objects:
            target.waiting.clear()
        elif target.state is began_with and edit in target.waiting:  # Otherwise it is done again, on the new state.
            target.waiting.remove(edit)
            revision = self.document.revision
            if self.allows(target.item):
                with self.document.changing(edit.title):
                    self._apply(target, edit, prompt)
            if edit.swath and revision != self.document.revision:
                self._applied.append(edit.swath)
        self.progressed.announce()
        self.advance()

    def _apply(self, target: _Target, edit: Edit, prompt: Prompt) -> None:
        project, item, state = self.document.project, target.item, target.state
        if prompt.mask:
            if item:
                project.set_keyframe(item, target.index, mask=prompt.mask)
            else:
                target.item = item = project.add_object(frame=target.index, mask=prompt.mask, category=target.category)
                if target is self._draft:
                    self.document.selected.set(item)
            self._prompts[item, target.index, prompt.mask] = prompt
            if len(self._prompts) > REMEMBERED_PROMPTS:
                del self._prompts[next(iter(self._prompts))]
        elif not (item and state and state.packed_mask and edit.may_empty):
            self.document.tell(Notice("That leaves no pixels, so nothing was changed."))
        elif len(item.states) == 1:
            project.remove_object(item)
        else:
            project.mark_absent(item, target.index)

    def _fail(self, target: _Target, error: Exception) -> None:
        target.waiting.clear()
        self.document.jobs.report(error)
        self.progressed.announce()
        self.advance()

    def _drop_draft(self) -> None:
        if self._draft:
            self._draft.category = self.document.project.default_category
        self._draft = None

    def _drop_applied(self) -> None:
        self._applied = []

    def _drop_everything(self) -> None:
        """What was asked before an undo must not arrive after it."""
        self._targets, self._draft = [], None
        self._worker.cancel()
        self.progressed.announce()
