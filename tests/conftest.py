import os
import tempfile

import pytest

# Before Qt loads, so that the tests need no display and open no windows on one.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Qt's file dialogs keep a history there.
_qt_config = tempfile.TemporaryDirectory()
os.environ["XDG_CONFIG_HOME"] = _qt_config.name


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Where the window keeps its preferences and autosaves, in place of the user's own folders."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SEGTRACK_HOME", str(folder))
    return folder
