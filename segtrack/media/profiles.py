"""Conversion to sRGB of pixels that are described by an ICC profile, or by nothing."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms
lazy import imagecodecs

from segtrack.media.depth import Pixels, bands


def apply_profile(pixels: Pixels, profile: bytes | None) -> Pixels:
    """Convert grey, RGB or RGBA in place. Deep grey is measured data, and keeps its values."""
    transform = _transform(profile, "L" if pixels.ndim == 2 else "RGB")
    if transform is None or (pixels.ndim == 2 and pixels.dtype != np.uint8):
        return pixels
    colors = pixels if pixels.ndim == 2 else pixels[..., :3]
    if pixels.dtype == np.uint8:
        for rows in bands(pixels.shape):
            converted = np.asarray(transform.apply(Image.fromarray(colors[rows])))
            colors[rows] = converted if pixels.ndim == 3 else converted[..., 1]
    elif profile and pixels.dtype in (np.uint16, np.float32):
        deep = np.ascontiguousarray(colors)  # Pillow's colour management stops at 8 bits.
        srgb = imagecodecs.cms_profile("srgb")
        np.maximum(imagecodecs.cms_transform(deep, profile, srgb, colorspace="rgb", outcolorspace="rgb"), 0, out=colors)
    return pixels


def from_cmyk(inks: Pixels, profile: bytes | None) -> Pixels:
    """Convert 8-bit CMYK."""
    transform = _transform(profile, "CMYK")
    pixels = np.empty((*inks.shape[:2], 3), np.uint8)
    for rows in bands(inks.shape):
        band = Image.frombytes("CMYK", inks[rows].shape[1::-1], inks[rows].tobytes())
        pixels[rows] = np.asarray(transform.apply(band) if transform else band.convert("RGB"))
    return pixels


def with_alpha(colors: Pixels, alpha: Pixels, premultiplied: bool = False) -> Pixels:
    """Join grey or RGB and alpha into straight RGBA."""
    pixels = np.empty((*alpha.shape, 4), colors.dtype)
    pixels[..., :3], pixels[..., 3] = np.atleast_3d(colors), alpha
    if premultiplied:
        whole = pixels.dtype.kind != "f"
        opaque = np.iinfo(pixels.dtype).max if whole else 1
        for rows in bands(pixels.shape):
            cover = pixels[rows, :, 3:] / opaque
            straight = pixels[rows, :, :3] / np.where(cover > 0, cover, 1)
            pixels[rows, :, :3] = np.minimum(straight + 0.5, opaque) if whole else straight
    return pixels


@lru_cache(maxsize=8)
def _transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile changes nothing, or is broken or for another mode: viewers then ignore it too."""
    if not profile:
        return None
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    if mode == "CMYK":
        return transform
    # The many variants of the sRGB profile differ only by rounding.
    grid = (np.indices((16, 16, 16), np.uint8) * 17).reshape(3, 64, 64).transpose(1, 2, 0)
    probe = Image.fromarray(grid).convert(mode)
    change = np.asarray(transform.apply(probe), np.int16) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
