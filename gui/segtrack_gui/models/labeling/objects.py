"""Which objects are chosen, and what the user can do to them as wholes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from segtrack.errors import InputError
from segtrack.masks import PackedMask
from segtrack.project import UNCLASSIFIED, Color, ProjectObject
from segtrack.states import State, merged_states
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import Value, follow
from segtrack_gui.models.labeling.editing import Edit


class Objects:
    def __init__(self, document: Document) -> None:
        self._document, self._project = document, document.project
        self._editing = document.editing
        self._merger = document.worker()
        self.chosen: Value[list[ProjectObject]] = Value([])
        """The document's selected object first, then any that the list has added."""
        self.classes: Value[list[str]] = Value([])
        """Those of this file and of the files before it, in order of first use, so that each keeps its number."""
        self._kept = document.remembered.setdefault("tools", {})
        self._earlier: list[str] = self._kept.get("classes", [])
        self._project.default_category = self._kept.get("class", UNCLASSIFIED)
        follow(self._follow_selection, document.selected)
        follow(self._follow_project, document.changed)
        document.restored.subscribe(self._merger.cancel)

    @property
    def category(self) -> str:
        """Of the selected object, or else of the next."""
        item = self._document.selected.value
        return item.category if item else self._project.default_category

    @property
    def has_mask(self) -> bool:
        item, index = self._document.selected.value, self._document.playhead.scene.value.frame.index
        return bool(item and (state := item.states.get(index)) and state.packed_mask)

    def choose(self, items: list[ProjectObject]) -> None:
        """The selected object stays so for as long as it is among them."""
        first = self._document.selected.value if self._document.selected.value in items else next(iter(items), None)
        self._document.selected.set(first)
        self.chosen.set(sorted(items, key=lambda item: item is not first))

    def rename(self, item: ProjectObject, name: str) -> None:
        with self._changing("Rename", [item]):
            self._project.rename(item, name)

    def classify(self, category: str) -> None:
        """The chosen objects, and those to come. A name that only repeats the class follows it."""
        if category := category.strip():
            self._project.default_category = self._kept["class"] = category
            with self._changing("Reclassify", self.chosen.value):
                for item in self.chosen.value:
                    if item.name == f"{item.category} {item.id}":
                        self._project.rename(item, f"{category} {item.id}")
                    self._project.set_category(item, category)
        self._follow_project()
        self.classes.announce()

    def recolor(self, items: list[ProjectObject], color: Color) -> None:
        with self._changing("Recolour", items):
            for item in items:
                self._project.set_color(item, color)

    def toggle_hidden(self, items: list[ProjectObject]) -> None:
        hidden = not all(item.hidden for item in items)
        with self._changing("Hide" if hidden else "Show", items):
            for item in items:
                self._project.set_hidden(item, hidden)

    def toggle_locked(self, items: list[ProjectObject]) -> None:
        locked = not all(item.locked for item in items)
        with self._changing("Lock" if locked else "Unlock", items):
            for item in items:
                self._project.set_locked(item, locked)

    def delete(self) -> None:
        self._editing.hold_frame()
        with self._changing("Delete", self.chosen.value):
            for item in self.chosen.value:
                self._project.remove_object(item)

    def merge(self) -> None:
        """Into the selected object. Joining the masks of a whole video takes a while."""
        self._editing.hold_frame()
        items, shape = self.chosen.value, self._project.video.shape
        tracks = [dict(item.states) for item in items]

        def done(merged: dict[int, State]) -> None:
            with self._changing("Merge", items):
                if tracks != [item.states for item in items]:
                    raise InputError("The objects changed while they were being merged, so they were left apart.")
                self._project.merge_objects(items, merged)

        self._merger.submit(lambda job: merged_states(tracks, shape, job.progress), done, title="Merging")

    def tidy(self, title: str, change: Callable[[PackedMask], PackedMask | None]) -> None:
        """The selected object's mask in the frame on the screen."""
        self._editing.ask(Edit.reshaping(title, lambda mask: mask and change(mask), may_empty=False))

    @contextmanager
    def _changing(self, verb: str, items: list[ProjectObject]) -> Iterator[None]:
        """All of them or none."""
        try:
            with self._document.changing(f"{verb} {items[0].name if len(items) == 1 else 'objects'}"):
                yield
        except InputError as error:
            self._document.jobs.report(error)

    def _follow_selection(self) -> None:
        self.chosen.set([item] if (item := self._document.selected.value) else [])

    def _follow_project(self) -> None:
        present = set(self._project.objects)
        self.chosen.set([item for item in self.chosen.value if item in present])
        # A slip of the keyboard is forgotten as soon as no object has it.
        used = dict.fromkeys([*self._earlier, *(item.category for item in self._project.objects)])
        used[self._project.default_category] = None
        ordered = dict.fromkeys([*(name for name in self.classes.value if name in used), *used])
        self._kept["classes"] = [name for name in ordered if name != UNCLASSIFIED]
        self.classes.set(self._kept["classes"])
