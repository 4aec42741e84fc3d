"""How models tell views that something changed."""

from collections.abc import Callable


class Event:
    def __init__(self) -> None:
        self._listeners: list[Callable[[], object]] = []

    def subscribe(self, listener: Callable[[], object]) -> None:
        self._listeners.append(listener)

    def announce(self) -> None:
        for listener in self._listeners:
            listener()


class Value[Held](Event):
    """One value that announces its changes."""

    def __init__(self, value: Held) -> None:
        super().__init__()
        self._value = value

    @property
    def value(self) -> Held:
        return self._value

    def set(self, value: Held) -> None:
        if value != self._value:
            self._value = value
            self.announce()


def derived[Held](compute: Callable[[], Held], *events: Event) -> Value[Held]:
    """A value that is worked out again after each of these events."""
    value = Value(compute())
    for event in events:
        event.subscribe(lambda: value.set(compute()))
    return value


def follow(listener: Callable[[], object], *events: Event) -> None:
    """Call `listener` now, and after each of these events."""
    for event in events:
        event.subscribe(listener)
    listener()
