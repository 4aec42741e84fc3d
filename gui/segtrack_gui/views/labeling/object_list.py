"""The objects of the project, their class, and the actions on them."""

from functools import partial

from PyQt6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt
from PyQt6.QtGui import QColor, QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from segtrack.mask_edits import fill_holes, grow_mask, remove_specks, shrink_mask
from segtrack.project import ProjectObject
from segtrack_gui.models.document import Document
from segtrack_gui.models.events import follow
from segtrack_gui.models.labeling.objects import Objects
from segtrack_gui.views import theme
from segtrack_gui.views.controls import ICON_SIZE, action, choose_color, label, separator, tool_button, tooltip
from segtrack_gui.views.labeling.object_rows import ObjectRows
from segtrack_gui.views.layouts import column, row

TIDYINGS = (
    ("Fill holes", fill_holes, "F"),
    ("Remove specks", remove_specks, "Shift+F"),
    ("Grow", grow_mask, "G"),
    ("Shrink", shrink_mask, "Shift+G"),
)
NUMBERED_CLASSES = 9


class ObjectList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._objects = objects = Objects(document)
        self._shown_class: str | None = None
        self.rows = ObjectRows(document, objects)
        self.rows.color_clicked.connect(lambda item: self._choose_color([item]))
        self.category = self._build_category()
        self._build_actions()

        more = QToolButton()
        more.setIcon(theme.icon("mdi6.dots-horizontal"))
        more.setToolTip("More for the selected objects")
        more.setAccessibleName(more.toolTip())
        more.clicked.connect(lambda: self._open_menu(more.mapToGlobal(more.rect().bottomRight())))
        self.rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.rows.customContextMenuRequested.connect(lambda point: self._menu.popup(self.rows.mapToGlobal(point)))
        more.setIconSize(ICON_SIZE)
        header = row(
            (label("Objects", "heading"), 1), *map(tool_button, (self.new, self.merge, self.delete)), more, gap=0
        )
        footer = row(label("Class"), (self.category, 1), margins=(0, 4, 0, 0))
        self.setLayout(
            column(header, self.rows, footer, margins=(theme.PADDING, 0, theme.PADDING, theme.PADDING), gap=4)
        )
        follow(self._show_classes, objects.classes)
        follow(self._show, document.changed, objects.chosen, objects.classes, document.playhead.scene)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Esc takes the focus from the class, and must not leave half a word there to be accepted."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.category.setEditText(self._objects.category)
        return False

    def _build_actions(self) -> None:
        objects, chosen = self._objects, self._objects.chosen
        self.new = action(
            self,
            "&New object",
            self._document.start_new_object,
            "N",
            icon="mdi6.plus",
            help="New object: the next click, stroke or shape makes it",
        )
        self.rename = action(self, "&Rename", self.rows.start_renaming, "F2")
        classify = action(self, "Type a &class", self._type_class, "C")
        self.recolor = action(self, "Col&our…", lambda: self._choose_color(chosen.value))
        self.hiding = action(
            self, "&Hide", lambda: objects.toggle_hidden(chosen.value or self._document.project.objects), "H"
        )
        self.locking = action(self, "&Lock", lambda: objects.toggle_locked(chosen.value), "L")
        self.tidyings = [action(self, title, partial(objects.tidy, title, run), key) for title, run, key in TIDYINGS]
        self.merge = action(
            self,
            "&Merge",
            objects.merge,
            "Ctrl+G",
            icon="mdi6.vector-union",
            help="Merge objects into one. Choose them in the list with Ctrl or Shift",
        )
        self.delete = action(
            self, "&Delete", objects.delete, QKeySequence.StandardKey.Delete, "Backspace", icon="mdi6.trash-can-outline"
        )
        self._numbered = [
            action(self, "", partial(self._classify, place), str(place + 1)) for place in range(NUMBERED_CLASSES)
        ]
        entries = [self.new]
        describing = [self.rename, self.recolor, self.hiding, self.locking]
        for group in (describing, [classify, *self._numbered], self.tidyings, [self.merge, self.delete]):
            entries += [separator(self), *group]
        self.menus = {"&Object": entries}
        self._menu = QMenu(self)
        self._menu.addActions(entries[2:])

    def _build_category(self) -> QComboBox:
        box = QComboBox()
        box.setEditable(True)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.setAccessibleName("Class")
        box.setToolTip(tooltip("The class of the selected objects, and of new ones. C types one; 1 to 9 choose one"))
        box.installEventFilter(self)
        box.activated.connect(self._accept_class)
        line, completer = box.lineEdit(), box.completer()
        assert line
        assert completer
        # Completing in place would turn a new class "car" into a known "carrot".
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        line.returnPressed.connect(self._accept_class)
        line.editingFinished.connect(self._leave_class)
        return box

    def _open_menu(self, top_right: QPoint) -> None:
        self._menu.popup(top_right - QPoint(self._menu.sizeHint().width(), 0))

    def _type_class(self) -> None:
        self.category.setFocus()
        if line := self.category.lineEdit():
            line.selectAll()

    def _accept_class(self) -> None:
        self._objects.classify(self.category.currentText())
        if editor := next((each for each in _ancestors(self) if each.focusProxy()), None):
            editor.setFocus()  # So that keys choose tools again.

    def _leave_class(self) -> None:
        if self.category.currentText() != self._objects.category:
            self._objects.classify(self.category.currentText())

    def _classify(self, place: int) -> None:
        self._objects.classify(self._objects.classes.value[place])

    def _choose_color(self, items: list[ProjectObject]) -> None:
        def chosen(color: QColor) -> None:
            self._objects.recolor(items, (color.red(), color.green(), color.blue()))

        choose_color(self, "Colour of the object", QColor(*items[0].color), chosen)

    def _show_classes(self) -> None:
        classes = self._objects.classes.value
        with QSignalBlocker(self.category):
            if classes != [self.category.itemText(place) for place in range(self.category.count())]:
                self.category.clear()
                self.category.addItems(classes)
        self._shown_class = None
        for place, each in enumerate(self._numbered):
            each.setVisible(place < len(classes))
            each.setText(f"Class: {classes[place].replace('&', '&&')}" if place < len(classes) else "")

    def _show(self) -> None:
        chosen, everything = self._objects.chosen.value, self._document.project.objects
        if (category := self._objects.category) != self._shown_class:  # Otherwise typing would be wiped out.
            self._shown_class = category
            with QSignalBlocker(self.category):
                self.category.setCurrentIndex(self.category.findText(category))
                self.category.setEditText(category)
        for each in (self.rename, self.recolor, self.locking, self.delete):
            each.setEnabled(bool(chosen))
        for each in self.tidyings:
            each.setEnabled(self._objects.has_mask)
        self.merge.setEnabled(len(chosen) > 1)
        self.hiding.setEnabled(bool(everything))
        hidden = everything and all(item.hidden for item in chosen or everything)
        self.hiding.setText(("S&how" if hidden else "&Hide") + ("" if chosen else " all"))
        self.locking.setText("Un&lock" if chosen and all(item.locked for item in chosen) else "&Lock")


def _ancestors(widget: QWidget) -> list[QWidget]:
    return [parent, *_ancestors(parent)] if (parent := widget.parentWidget()) else []
