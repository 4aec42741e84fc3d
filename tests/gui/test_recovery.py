import subprocess
import sys

import pytest

from segtrack import Project

WORKING = """
import sys
from pathlib import Path
from PyQt6.QtCore import QTimer
from segtrack_gui import main_window
from segtrack_gui.application import main
from segtrack_gui.models.library import Library

main_window.AUTOSAVE_MILLISECONDS = 20
Library.load = lambda self: None
start = main_window.MainWindow._start

def watched(window):
    start(window)

    def work():
        if not window.editor:
            return
        sheet = window.workspace.work.sheet
        if not sheet.project.objects:
            sheet.project.add_object("square", box=(8, 16, 12, 12))
        elif sheet.autosaved:
            print("copied", flush=True)
            timer.stop()

    timer = QTimer(window, timeout=work)
    timer.start(20)

main_window.MainWindow._start = watched
main()
"""


def offered(user):
    user.workspace.offer_leftover()
    user.settle()
    return user.dialog()


def autosave(user):
    user.workspace.saver._rested_at = 0
    user.workspace.saver.autosave()
    user.settle()


def crash(user):
    """Leave the copies as a process that died would."""
    user.workspace.saver._recovery.release()
    user.workspace.saver = None
    user.workspace.close_document()
    user.settle()


def copies(home):
    return list(home.glob("recovery/*/*.segtrack"))


def test_work_is_offered_back_after_a_kill_but_not_while_its_window_lives(user, stripes, home, tmp_path):
    with subprocess.Popen([sys.executable, "-c", WORKING, stripes], stdout=subprocess.PIPE, text=True) as other:
        try:
            assert other.stdout.readline() == "copied\n"
            assert not offered(user)
        finally:
            other.kill()
    assert "stripes.png" in offered(user).text()
    user.answer("Later")
    assert offered(user)
    user.answer("Recover")
    assert [(item.name, item.states[0].box) for item in user.objects] == [("square", (8, 16, 12, 12))]
    assert user.workspace.has_unsaved_work
    assert copies(home)
    user.save(tmp_path / "work.segtrack")
    assert not list(home.glob("recovery/*"))


def test_recovered_work_is_saved_to_its_own_file(user, stripes, tmp_path):
    user.open(stripes)
    user.save(path := tmp_path / "work.segtrack")
    user.click(5, 5)
    autosave(user)
    crash(user)
    assert not Project.load(path).objects
    assert offered(user)
    user.answer("Recover")
    user.press("Ctrl+S")
    assert len(Project.load(path).objects) == 1


def test_a_folder_is_recovered_whole(user, clip):
    user.workspace.open(clip, as_images=True)
    user.settle()
    for name in "ab":
        user.document.project.add_object(name, box=(1, 1, 5, 5))
        user.press("Right")
    autosave(user)
    crash(user)
    assert offered(user)
    user.answer("Recover")
    user.press("Home")
    assert [item.name for item in user.objects] == ["a"]
    user.press("Ctrl+S")
    assert [Project.load(path).objects[0].name for path in sorted(clip.glob("*/*.segtrack"))] == ["a", "b"]


def test_two_windows_keep_their_own_copies_and_each_is_offered_once(new_user, stripes, home):
    for _ in range(2):
        user = new_user()
        user.open(stripes)
        user.document.project.add_object(box=(1, 1, 5, 5))
        autosave(user)
        crash(user)
    assert len(copies(home)) == 2
    first, second = new_user(), new_user()
    assert offered(first)
    assert offered(second)
    assert not offered(new_user())
    first.answer("Discard")
    second.answer("Discard")
    assert not copies(home)


def test_the_copy_follows_undo_and_redo_and_goes_with_discarded_work(user, stripes, home):
    user.open(stripes)
    user.click(5, 5)
    for keys, count in (("Ctrl+0", 1), ("Ctrl+Z", 0), ("Ctrl+Shift+Z", 1)):
        user.press(keys)
        autosave(user)
        assert len(copies(home)) == count
    user.press("Ctrl+W")
    user.answer("Discard")
    assert not copies(home)


@pytest.mark.parametrize("damaged", ["work.segtrack", "work.json"])
def test_a_damaged_copy_does_no_harm(user, stripes, home, damaged):
    user.open(stripes)
    user.click(5, 5)
    autosave(user)
    crash(user)
    copies(home)[0].with_name(damaged).write_text("[")
    if damaged == "work.json":
        assert not offered(user)
    else:
        assert offered(user)
        user.answer("Recover")
        assert "damaged" in user.notice


def test_a_folder_that_cannot_be_written_is_said_once(user, stripes, home):
    (home / "recovery").write_text("in the way")
    user.open(stripes)
    user.click(5, 5)
    autosave(user)
    assert "Autosave is not working" in user.notice
    user.press("Esc")
    autosave(user)
    assert not user.notice
