import gc
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import QPoint
from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtTest import QTest

from segtrack.previews import Preview
from segtrack_gui.models.labeling.picker import Picker
from segtrack_gui.models.scenes import Frame, Scene
from window_driver import LEFT, MIDDLE, pixels_of


@pytest.mark.parametrize("zoom", [0.5, 8])
def test_a_click_hits_the_pixel_that_is_drawn_under_it(user, tmp_path, monkeypatch, zoom):
    clicks = []
    monkeypatch.setattr(Picker, "mark", lambda self, pixels, inside, exact: clicks.extend(pixels))
    image = np.zeros((48, 64, 3), np.uint8)
    image[5, 7] = 255, 0, 0
    Image.fromarray(image).save(tmp_path / "dot.png")
    user.open(tmp_path / "dot.png")
    viewport, ratio = user.document.viewport, user.pane.devicePixelRatioF()
    assert ratio == float(os.environ.get("QT_SCALE_FACTOR", 1))
    viewport.zoom_to(zoom)
    user.drag((0, 0), (37 / viewport.scale, -21 / viewport.scale), MIDDLE)
    # Events fall on whole logical pixels, and at 50% most picture pixels lie between those.
    x, y = viewport.to_pane((7.5, 5.5))
    viewport.pan_by(round(x) - x, round(y) - y)
    shown = pixels_of(user.pane).astype(int)
    drawn_at = np.argwhere(shown[..., 0] - shown[..., 1] > 20).mean(axis=0)[::-1] + 0.5
    assert drawn_at == pytest.approx((round(x) * ratio, round(y) * ratio), abs=1)
    QTest.mouseClick(user.pane, LEFT, pos=QPoint(round(x), round(y)))
    assert clicks == [(7, 5)]


@pytest.mark.parametrize("factor", ["1.5", "2"])
def test_clicks_hit_their_pixel_at_other_scale_factors(factor):
    test = f"{__file__}::{test_a_click_hits_the_pixel_that_is_drawn_under_it.__name__}"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    run = subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": factor}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_the_wheel_zooms_at_the_cursor_in_both_panes(user, stripes):
    user.open(stripes)
    viewport, cursor = user.document.viewport, user.at(20, 10)
    under, scale = viewport.to_picture((cursor.x(), cursor.y())), viewport.scale
    user.wheel(cursor, 3)
    assert viewport.scale > 1.5 * scale
    assert viewport.to_picture((cursor.x(), cursor.y())) == pytest.approx(under)
    left, right = pixels_of(user.pane), pixels_of(user.editor.panes.result)
    width = min(left.shape[1], right.shape[1])
    assert (left[:, :width] == right[:, :width]).all()
    user.press("Ctrl+0")
    assert viewport.scale == scale


def test_a_middle_drag_pans_and_makes_no_object(user, stripes):
    user.open(stripes)
    start, end = user.at(10, 10), user.at(25, 20)
    user.drag((10, 10), (25, 20), MIDDLE)
    assert user.at(10, 10) - start == end - start
    assert not user.objects


@pytest.mark.parametrize(
    "view",
    [
        lambda array: array[:13, :7, :3].copy(),
        lambda array: array[3:16, 5:12, :3],
        lambda array: array[:13, :7, 2::-1],
        lambda array: array[::-1, ::3, :3][:13, :7],
        lambda array: array[:13, :7],
    ],
    ids=["odd", "cropped", "channels reversed", "flipped and strided", "rgba"],
)
def test_the_pixels_shown_equal_the_array(user, tmp_path, view):
    Image.new("RGB", (7, 13)).save(tmp_path / "odd.png")
    user.open(tmp_path / "odd.png")
    array = np.random.default_rng(0).integers(256, size=(20, 30, 4), dtype=np.uint8)
    array[..., 3] = 255
    expected = view(array)[..., :3].copy()
    user.document.playhead.scene.set(Scene(Frame(0, expected), Preview.of_image(view(array)), ()))
    del array
    gc.collect(0)
    user.press("Ctrl+1")
    viewport = user.document.viewport
    x, y = viewport.to_pane((0, 0))
    viewport.pan_by(10 - x, 10 - y)
    assert (pixels_of(user.pane)[10:23, 10:17] == expected).all()


def test_fine_detail_is_averaged_when_zoomed_out(user, tmp_path):
    lines = np.zeros((1501, 2001, 3), np.uint8)
    lines[:, ::2] = 255
    (tmp_path / "frames").mkdir()
    for name in ("0.bmp", "1.bmp"):
        Image.fromarray(lines).save(tmp_path / "frames" / name)
    user.open(tmp_path / "frames")
    start, end = user.at(100, 700), user.at(1900, 700)
    assert np.abs(pixels_of(user.pane)[start.y(), start.x() : end.x()] - 127.5).max() < 5


def test_the_window_fits_a_small_laptop(user, clip):
    user.open(clip)
    for _ in user.editor.modes:
        smallest = user.window.minimumSizeHint()
        assert smallest.width() <= 1366
        assert smallest.height() <= 700
        user.press("W")


def test_the_window_follows_a_change_to_a_dark_palette(user, stripes, qapp):
    user.open(stripes)
    light = qapp.palette()
    try:
        qapp.setPalette(QPalette(QColor("#3a3a3a"), QColor("#2b2b2b")))
        qapp.processEvents()
        for part in (user.editor.tool_bar, user.editor.sidebar, user.editor.objects.rows, user.window.status):
            assert np.median(pixels_of(part)) < 80
        assert pixels_of(user.editor.objects)[:30, -100:].max() > 180, "The icons must turn light."
    finally:
        qapp.setPalette(light)
