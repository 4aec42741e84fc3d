"""Where the window keeps things between sessions. SEGTRACK_HOME moves all of it."""

import os
from pathlib import Path

import platformdirs


def config_folder() -> Path:
    return Path(os.environ.get("SEGTRACK_HOME") or platformdirs.user_config_dir("segtrack", appauthor=False))


def data_folder() -> Path:
    return Path(os.environ.get("SEGTRACK_HOME") or platformdirs.user_data_dir("segtrack", appauthor=False))


def pasted_folder() -> Path:
    return data_folder() / "pasted"
