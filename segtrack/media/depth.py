"""From an array of any depth to the 8-bit picture that is shown and analysed."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.errors import InputError

type Pixels = NDArray[Any]
"""Shape (H, W), (H, W, 3) or (H, W, 4), at any depth."""
type Levels = tuple[float, float]
"""The values that are shown as black and as white."""

# Larger bands save Python overhead; smaller ones keep floating-point copies in the cache.
BAND_PIXELS = 1 << 16
# A 16-bit colour image that never exceeds this is a sensor's 10 or 12 bits, and would be black at its nominal range.
SENSOR_CEILING = 4095
# Colour data that reaches less than this share of a conventional white is stretched. Higher brightens dim photos.
DARKEST_PHOTO = 0.25


def to_rgb8(image: ArrayLike) -> NDArray[np.uint8]:
    """Return an image as C-contiguous uint8 RGB, or RGBA if it has alpha. One that already is so is not copied.

    A deep colour photo is mapped by its nominal range. Deep grey and other data are mapped by the range that
    they use, so nothing is clipped. NaN is shown as black, and infinities as black and white.
    """
    pixels = _checked(image)
    if pixels.dtype == np.uint8:
        return np.ascontiguousarray(pixels) if pixels.ndim == 3 else apply_levels(pixels, (0, 255))
    return apply_levels(pixels, find_levels([pixels]))


def _checked(image: ArrayLike) -> Pixels:
    try:
        pixels = np.asarray(image)
    except ValueError:
        raise InputError("An image must be an array whose rows all have the same length.") from None
    if pixels.dtype.kind not in "buif":
        found = pixels.dtype if isinstance(image, np.ndarray) else type(image).__name__
        raise InputError(f"An image must be an array of integers or floats, not {found}.")
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,), (4,)):
        raise InputError(f"An image must have shape (H, W), (H, W, 3) or (H, W, 4), not {pixels.shape}.")
    if pixels.size == 0:
        raise InputError(f"The image is empty: its shape is {pixels.shape}.")
    return pixels


def bands(shape: tuple[int, ...]) -> Iterator[slice]:
    """Runs of rows that are small enough to convert without a noticeable copy."""
    rows = max(1, BAND_PIXELS // shape[1])
    return (slice(top, top + rows) for top in range(0, shape[0], rows))


def find_levels(images: Iterable[Pixels]) -> Levels:
    """One range that clips none of the images."""
    low, high = np.inf, -np.inf
    for pixels in images:
        for rows in bands(pixels.shape):
            values = pixels[rows, :, :3] if pixels.ndim == 3 else pixels[rows]
            if values.dtype.kind == "f" and not (finite := np.isfinite(values)).all():
                values = values[finite]
            if values.size:
                low, high = min(low, float(values.min())), max(high, float(values.max()))
    if low > high:
        return 0, 1
    # Colours keep their hue and saturation only if zero stays black.
    if low >= 0 and (pixels.ndim == 3 or low == high):
        return 0, _white(pixels.dtype, high)
    return low, high if high > low else 0


def apply_levels(pixels: Pixels, levels: Levels) -> NDArray[np.uint8]:
    has_alpha = pixels.shape[2:] == (4,)
    shown = np.empty((*pixels.shape[:2], 4 if has_alpha else 3), np.uint8)
    opaque = find_levels([pixels[..., 3:]])[1] if has_alpha else 1
    for rows in bands(pixels.shape):
        band = pixels[rows]
        if band.ndim == 2:
            gray = _scaled(band, levels)
            for channel in range(3):  # Several times quicker than broadcasting.
                shown[rows, :, channel] = gray
        else:
            shown[rows] = _scaled(band, levels)
            if has_alpha:
                shown[rows, :, 3] = _scaled(band[..., 3], (0, opaque or 1))
    return shown


def _white(dtype: np.dtype[Any], high: float) -> float:
    """The value that is white by convention, unless the brightest one shows that the data follows none."""
    if dtype.kind == "u" and dtype.itemsize == 2:
        return 65535 if high > SENSOR_CEILING else high or 1
    # Floats and NumPy's default integers often hold a photo as 0 to 1, or as 0 to 255.
    return next((white for white in (1, 255) if white * DARKEST_PHOTO < high <= white), high or 1)


def _scaled(values: Pixels, levels: Levels) -> NDArray[np.uint8]:
    if values.dtype == np.uint8:
        return values
    # Halves, because the span of finite floats may itself overflow.
    low, high = levels[0] / 2, levels[1] / 2
    with np.errstate(all="ignore"):
        scaled = np.multiply(values, 0.5, dtype=np.float32 if values.itemsize <= 2 else np.float64)
        scaled -= low
        scaled /= high - low
        scaled *= 255
        scaled += 0.5
        # Unlike clip, fmax turns NaN into the bound.
        return np.fmin(np.fmax(scaled, 0, out=scaled), 255, out=scaled).astype(np.uint8)
