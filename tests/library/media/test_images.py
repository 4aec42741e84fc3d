import os
import struct
import subprocess
import sys
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageOps, PngImagePlugin

from media_files import cut
from segtrack.errors import FileError
from segtrack.media import open_video, read_image, to_rgb8

NOISE = np.random.default_rng(0).integers(0, 256, (20, 40, 4), np.uint8)
DEEP = np.random.default_rng(1).integers(0, 65536, (20, 40, 4), np.uint16)
PHOTO = NOISE[..., :3].copy()


def near(found, right, tolerance):
    return np.abs(found.astype(float) - right).max() <= tolerance


def png(width, height, bits, kind, rows, *extra):
    header = struct.pack(">IIBBBBB", width, height, bits, kind, 0, 0, 0)
    chunks = b"IHDR" + header, *extra, b"IDAT" + zlib.compress(rows), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def rotating_profile():
    """Its red is sRGB's green, its green blue and its blue red."""
    profile = imagecodecs.cms_profile("srgb")
    return (
        profile.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"bXYZ", b"gXYZ").replace(b"?XYZ", b"bXYZ")
    )


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "webp", "ppm", "jp2"])
def test_lossless_formats_are_exact_under_any_name(tmp_path, suffix):
    (folder := tmp_path / "Größe 图").mkdir()
    Image.fromarray(PHOTO).save(folder / f"é.{suffix}", lossless=True)
    assert np.array_equal(read_image((folder / f"é.{suffix}").rename(folder / "é.jpg")), PHOTO)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif"])
@pytest.mark.parametrize("orientation", range(10))
def test_orientation(tmp_path, suffix, orientation):
    path, exif = tmp_path / f"a.{suffix}", Image.Exif()
    exif[0x112] = orientation if suffix == "jpg" else np.clip(orientation, 1, 8).item()
    Image.fromarray(PHOTO).save(path, exif=exif)
    with Image.open(path) as image:
        assert np.array_equal(read_image(path), ImageOps.exif_transpose(image))


def test_a_turned_heic_is_turned_once(tmp_path):
    stored, exif = np.zeros((64, 128, 3), np.uint8), Image.Exif()
    stored[:32, :32], exif[0x112] = 255, 6
    pillow_heif.from_pillow(Image.fromarray(stored)).save(tmp_path / "a.heic", exif=exif.tobytes(), quality=-1)
    assert near(read_image(tmp_path / "a.heic"), np.rot90(stored, -1), 3)


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA"])
def test_modes(tmp_path, suffix, mode):
    image = Image.fromarray(NOISE if "A" in mode else PHOTO).convert(mode)
    image.save(tmp_path / f"a.{suffix}")
    assert np.array_equal(
        read_image(tmp_path / f"a.{suffix}"), image.convert({"1": "L", "LA": "RGBA", "P": "RGB"}.get(mode))
    )


@pytest.mark.parametrize(("bits", "row", "shade"), [(4, b"\x5f", 5), (8, b"\x55\xff", 85), (16, b"\0\5\xff\xff", 5)])
def test_a_transparent_shade_of_grey(tmp_path, bits, row, shade):
    (tmp_path / "a.png").write_bytes(png(2, 1, bits, 0, b"\0" + row, b"tRNS" + shade.to_bytes(2)))
    assert to_rgb8(read_image(tmp_path / "a.png"))[0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("pixels", [np.repeat([[300, 4095]], 4, axis=0).astype("u2"), DEEP[..., :3].copy(), DEEP])
def test_sixteen_bits_keep_their_values(tmp_path, name, pixels):
    if name == "a.png":
        imagecodecs.imwrite(tmp_path / name, pixels)
    else:
        tifffile.imwrite(tmp_path / name, pixels, byteorder=">")
    found = read_image(tmp_path / name)
    assert found.dtype == np.uint16
    assert np.array_equal(found, pixels)
    assert np.ptp(to_rgb8(found)) == 255


@pytest.mark.parametrize(
    ("stored", "settings", "right"),
    [
        (DEEP[..., 0].astype("i2"), {}, DEEP[..., 0].astype("i2")),
        (DEEP[..., 0] / 7, {"compression": "zlib", "tile": (16, 16)}, DEEP[..., 0] / 7),
        (NOISE[..., 0], {"photometric": "miniswhite"}, 255 - NOISE[..., 0]),
        (np.moveaxis(PHOTO, 2, 0), {"photometric": "rgb", "planarconfig": "separate"}, PHOTO),
        (DEEP, {"photometric": "minisblack", "planarconfig": "contig"}, DEEP[..., :3]),
        (np.uint8([[[40, 20, 0, 51]]]), {"photometric": "rgb", "extrasamples": [1]}, [[[200, 100, 0, 51]]]),
        (np.uint16([[[65535, 0, 0, 0]]]), {"photometric": "separated"}, [[[0, 255, 255]]]),
        (np.float32([[-9999, 2]]), {"extratags": [(42113, "s", 0, "-9999")]}, [[np.nan, 2]]),
    ],
)
def test_kinds_of_tiff(tmp_path, stored, settings, right):
    tifffile.imwrite(tmp_path / "a.tif", stored, **settings)
    assert np.array_equal(read_image(tmp_path / "a.tif"), right, equal_nan=True)


@pytest.mark.parametrize(
    ("name", "mode", "settings"),
    [
        ("a.jpg", "CMYK", {}),
        ("a.tif", "CMYK", {}),
        ("a.tif", "LAB", {}),
        ("a.tif", "YCbCr", {"compression": "tiff_lzw"}),
        ("a.tif", "YCbCr", {"compression": "jpeg"}),
    ],
)
def test_other_colour_models(tmp_path, name, mode, settings):
    Image.new("RGB", (16, 16), (200, 90, 30)).convert(mode).save(tmp_path / name, **settings)
    assert near(read_image(tmp_path / name), (200, 90, 30), 3)


@pytest.mark.parametrize("suffix", ["png", "tif", "webp"])
def test_a_profile_is_applied(tmp_path, suffix):
    Image.fromarray(NOISE).save(tmp_path / f"a.{suffix}", icc_profile=rotating_profile(), lossless=True, exact=True)
    assert near(read_image(tmp_path / f"a.{suffix}"), NOISE[..., [2, 0, 1, 3]], 1)


@pytest.mark.parametrize(("pixels", "tolerance"), [(DEEP, 257), (DEEP / np.float32(65535), 1 / 255)])
def test_a_profile_is_applied_at_depth(tmp_path, pixels, tolerance):
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="rgb", iccprofile=rotating_profile())
    assert near(read_image(tmp_path / "a.tif"), pixels[..., [2, 0, 1, 3]], tolerance)


def test_a_grey_profile_is_applied(tmp_path):
    Image.new("L", (4, 4), 55).save(tmp_path / "a.png", icc_profile=imagecodecs.cms_profile("gray", gamma=1.0))
    assert near(read_image(tmp_path / "a.png"), 128, 1)


@pytest.mark.parametrize("metadata", [{"icc_profile": b"broken"}, {"exif": b"Exif\0\0broken"}])
def test_broken_metadata_is_ignored(tmp_path, metadata):
    Image.fromarray(PHOTO).save(tmp_path / "a.png", **metadata)
    assert np.array_equal(read_image(tmp_path / "a.png"), PHOTO)


def test_a_long_editing_history_is_no_obstacle(tmp_path):
    info = PngImagePlugin.PngInfo()
    info.add_text("history", "x" * 3_000_000, zip=True)
    Image.fromarray(PHOTO).save(tmp_path / "a.png", pnginfo=info)
    assert np.array_equal(read_image(tmp_path / "a.png"), PHOTO)


@pytest.mark.parametrize(("transfer", "code", "shown"), [(13, 512, 128), (16, 389, 102)])
def test_deep_avif_and_heic(tmp_path, transfer, code, shown):
    # PQ's 38% is 26 cd/m², a middle grey.
    pixels = np.full((64, 64, 3), code, np.uint16)
    (tmp_path / "a.avif").write_bytes(imagecodecs.avif_encode(pixels, bitspersample=10, transfer=transfer, speed=10))
    heic = pillow_heif.from_bytes("RGB;16", (64, 64), (pixels << 6).tobytes())
    heic.save(tmp_path / "a.heic", quality=-1, color_primaries=1, transfer_characteristics=transfer)
    for name in "a.avif", "a.heic":
        assert near(read_image(tmp_path / name), shown * 257, 600)


@pytest.mark.parametrize("read", [read_image, open_video])
class TestBadFiles:
    @pytest.mark.parametrize(
        ("content", "cause"), [(None, "no such file"), (b"", "empty"), (b"Some words.\n" * 99, "not an image")]
    )
    @pytest.mark.parametrize("name", ["a.png", "a.txt"])
    def test_no_picture(self, tmp_path, read, name, content, cause):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        with pytest.raises(FileError, match=f"{name}.*{cause}"):
            read(tmp_path / name)

    @pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "gif", "bmp", "webp", "avif", "heic"])
    @pytest.mark.parametrize("share", [0.03, 0.7])
    def test_truncated(self, tmp_path, read, suffix, share, capfd, caplog):
        path, image = tmp_path / f"a.{suffix}", Image.fromarray(np.tile(PHOTO, (4, 2, 1)))
        (pillow_heif.from_pillow(image) if suffix == "heic" else image).save(path)
        with pytest.raises(FileError, match=f"a.{suffix}.*truncated"):
            read(cut(path, share))
        assert not capfd.readouterr().err
        assert not caplog.records

    def test_a_pipe_is_not_waited_for(self, tmp_path, read):
        if not hasattr(os, "mkfifo"):
            pytest.skip("needs named pipes")
        os.mkfifo(tmp_path / "a.png")
        with pytest.raises(FileError, match="not a regular file"):
            read(tmp_path / "a.png")

    @pytest.mark.parametrize("suffix", ["png", "tif", "gif", "ppm"])
    def test_a_huge_picture_is_refused_from_its_header(self, tmp_path, read, suffix):
        path = tmp_path / f"a.{suffix}"
        if suffix == "tif":
            tifffile.imwrite(path, PHOTO)
            with tifffile.TiffFile(path, mode="r+") as file:
                for tag in "ImageWidth", "ImageLength":
                    file.pages[0].tags[tag].overwrite(100_000)
        elif suffix == "gif":
            Image.fromarray(PHOTO).save(path)
            path.write_bytes(b"GIF89a\xff\xff\xff\xff" + path.read_bytes()[10:])
        else:
            path.write_bytes(png(100_000, 100_000, 8, 2, b"") if suffix == "png" else b"P6 100000 100000 255 ")
        with pytest.raises(FileError, match="limit of 250 megapixels"):
            read(path)


def test_200_megapixels_open_and_pillow_keeps_its_own_limit(tmp_path):
    (tmp_path / "a.png").write_bytes(png(16320, 12240, 1, 0, bytes(2041 * 12240)))
    assert read_image(tmp_path / "a.png").shape == (12240, 16320)
    with pytest.raises(Image.DecompressionBombError):
        Image.open(tmp_path / "a.png")


def test_common_images_load_no_heavy_library(tmp_path):
    for name in "a.png", "a.jpg":
        Image.fromarray(PHOTO).save(tmp_path / name)
    script = "import sys, segtrack.media as m; m.read_image('a.png'); m.open_video('a.jpg')[0]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert not {"av", "cv2", "imagecodecs", "numba", "pillow_heif", "tifffile"} & set(loaded)
