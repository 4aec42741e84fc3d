"""Boxes by their centres."""

from segtrack.boxes import Box

# In pixels. A box this wide always has the centre of a pixel in it.
SMALLEST_SIDE = 1.25


def centered(center: tuple[float, float], width: float, height: float) -> Box:
    return Box(center[0] - width / 2, center[1] - height / 2, width, height)


def scaled(box: Box, across: float, down: float) -> Box:
    return centered(box.center, box.w * across, box.h * down)


def blended(box: Box, other: Box, share: float) -> Box:
    """From the first box at a share of 0 to the second at 1."""
    return Box(*((1 - share) * ours + share * theirs for ours, theirs in zip(box, other, strict=True)))


def apart(box: Box, other: Box) -> float:
    """The distance between two centres, in widths or heights of the second box: from 1, equal boxes do not overlap."""
    (x, y), (other_x, other_y) = box.center, other.center
    return max(abs(x - other_x) / other.w, abs(y - other_y) / other.h)


def within_limits(box: Box, shape: tuple[int, ...]) -> Box:
    """No thinner than a pixel, and no more than twice the size of the frame."""
    width, height = min(max(box.w, SMALLEST_SIDE), 2 * shape[1]), min(max(box.h, SMALLEST_SIDE), 2 * shape[0])
    return centered(box.center, width, height)
