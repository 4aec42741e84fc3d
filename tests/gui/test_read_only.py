import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

import segtrack
import segtrack_core
import segtrack_gui

NOBODY = 65534

SESSION = f"""
import os, sys

old, new, clip, saved = sys.argv[1:]
if os.getuid() == 0:
    for places in (sys.path, *(getattr(module, "__path__", []) for module in list(sys.modules.values()))):
        places[:] = [place.replace(old, new) if "site-packages" not in place else place for place in places]
    os.setgroups([]), os.setgid({NOBODY}), os.setuid({NOBODY})

from pathlib import Path
from PyQt6.QtTest import QTest
from segtrack_gui.application import start_application
from segtrack_gui.main_window import MainWindow
from segtrack_gui.models.library import Library

def settle():
    QTest.qWait(20)
    while workspace.jobs.running:
        QTest.qWait(20)

Library.load = lambda self: None  # Compiling every kernel would take minutes.
application = start_application()
window = MainWindow()
workspace = window.workspace
workspace.remembered.restore({{"track": {{"method": "color"}}}})  # The fewest kernels.
window.show()
workspace.open(Path(clip))
settle()
document = window.editor.document
document.selected.set(document.project.add_object(box=(8, 16, 12, 12)))
settle()
print("installed:", Path(sys.modules["segtrack_core"].__file__).parents[1].name)
print("computed:", window.editor.track.scene.value is not None)
workspace.saver.autosave()
settle()
print(workspace.notice.value.text.partition(",")[0])
workspace.work.file = Path(saved)
workspace.saver.save()
settle()
print("closed:", window.close())
"""


@pytest.fixture
def root():
    """Unlike tmp_path, open to every user."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such permissions.")
def test_a_read_only_install_and_home_as_an_ordinary_user(root, clip):
    leave_out = shutil.ignore_patterns("__pycache__", "site-packages", "test", "config-*", "idlelib", "ensurepip")
    for package in (segtrack, segtrack_core, segtrack_gui):
        shutil.copytree(package.__path__[0], root / "install" / package.__name__, ignore=leave_out)
    library = sysconfig.get_path("stdlib")
    if os.getuid() == 0:  # Root's Python may lie where no other user can read.
        shutil.copytree(library, root / "python", ignore=leave_out)
    shutil.copytree(clip, root / "clip")
    for name in ("home", "out"):
        (root / name).mkdir()
    (root / "out").chmod(0o777)
    locked = [root / "home", root / "install", *(root / "install").rglob("*")]
    for path in locked:
        path.chmod(0o555)

    env = {"HOME": str(root / "home"), "PYTHONPATH": str(root / "install"), "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", SESSION, library, root / "python", root / "clip", root / "out" / "a.segtrack"]
    run = subprocess.run(command, env=env, cwd=root, capture_output=True, text=True, timeout=600)
    expected = ["installed: install", "computed: True", "Autosave is not working", "closed: True"]
    assert run.stdout.splitlines() == expected, run.stderr
    assert run.returncode == 0
    assert len(segtrack.Project.load(root / "out" / "a.segtrack").objects) == 1
    assert {*(root / "home").rglob("*"), *(root / "install").rglob("*")} <= set(locked)
