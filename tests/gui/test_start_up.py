import os
import subprocess
import sys

import pytest

from segtrack_gui.display import explain_import_error

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")


def start(preamble, *arguments, env=None):
    code = f"{preamble}\nfrom segtrack_gui.application import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], env=env, capture_output=True, text=True, timeout=600
    )


def assert_one_sentence(run, *words):
    assert run.returncode == 1
    (sentence,) = run.stderr.splitlines()
    assert all(word in sentence for word in words)


def without_display(**more):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    return {name: value for name, value in os.environ.items() if name not in unset} | more


@only_linux
def test_no_display_gets_a_sentence():
    assert_one_sentence(start("", env=without_display()), "no display", "segtrack command")


@only_linux
def test_a_missing_cursor_library_gets_a_sentence():
    preamble = """
import ctypes
def missing(path): raise OSError("libxcb-cursor.so.0: cannot open shared object file: No such file or directory")
ctypes.CDLL = missing
"""
    assert_one_sentence(start(preamble, env=without_display(DISPLAY="none")), "apt install libxcb-cursor0")


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    assert f"apt install {package})" in explain_import_error(ImportError(f"{library}: cannot open shared object file"))


def test_the_window_is_painted_first_then_warms_up_opens_its_argument_and_quits(stripes):
    preamble = """
import sys
from PyQt6.QtCore import QTimer
from segtrack_gui.main_window import MainWindow

start = MainWindow._start

def watched(window):
    print("loaded:", [name for name in ("numba", "cv2", "av", "scipy") if name in sys.modules])
    start(window)
    print("warming up:", window.status.warm_up.isVisible())

    def quit_when_idle():
        if not window.workspace.jobs.running and window.editor:
            print("regions:", window.editor.segment.segmenter.current.regions.n_regions)
            print("warming up:", window.status.warm_up.isVisible())
            print("thumbnails:", all(card.toolTip() for card in window.welcome.cards.values()))
            print("notice:", window.workspace.notice.value)
            window.close()

    QTimer(window, timeout=quit_when_idle).start(20)

MainWindow._start = watched
"""
    run = start(preamble, str(stripes))
    expected = ["loaded: []", "warming up: True", "regions: 3", "warming up: False", "thumbnails: True", "notice: None"]
    assert run.stdout.splitlines() == expected, run.stderr
    assert run.returncode == 0


def test_quitting_does_not_wait_for_a_job_that_cannot_be_interrupted():
    preamble = """
import threading
from concurrent.futures import ThreadPoolExecutor
from segtrack_gui.main_window import MainWindow

def stuck(window):
    window.workspace.library.warm_up.submit(lambda _: ThreadPoolExecutor().submit(threading.Event().wait).result())
    window.close()

MainWindow._start = stuck
"""
    assert start(preamble).returncode == 0


def test_the_models_know_no_qt():
    code = """
import importlib, pkgutil, sys
from segtrack_gui import models, tools
for package in models, tools:
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
sys.exit("PyQt6" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
