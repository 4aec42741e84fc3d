import random
from collections import Counter

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QColor
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QColorDialog

from segtrack_gui.views.labeling.object_rows import Part, part_areas
from window_driver import LEFT, NO_KEYS, RIGHT, SHIFT, contents

ACTIONS, SEED = 300, 1
CTRL = Qt.KeyboardModifier.ControlModifier
KEYS = ["N", "H", "L", "Del", "1", "F", "Shift+F", "G", "Shift+G", "[", "]", "Ctrl+Z", "Ctrl+Shift+Z", "Esc"]
VIDEO_KEYS = ["Left", "Right", "Home", "End", "D", "A", "Shift+K", "Ctrl+Shift+K"]


class Monkey:
    """Each method without an underscore is one action."""

    def __init__(self, user, seed):
        self._user, self._random = user, random.Random(seed)

    def pick(self):
        self._user.press("W")
        self._user.click(*self._point(), self._button(), self._random.choice([NO_KEYS, SHIFT]))

    def drag(self):
        self._user.press(self._random.choice(["W", "R", "Shift+R", "B", "E", "V"]))
        self._user.drag(self._point(), self._point(), self._button())

    def select(self):
        self._user.click(*self._point(), keys=CTRL)

    def polygon(self):
        self._user.press("P")
        button, keys = self._button(), self._random.choice([NO_KEYS, SHIFT])
        for _ in range(4):
            self._user.click(*self._point(), button, keys)
        for key in ("Return", "Esc"):
            self._user.press(key)

    def box_and_handle(self):
        self._user.press("Shift+R")
        corner = self._point()
        self._user.drag(self._point(), corner)
        self._user.drag(corner, self._point())

    def key(self):
        self._user.press(self._random.choice(KEYS))

    def classify(self):
        self._type("C", self._random.choice(["cat", "dog", "a & b"]))

    def rename(self):
        if self._click_row(Part.TEXT):
            self._type("F2", f"name {self._random.random():.3}")

    def toggle(self):
        self._click_row(self._random.choice([Part.EYE, Part.LOCK]))

    def recolor(self):
        if self._click_row(Part.COLOR):
            self._user.dialog(QColorDialog).setCurrentColor(QColor(self._random.getrandbits(24)))
            self._user.answer("OK")

    def merge(self):
        self._click_row(Part.TEXT)
        self._click_row(Part.TEXT, CTRL)
        self._user.press("Ctrl+G")

    def delete(self):
        self._click_row(Part.TEXT)
        self._user.press("Del")

    def color_object(self):
        self._user.press("I")
        self._user.click(*self._point())
        self._user.press("O")

    def calibrate(self):
        self._user.press(self._random.choice("UX"))
        self._user.drag(self._point(), self._point())
        self._user.press("Esc")

    def track(self):
        if track := self._user.editor.track:
            self._user.choose_tab(track)
            self._user.press(self._random.choice(VIDEO_KEYS))
            self._user.press(self._random.choice(["T", *VIDEO_KEYS[-3:]]))

    def _point(self):
        return self._random.randrange(64), self._random.randrange(48)

    def _button(self):
        return self._random.choice([LEFT, LEFT, RIGHT])

    def _type(self, key, text):
        self._user.press(key)
        QTest.keyClicks(self._user.window.focusWidget(), text)
        QTest.keyClick(self._user.window.focusWidget(), Qt.Key.Key_Return)
        self._user.settle()

    def _click_row(self, part, keys=NO_KEYS):
        rows = self._user.editor.objects.rows
        if rows.count():
            rows.scrollToItem(row := rows.item(self._random.randrange(rows.count())))
            QTest.mouseClick(rows.viewport(), LEFT, keys, part_areas(rows.visualItemRect(row))[part].center())
            self._user.settle()
        return rows.count()


def test_undoing_hundreds_of_random_actions_finds_every_earlier_state(user, clip, tmp_path):
    user.open(clip)
    user.press("Shift+R")
    user.drag((8, 16), (20, 28))
    user.save(tmp_path / "start.segtrack")
    user.workspace.close_document()
    user.open(tmp_path / "start.segtrack")
    project, history = user.document.project, user.document.history
    start, steps = contents(project), Counter()
    assert project.objects
    states = {history.position: start}

    def check():
        assert states.setdefault(history.position, contents(project)) == contents(project)

    user.document.changed.subscribe(check)
    monkey, names = Monkey(user, SEED), [name for name in vars(Monkey) if name[0] != "_"]
    for name in random.Random(SEED).choices([*names, *["drag", "key", "track"] * 2], k=ACTIONS):
        getattr(monkey, name)()
        assert "went wrong" not in (user.notice or "")
        check()

    user.press("Esc")
    end, position = contents(project), history.position
    while history.undo_title:
        steps[history.undo_title.split()[0]] += 1
        user.press("Ctrl+Z", settle=False)
    user.settle()
    assert contents(project) == start
    assert not user.workspace.has_unsaved_work
    drawn = [(shape.item, shape.state) for shape in user.document.playhead.scene.value.shapes]
    assert drawn == project.visible(user.frame)
    assert set(steps) >= {"Pick", "Paint", "Polygon", "Resize", "Merge", "Delete", "Reclassify", "Track", "Calibrate"}
    for _ in range(steps.total()):
        user.press("Ctrl+Shift+Z", settle=False)
    assert (contents(project), history.position) == (end, position)


def test_no_key_has_two_meanings_at_once(user, clip):
    user.open(clip)
    for mode in user.editor.modes:
        user.choose_tab(mode)
        hidden = [each.drawer.value for each in user.editor.modes if each is not mode and each.drawer.value]
        live = [
            each
            for each in user.window.findChildren(QAction)
            if each.isEnabled() and not any(each in widget.findChildren(QAction) for widget in hidden)
        ]
        keys = Counter(key.toString() for each in live for key in each.shortcuts())
        assert [key for key, count in keys.items() if count > 1] == []
