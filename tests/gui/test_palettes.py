import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import QPointF
from PyQt6.QtGui import QColor
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QColorDialog, QDialog, QFileDialog, QLineEdit

from segtrack.palettes import PALETTE_FORMATS, read_palette
from window_driver import LEFT, SHIFT, pixels_of

RED, GREEN, BLUE = "#c81e1e", "#1ec81e", "#1e1ec8"


@pytest.fixture
def speckled(stripes):
    """The stripes with grain, and one white pixel."""
    image = np.array(Image.open(stripes)) + np.random.default_rng(0).integers(6, size=(48, 64, 3), dtype=np.uint8)
    image[7, 9] = 255
    Image.fromarray(image).save(stripes.with_name("speckled.png"))
    return stripes.with_name("speckled.png")


def open_palette(user, path):
    user.open(path)
    user.choose_tab(user.editor.colors)
    return user.editor.colors


def swatches(mode):
    return [mode.swatches.tiles.item(row).text() for row in range(mode.swatches.tiles.count())]


def click_swatch(user, name, click=QTest.mouseClick):
    tiles = user.editor.colors.swatches.tiles
    tile = tiles.item(swatches(user.editor.colors).index(name))
    click(tiles.viewport(), LEFT, pos=tiles.visualItemRect(tile).center())
    user.settle()


def set_count(user, count):
    user.type_into(user.editor.colors.panel.form.fields["n_colors"].box, str(count))
    user.press("Return")


def shown_at(user, x, y):
    point = user.at(x + 0.5, y + 0.5)
    return "#" + bytes(pixels_of(user.editor.panes.result)[point.y(), point.x()]).hex()


def choose_files(user, *paths):
    dialog = user.dialog(QFileDialog)
    dialog.setDirectory(str(paths[0].parent))
    user.type_into(dialog.findChild(QLineEdit, "fileNameEdit"), " ".join(f'"{path.name}"' for path in paths))
    user.answer("Open")


def test_the_picture_and_the_swatches_follow_the_count(user, stripes):
    mode = open_palette(user, stripes)
    assert (swatches(mode)[0], set(swatches(mode))) == (BLUE, {RED, GREEN, BLUE})
    assert shown_at(user, 5, 5) == RED
    set_count(user, 1)
    assert swatches(mode) == [shown_at(user, 5, 5)] == [shown_at(user, 50, 5)]


def test_a_colour_is_highlighted_copied_and_made_an_object(user, stripes):
    open_palette(user, stripes)
    click_swatch(user, GREEN)
    assert (shown_at(user, 30, 5), shown_at(user, 5, 5) == RED) == (GREEN, False)
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == GREEN
    click_swatch(user, GREEN)
    assert shown_at(user, 5, 5) == RED
    click_swatch(user, BLUE)
    click_swatch(user, BLUE, QTest.mouseDClick)
    assert QApplication.clipboard().text() == BLUE
    user.click(5, 5)
    user.press("O")
    assert [(item.name, item.states[0].box) for item in user.objects] == [(RED, (0, 0, 20, 48))]


def test_pinned_colours_stay(user, stripes):
    mode = open_palette(user, stripes)
    click_swatch(user, RED)
    user.press("K")
    set_count(user, 1)
    assert swatches(mode) == [RED]
    user.trigger(mode.panel.pin)
    user.dialog(QColorDialog).setCurrentColor(QColor("#123456"))
    user.answer("OK")
    assert set(swatches(mode)) == {RED, "#123456"}
    set_count(user, 1)
    assert "2 colours are pinned" in user.notice
    click_swatch(user, "#123456")
    user.trigger(mode.swatches.pin)
    assert (swatches(mode), user.notice) == ([RED], None)


@pytest.mark.parametrize(
    ("method", "field", "chart"),
    [
        ("k-means", None, "Elbow"),
        ("k-medoids", None, "Elbow"),
        ("GMM", None, "Elbow"),
        ("Mean shift", "bandwidth", "Elbow"),
        ("DBSCAN", "eps", "k-distance"),
        ("AGNES", "linkage", "Dendrogram"),
        ("DIANA", None, "Dendrogram"),
        ("Spectral", None, "Elbow"),
    ],
)
def test_each_method_has_its_own_fields_and_plot(user, speckled, method, field, chart):
    mode = open_palette(user, speckled)
    user.choose(mode.panel.form.fields["method"].control, method)
    visible = {name for name, each in mode.panel.form.fields.items() if each.isVisible()}
    assert visible == {"n_colors", "method", "dither", field} - {None}
    assert mode.header.text().startswith(method)
    assert mode.quantizer.chart.value.title.startswith(chart)
    assert all(pixels_of(plot).std() > 0 for plot in (mode.plot, mode.scatter))
    assert user.notice is None


def test_the_count_is_found_automatically_or_clicked_on_the_curve(user, speckled):
    mode = open_palette(user, speckled)
    field = mode.panel.form.fields["n_colors"]
    field.none.setFocus()
    user.press("Space")
    assert field.box.value() == len(swatches(mode)) == mode.quantizer.chart.value.mark[0] < 16
    chart = mode.quantizer.chart.value
    QTest.mouseClick(mode.plot, LEFT, pos=mode.plot.placement(chart).map(QPointF(9, chart.y.high / 2)).toPoint())
    user.settle()
    assert (len(swatches(mode)), field.none.isChecked()) == (9, False)


def test_noise_becomes_an_object(user, speckled):
    mode = open_palette(user, speckled)
    mode.quantizer.choices.update(method="dbscan", eps=8, min_samples=5)
    user.settle()
    click_swatch(user, "Noise")
    assert not mode.swatches.copy.isEnabled()
    user.press("O")
    assert user.objects[0].states[0].box == (9, 7, 1, 1)


def test_a_saved_palette_is_applied_and_never_overwritten(user, stripes, tmp_path):
    saved, broken = tmp_path / "stripes.gpl", tmp_path / "broken.gpl"
    saved.write_text("GIMP Palette\n255 0 0\n0 0 255\n")
    broken.write_text("GIMP Palette\nnonsense\n")
    mode = open_palette(user, stripes)
    user.trigger(mode.panel.apply)
    choose_files(user, broken)
    assert "broken.gpl" in user.notice
    user.trigger(mode.panel.apply)
    choose_files(user, saved)
    assert (swatches(mode), shown_at(user, 5, 5)) == (["#ff0000", "#0000ff"], "#ff0000")
    user.export(tmp_path, "GIMP palette")
    assert "would replace an input" in user.notice
    user.trigger(mode.panel.forget)
    assert shown_at(user, 5, 5) == RED


def test_several_images_share_one_palette_and_are_exported_together(user, stripes, tmp_path):
    Image.new("RGB", (9, 9), "#ffff00").save(tmp_path / "yellow.png")
    mode = open_palette(user, stripes)
    user.trigger(mode.panel.share)
    choose_files(user, stripes, tmp_path / "yellow.png")
    assert set(swatches(mode)) == {RED, GREEN, BLUE, "#ffff00"}
    user.export(tmp_path / "out", "GIMP palette")
    first, second = (read_palette(tmp_path / "out" / name).tolist() for name in ("stripes.gpl", "yellow.gpl"))
    assert (first, len(first)) == (second, 4)


def test_every_format_is_exported(user, stripes, tmp_path):
    open_palette(user, stripes)
    for each in PALETTE_FORMATS.values():
        user.export(tmp_path / "out", each.title)
        assert (tmp_path / "out" / f"stripes{each.suffix}").exists()


def test_the_comparison_shows_every_method_and_a_click_chooses_one(user, speckled):
    mode = open_palette(user, speckled)
    user.trigger(mode.panel.compare)
    cards = user.dialog(QDialog).cards
    assert len(cards) == 8
    assert all("error" in card.figures and card.figures.endswith("ms") for card in cards.values())
    QTest.mouseClick(cards["gmm"], LEFT)
    user.settle()
    assert not user.dialog(QDialog)
    assert mode.header.text().startswith("GMM")


def test_the_palette_follows_the_frame_of_a_video(user, clip):
    open_palette(user, clip)
    user.press("End")
    user.click(32, 20)
    user.press("O")
    assert {frame: state.box for frame, state in user.objects[0].states.items()} == {11: (30, 16, 12, 12)}


@pytest.mark.parametrize("color", [(0, 0, 0, 0), (9, 9, 9, 255)])
@pytest.mark.parametrize("method", ["kmeans", "dbscan", "agnes"])
def test_a_blank_picture_is_no_problem(user, tmp_path, color, method):
    Image.new("RGBA", (1, 1), color).save(tmp_path / "blank.png")
    mode = open_palette(user, tmp_path / "blank.png")
    mode.quantizer.choices.update(method=method)
    user.settle()
    user.click(0, 0)
    pixels_of(user.window)
    assert (swatches(mode), user.notice) == (["#090909"] if color[3] else [], None)


def test_shift_click_pins_the_colour_that_the_status_bar_reads(user, speckled):
    mode = open_palette(user, speckled)
    user.hover(9, 7)
    assert user.window.status.readout.text().startswith("#ffffff")
    user.click(9, 7, keys=SHIFT)
    assert mode.quantizer.pinned.value == ("#ffffff",)


def test_with_no_colour_highlighted_copy_takes_them_all(user, stripes):
    open_palette(user, stripes)
    user.press("Ctrl+C")
    assert sorted(QApplication.clipboard().text().split()) == sorted([RED, GREEN, BLUE])
