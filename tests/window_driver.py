"""Uses the window as a person would, with the mouse and the keyboard."""

import threading
import time

import numpy as np
from PyQt6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PyQt6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QMouseEvent, QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QPushButton, QToolButton

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
NO_KEYS, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
PATIENCE = 300_000
"""Milliseconds. Long enough for the first compile on a slow machine."""


class Gate:
    """Holds a job at a chosen point until the test opens it."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def hold(self):
        self.reached.set()
        assert self.opened.wait(PATIENCE / 1000)


class Driver:
    def __init__(self, window):
        self.window = window
        self.workspace = window.workspace

    editor = property(lambda self: self.window.editor)
    document = property(lambda self: self.editor.document)
    objects = property(lambda self: self.document.project.objects)
    frame = property(lambda self: self.document.playhead.scene.value.frame.index)
    pane = property(lambda self: self.editor.panes.source)
    notice = property(
        lambda self: self.window.status.banner.message.text() if self.window.status.banner.isVisible() else None
    )

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE / 1000
        alarm = QTimer(interval=5)  # For conditions that come true without an event.
        alarm.start()
        while not condition():
            assert time.monotonic() < deadline
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QTest.qWait(0)  # Paints, and deletes what is due.

    def settle(self):
        self.wait(lambda: not self.workspace.jobs.running)

    def open(self, path):
        self.workspace.open(path)
        self.settle()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        for kind, point in ((QDragEnterEvent, QPoint(50, 50)), (QDropEvent, QPointF(50, 50))):
            QApplication.sendEvent(self.window, kind(point, Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
        self.settle()

    def at(self, x, y):
        return QPoint(*map(round, self.document.viewport.to_pane((x, y))))

    def click(self, x, y, button=LEFT, keys=NO_KEYS, *, pane=None, settle=True):
        QTest.mouseClick(pane or self.pane, button, keys, self.at(x + 0.5, y + 0.5))
        if settle:
            self.settle()

    def drag(self, start, end, button=LEFT):
        start, end = self.at(*start), self.at(*end)
        QTest.mousePress(self.pane, button, NO_KEYS, start)
        QTest.mouseMove(self.pane, (start + end) / 2)
        QTest.mouseRelease(self.pane, button, NO_KEYS, end)
        self.settle()

    def hover(self, x, y):
        point, none = QPointF(self.at(x + 0.5, y + 0.5)), Qt.MouseButton.NoButton
        QApplication.sendEvent(self.pane, QMouseEvent(QEvent.Type.MouseMove, point, point, none, none, NO_KEYS))
        self.settle()

    def trigger(self, action, *, settle=True):
        """Click the button that shows an action."""
        button = next(each for each in self.window.findChildren(QToolButton) if each.defaultAction() is action)
        assert button.isVisible()
        QTest.mouseClick(button, LEFT)
        if settle:
            self.settle()

    def choose_tab(self, mode):
        tabs = self.editor.sidebar.tabs
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(self.editor.modes.index(mode)).center())
        self.settle()

    def choose(self, box, title):
        """Step through a drop-down list with the arrow keys."""
        steps = box.findText(title) - box.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        assert box.currentText() == title
        self.settle()

    def wheel(self, where, notches):
        point, turn = QPointF(where), QPoint(0, 120 * notches)
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(point, point, QPoint(), turn, Qt.MouseButton.NoButton, NO_KEYS, phase, False)
        QApplication.sendEvent(self.pane, event)

    def press(self, keys, *, settle=True):
        if not QApplication.activeWindow():  # There is no window manager to do this after a dialog.
            self.window.activateWindow()
            self.wait(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        if settle:
            self.settle()

    def type_into(self, widget, text):
        widget.setFocus()
        widget.selectAll()
        QTest.keyClick(widget, Qt.Key.Key_Backspace)
        QTest.keyClicks(widget, text)

    def dialog(self, kind=QMessageBox):
        return next((dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()), None)

    def answer(self, title):
        buttons = self.dialog(QDialog).findChildren(QPushButton)
        QTest.mouseClick(next(button for button in buttons if button.text().replace("&", "") == title), LEFT)
        self.settle()

    def choose_file(self, path):
        name = self.dialog(QFileDialog).findChild(QLineEdit)
        self.type_into(name, str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)
        self.settle()

    def save(self, path):
        self.press("Ctrl+Shift+S")
        self.choose_file(path)

    def menu(self, title, entry):
        """Choose from the menu bar by the start of an entry's text."""
        bar = self.window.menuBar()
        (heading,) = (each for each in bar.actions() if each.iconText() == title)
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(heading).center())
        menu = heading.menu()
        chosen = next(each for each in menu.actions() if each.iconText().startswith(entry))
        assert chosen.isEnabled()
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(chosen).center())
        self.settle()

    def export(self, folder, format=None):
        self.press("Ctrl+E")
        if format:
            rows = self.dialog(QDialog).format
            (row,) = rows.findItems(format, Qt.MatchFlag.MatchExactly)
            QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(row).center())
            assert rows.currentItem() is row
        self.type_into(self.dialog(QDialog).folder, str(folder))
        self.answer("Export")


def contents(project):
    """All that a project file or an undo must bring back."""
    return [{**vars(item), "states": dict(item.states)} for item in project.objects], project.calibration


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    data = image.constBits().asstring(image.sizeInBytes())
    return np.frombuffer(data, np.uint8).reshape(image.height(), image.width(), 4)[..., :3]
