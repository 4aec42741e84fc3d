import json

import numpy as np
import pytest
from PIL import GimpPaletteFile, Image
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist
from skimage import data
from sklearn.cluster import KMeans
from typer.testing import CliRunner

import segtrack
from reference import patchwork, same_partition
from segtrack.commands import app
from segtrack.settings import QuantizeSettings

METHODS = next(setting.choices for setting in QuantizeSettings.describe() if setting.name == "method")
PHOTO = data.astronaut()[::4, ::4]


def squared_error(result):
    return np.mean((result.image.astype(float) - result.source) ** 2)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_flat_patches(method):
    image, truth = patchwork(1, shape=(80, 80), patches=4, noise=1)
    result = segtrack.quantize(image, 4, method=method)
    assert same_partition(result.indices, truth)
    np.testing.assert_allclose(result.shares, np.sort(np.bincount(truth.ravel()))[::-1] / truth.size)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_colors", [None, 1, 40])
def test_every_method_handles_a_photo(method, n_colors):
    result = segtrack.quantize(PHOTO, n_colors, method=method)
    assert 1 <= len(result.palette) == len(np.unique(result.indices)) <= (n_colors or 256)
    np.testing.assert_array_equal(result.image, result.palette[result.indices])
    curve = result.curve()
    assert curve.x[0] <= curve.chosen[0] <= curve.x[-1]
    assert (result.tree is not None) == (method in ("agnes", "diana"))


@pytest.mark.parametrize("method", METHODS)
def test_two_colors_stay_as_they_are(method):
    image = np.full((10, 10, 3), (255, 0, 0), np.uint8)
    image[0] = 0, 0, 255
    result = segtrack.quantize(image, 8, method=method)
    assert result.palette.tolist() == [[255, 0, 0], [0, 0, 255]]
    np.testing.assert_array_equal(result.image, image)


@pytest.mark.parametrize("n_colors", [8, 64])
def test_the_error_is_no_worse_than_scikit_learns(n_colors):
    peer = KMeans(n_colors, random_state=0).fit(PHOTO.reshape(-1, 3)).inertia_ / PHOTO.size
    assert squared_error(segtrack.quantize(PHOTO, n_colors, color_space="rgb")) < 1.02 * peer


def test_groups_with_one_mean_share_an_entry():
    ring = [(100 + x, 100 + y, 100) for x in range(-9, 10) for y in range(-9, 10) if max(abs(x), abs(y)) in (0, 9)]
    result = segtrack.quantize(np.uint8([ring]), None, method="dbscan", color_space="rgb", eps=2, min_samples=1)
    assert result.palette.tolist() == [[100, 100, 100]]


@pytest.mark.parametrize("criterion", ["elbow", "silhouette", "bic"])
def test_the_number_of_colors_is_found(criterion):
    image = patchwork(5, shape=(80, 80), patches=5, noise=2)[0]
    assert segtrack.quantize(image, None, criterion=criterion).found == {"n_colors": 5}


def test_dbscan_counts_duplicates_and_paints_noise_with_the_nearest_color():
    image = np.random.default_rng(0).normal(60, 2, (1000, 1000, 3)).astype(np.uint8)
    image[600:] += 120
    image[0, 0] = 255
    result = segtrack.quantize(image, None, method="dbscan", color_space="rgb", eps=3, min_samples=200)
    assert len(result.palette) == 2
    assert result.noise[0, 0]
    assert result.noise.mean() < 0.001
    assert result.indices[0, 0] == result.indices[-1, -1] == 1


@pytest.mark.parametrize("dither", [False, True])
def test_hidden_pixels_take_no_entry(dither):
    image = np.full((6, 6, 4), (9, 9, 9, 120), np.uint8)
    image[:2] = 0, 255, 0, 0
    result = segtrack.quantize(image, dither=dither)
    assert result.palette.tolist() == [[9, 9, 9]]
    np.testing.assert_array_equal(result.indices, np.where(image[..., 3], 0, -1))
    np.testing.assert_array_equal(result.image[..., 3], image[..., 3])
    assert len(segtrack.quantize(image[:2], dither=dither).palette) == 0


@pytest.mark.parametrize("method", ["kmeans", "gmm", "mean_shift"])
def test_pinned_colors_are_kept_exactly(method):
    result = segtrack.quantize(PHOTO, 6, method=method, pinned=["#000000", (0, 255, 1), "black"])
    assert len(result.palette) <= 6
    assert {(0, 0, 0), (0, 255, 1)} <= set(map(tuple, result.palette.tolist()))
    with pytest.raises(segtrack.InputError, match="2 colours are pinned"):
        segtrack.quantize(PHOTO, 1, pinned=["red", "blue"])


def test_an_unused_pin_costs_only_its_own_entry():
    pinned, plain = (segtrack.quantize(PHOTO, 8 + len(pins), pinned=pins, color_space="rgb") for pins in (["lime"], []))
    assert squared_error(pinned) < 1.1 * squared_error(plain)


def test_a_given_palette_keeps_its_order():
    palette = np.array([[0, 255, 0], [0, 0, 0], [200, 200, 200], [200, 90, 60]])
    result = segtrack.quantize(PHOTO, palette=palette, color_space="rgb")
    np.testing.assert_array_equal(result.palette, palette)
    np.testing.assert_array_equal(result.indices.ravel(), cdist(PHOTO.reshape(-1, 3), palette).argmin(1))


def test_a_shared_palette_is_that_of_the_images_side_by_side():
    halves = np.split(PHOTO, 2)
    np.testing.assert_array_equal(segtrack.shared_palette(iter(halves), 8), segtrack.quantize(PHOTO, 8).palette)


def test_dithering_keeps_the_tone_across_bands():
    ramp = np.tile(np.arange(256, dtype=np.uint8), (300, 1))
    result = segtrack.quantize(ramp, palette=["black", "white"], dither=True, color_space="rgb")
    assert np.abs(gaussian_filter(result.image[..., 0] - ramp.astype(float), 4))[8:].max() < 6
    assert result.shares[0] == np.mean(result.indices == 0)


@pytest.mark.parametrize(("alphas", "mode"), [([255], "P"), ([0, 128, 255], "P"), (range(256), "RGBA")])
def test_the_png_holds_the_picture(tmp_path, alphas, mode):
    result = segtrack.quantize(np.dstack([PHOTO, np.resize(np.uint8(alphas), PHOTO.shape[:2])]))
    picture = Image.open(segtrack.export_palette(result, "png", tmp_path)[0])
    assert picture.mode == mode
    np.testing.assert_array_equal(picture.convert("RGBA"), result.image)


def test_palette_files_are_read_back(tmp_path):
    result = segtrack.quantize(PHOTO, 5)
    paths = {
        format: segtrack.export_palette(result, format, tmp_path, "Größe 图")[0]
        for format in ("gpl", "json", "css", "swatches", "masks")
    }
    for format in "gpl", "json", "css":
        np.testing.assert_array_equal(segtrack.read_palette(paths[format]), result.palette)
    with paths["gpl"].open("rb") as file:
        assert GimpPaletteFile.GimpPaletteFile(file).getpalette()[0][:15] == result.palette.tobytes()
    assert sum(color["share"] for color in json.loads(paths["json"].read_bytes())["colors"]) == pytest.approx(1, 1e-4)
    np.testing.assert_array_equal(np.array(Image.open(paths["swatches"]))[0, ::120, :3], result.palette)
    masks = [np.array(Image.open(path)) for path in sorted(paths["masks"].iterdir())]
    np.testing.assert_array_equal(np.argmax(masks, 0), result.indices)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.gpl",
            "\ufeffGIMP Palette\r\nName: x\r\nColumns: 4\r\n# note\r\n\r\n255 136   0\tOrange peel\r\n 17 34 51\r\n",
        ),
        ("a.gpl", "GIMP Palette\nChannels: RGBA\n#\n255 136 0 255 Untitled\n17 34 51 255 Untitled\n"),
        ("a.hex", "FF8800\n112233\n"),
        ("a.txt", "#f80\n17, 34, 51"),
        ("a.json", '["#ff8800", [17, 34, 51]]'),
        ("a.css", ":root{--a:#F80;/* --old: red; */--b: rgb(17, 34, 51)}"),
    ],
)
def test_palettes_from_elsewhere(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert segtrack.read_palette(tmp_path / name).tolist() == [[255, 136, 0], [17, 34, 51]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.txt", "", "no colours"), ("a.txt", "1,2,300", "not a colour"), ("a.json", "{", "as a palette")],
)
def test_bad_palettes_are_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(segtrack.FileError, match=message):
        segtrack.read_palette(tmp_path / name)


def test_the_command_shares_and_applies_a_palette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, half in zip("ab", np.split(PHOTO, 2), strict=True):
        Image.fromarray(half).save(f"{name}.png")
    for words in "a.png b.png -k 5 --shared --pin ff8800 -f png -f gpl -o one", "b.png --palette one/a.gpl -o two":
        assert CliRunner().invoke(app, ["quantize", *words.split()]).exit_code == 0
    assert [255, 136, 0] in segtrack.read_palette("one/a.gpl").tolist()
    assert (tmp_path / "one/b.quantized.png").read_bytes() == (tmp_path / "two/b.quantized.png").read_bytes()


@pytest.mark.parametrize("n_colors", [None, 16])
@pytest.mark.parametrize("photo", [PHOTO, data.coffee()[::3, ::3], data.camera()[::4, ::4]], ids=["a", "b", "grey"])
def test_dbscans_automatic_palette_suits_a_photo(photo, n_colors):
    result = segtrack.quantize(photo, n_colors, method="dbscan")
    assert len(result.palette) <= 16
    assert squared_error(result) < squared_error(segtrack.quantize(photo, 6))


def test_dbscan_keeps_every_color_of_flat_artwork_exactly():
    colors = np.indices((3, 4, 3), np.uint8).reshape(3, 6, 6).T * 80
    image = colors.repeat(20, axis=0).repeat(20, axis=1)
    np.testing.assert_array_equal(segtrack.quantize(image, None, method="dbscan").image, image)


@pytest.mark.parametrize("settings", [{"method": "mean_shift"}, {"method": "dbscan", "eps": 2}])
def test_a_cap_keeps_the_largest_groups(settings):
    image = np.repeat(np.uint8([[0, 60, 255]]), [50, 30, 20], axis=1)
    assert segtrack.quantize(image, 2, **settings).palette[:, 0].tolist() == [0, 60]
