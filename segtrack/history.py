"""Undo and redo."""

import contextlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

type Action = Callable[[], object]

MOST_STEPS = 1000


@dataclass(eq=False)
class _Step:
    title: str
    key: Hashable
    changes: list[tuple[Action, Action]] = field(default_factory=list)
    """Each as the action that makes it and the action that takes it back."""


class History:
    """The changes to one project, as steps. `Project.keep_history` starts one."""

    def __init__(self, announce: Action) -> None:
        self._announce = announce
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._open: _Step | None = None
        self._oldest: object = object()

    @property
    def undo_title(self) -> str | None:
        return self._done[-1].title if self._done else None

    @property
    def redo_title(self) -> str | None:
        return self._undone[-1].title if self._undone else None

    @property
    def position(self) -> object:
        """Equal for two moments only if the project was the same at both. Keep it on saving, to tell unsaved work."""
        return (self._done[-1], len(self._done[-1].changes)) if self._done else self._oldest

    @contextlib.contextmanager
    def step(self, title: str, key: Hashable = None) -> Iterator[None]:
        """Make the changes within one step, and take them back if an exception ends it.

        Steps that follow each other with the same `key`, such as the frames of one tracking run, become one.
        """
        if self._open:
            yield
            return
        self._open = step = _Step(title, key)
        try:
            yield
        except BaseException:
            self._revert(step)
            raise
        finally:
            self._open = None
        if step.changes:
            self._close(step)

    def note(self, apply: Action, revert: Action) -> None:
        """Add a change that was just made to the open step."""
        assert self._open
        self._open.changes.append((apply, revert))

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            self._revert(self._undone[-1])

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            for apply, _ in self._done[-1].changes:
                apply()
            self._announce()

    def _revert(self, step: _Step) -> None:
        for _, revert in reversed(step.changes):
            revert()
        if step.changes:
            self._announce()

    def _close(self, step: _Step) -> None:
        self._undone.clear()
        if step.key is not None and self._done and self._done[-1].key == step.key:
            self._done[-1].changes += step.changes
        else:
            self._done.append(step)
        if len(self._done) > MOST_STEPS:
            self._oldest = self._done[0], len(self._done.pop(0).changes)
        self._announce()
