"""What every mode has in common."""

from abc import ABC, abstractmethod
from typing import ClassVar

from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QWidget

from segtrack_gui.models.events import Event, Value
from segtrack_gui.models.files.exporting import Offer
from segtrack_gui.models.marks import Mark
from segtrack_gui.models.scenes import Highlight, Scene
from segtrack_gui.tools.tool import Tool


class Mode(ABC):
    title: ClassVar[str]
    help: ClassVar[str]
    tints: ClassVar[bool] = True
    """Whether objects may cover colours. If not, the first pane only outlines them, and the second leaves them out."""

    tools: list[Tool]
    tool: Value[Tool]
    scene: Value[Scene | None]
    """For the second pane."""
    header: QWidget
    """Above the second pane."""
    panel: QWidget
    """In the sidebar."""

    def __init__(self) -> None:
        self.active = Value(False)
        self.changed = Event()
        """The scene, the placeholder or the hint may be different."""
        self.highlighted = Event()
        self.drawer: Value[QWidget | None] = Value(None)
        """Under the panes."""
        self.menus: dict[str, list[QAction]] = {}
        """For the menu bar, by the title of the menu."""

    @abstractmethod
    def placeholder(self) -> str:
        """Why the second pane is empty."""

    @abstractmethod
    def hint(self) -> str:
        """What the user can do next."""

    @abstractmethod
    def offers(self) -> list[Offer]:
        """What can be exported, the likeliest first."""

    def can_export(self) -> bool:
        """Whether there is anything to offer besides the objects."""
        return False

    def highlights(self) -> list[Highlight]:
        """What both panes outline. `highlighted` announces changes."""
        return []

    def marks(self) -> list[Mark]:
        """What the first pane draws over the objects. `highlighted` announces changes."""
        return []

    def changes_with(self, *events: Event) -> None:
        for event in events:
            event.subscribe(self.changed.announce)
