import numpy as np
import pytest
from PIL import Image

from segtrack_gui.main_window import MainWindow
from window_driver import Driver, Gate


@pytest.fixture
def gate(user):
    gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
def new_user(qtbot, monkeypatch):
    """Makes windows with nothing open. They skip the warm-up and the thumbnails, which the tests of start-up cover."""
    monkeypatch.setattr(MainWindow, "_start", lambda self: None)
    drivers = []

    def start():
        window = MainWindow()
        with qtbot.waitActive(window):
            window.present()
            window.showNormal()
        drivers.append(Driver(window))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.workspace.close_document()
        driver.settle()
        driver.window.close()
        driver.window.deleteLater()


@pytest.fixture
def user(new_user):
    driver = new_user()
    driver.window.resize(1256, 700)
    driver.settle()
    return driver


@pytest.fixture
def stripes(tmp_path):
    """64x48: red, green and blue columns that meet at x = 20 and x = 40."""
    image = np.zeros((48, 64, 3), np.uint8)
    image[:, :20], image[:, 20:40], image[:, 40:] = (200, 30, 30), (30, 200, 30), (30, 30, 200)
    Image.fromarray(image).save(tmp_path / "stripes.png")
    return tmp_path / "stripes.png"


@pytest.fixture
def clip(tmp_path):
    """12 frames of 64x48, in which a red square starts at 8,16,12,12 and moves right by 2 pixels a frame."""
    (tmp_path / "clip").mkdir()
    for index in range(12):
        image = np.full((48, 64, 3), (30, 140, 60), np.uint8)
        image[16:28, 8 + 2 * index : 20 + 2 * index] = 230, 30, 30
        Image.fromarray(image).save(tmp_path / "clip" / f"{index}.png")
    return tmp_path / "clip"
