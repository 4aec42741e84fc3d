"""The `segtrack-gui` command."""

import argparse
import os
import signal
import sys
from pathlib import Path

lazy from PyQt6.QtWidgets import QApplication

from segtrack_gui import display
from segtrack_gui.models import garbage
lazy from segtrack_gui.main_window import MainWindow

SWITCH_SECONDS = 0.0002
"""How long a job may hold the interpreter while the UI thread waits, which one paint does dozens of times."""
PILLOW_BLOCK = "256m"
"""Blocks this large come zeroed from the system. Pillow clears smaller ones itself, while all threads wait."""
PATIENCE_SECONDS = 0.5
"""How long quitting waits for cancelled jobs."""


def start_application() -> QApplication:
    try:
        with display.explaining_failure():
            application = QApplication(["segtrack"])
    except ImportError as error:
        sys.exit(display.explain_import_error(error))
    application.setStyle("Fusion")  # The one style that follows light and dark palettes on every system.
    sys.setswitchinterval(SWITCH_SECONDS)
    os.environ.setdefault("PILLOW_BLOCK_SIZE", PILLOW_BLOCK)
    garbage.collect_only_when_told()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs while Qt waits for events.
    return application


def main() -> None:
    parser = argparse.ArgumentParser(prog="segtrack-gui", description="Segment images and track objects in a window.")
    parser.add_argument("file", nargs="?", type=Path, help="an image, a video, a project or a folder to open")
    path = parser.parse_args().file
    application = start_application()

    window = MainWindow(path)
    # Without a hook, PyQt aborts on an exception in a slot, and the open work would go with it.
    sys.excepthook = lambda kind, error, traceback: window.workspace.jobs.report(error)
    window.present()
    status = application.exec()
    if not window.workspace.jobs.shut_down(PATIENCE_SECONDS):
        os._exit(status)  # A compile cannot be interrupted, and Python would wait for it.
    sys.exit(status)
