"""Explains why no window can open. Left to itself, Qt would print a page of guesses and abort."""

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from PyQt6.QtCore import QLibraryInfo, QMessageLogContext, QtMsgType, qInstallMessageHandler

DEBIAN_PACKAGES = {
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
}
"""Those that are not named after the library and its version."""


def explain_import_error(error: ImportError | OSError) -> str:
    missing = re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", str(error))
    if not missing:
        return f"The window cannot open because Qt did not load ({error}); try reinstalling PyQt6."
    name, version = missing.groups()
    package = DEBIAN_PACKAGES.get(name, f"{name.lower()}{'-' * name[-1].isdigit()}{version}")
    return (
        f"The window needs the system library {name}.so.{version}; install it "
        f"(on Debian or Ubuntu: sudo apt install {package})."
    )


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Make the application inside this block. If Qt gives up, the process ends with one sentence and status 1."""
    held: list[str] = []

    def handle(kind: QtMsgType, context: QMessageLogContext, message: str | None) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(_diagnose(), file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts as soon as this returns.
        held.append(message or "")

    previous = qInstallMessageHandler(handle)
    try:
        yield
    finally:
        qInstallMessageHandler(previous)
    for message in held:
        print(message, file=sys.stderr)


def _diagnose() -> str:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or not (platform == "" or platform.startswith(("xcb", "wayland"))):
        return f"The window cannot open because Qt could not start the platform {platform!r}; unset QT_QPA_PLATFORM."
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    cure = "start it from a desktop or through ssh -X, or use the segtrack command, which needs no display"
    if not display:
        return f"The window cannot open because there is no display; {cure}."
    try:
        ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))
    except OSError as error:
        return explain_import_error(error)
    return f"The window cannot open because the display {display} does not answer; {cure}."
