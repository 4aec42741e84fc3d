"""Outlines as polygons that give back exactly the pixels that they were traced from.

Readers differ on what a vertex means. Some fill the pixels whose centres are inside, and need pixel `corners`. Others
also fill the pixels on the line, and need the indices of the border's pixels.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.exporters.rasters import footprint
from segtrack.states import State

type Ring = NDArray[np.int32]
"""(n, 2): x and y, with at least three rows."""


def rings(state: State) -> list[Ring]:
    """Every outer and inner border, along pixel corners, to be filled by the even-odd rule."""
    return [_placed(ring, state, corners=True) for part in _trace(state, corners=True) for ring in part]


def polygons(state: State, *, corners: bool) -> list[Ring]:
    """One polygon for each separate part, with a bridge to each of its holes."""
    return [_placed(_bridge_holes(*part), state, corners) for part in _trace(state, corners)]


def single_polygon(state: State, *, corners: bool) -> Ring:
    """All parts in one polygon. Readers that fill the line itself gain the pixels of the bridges between parts."""
    joined, *others = polygons(state, corners=corners)
    for part in others:
        there = _nearest(part, joined[_nearest(joined, part[0])])
        joined = _spliced(joined, _nearest(joined, part[there]), part, there)
    return joined


def _trace(state: State, corners: bool) -> list[list[Ring]]:
    """For each part, every pixel of its outer border, and then of each hole's."""
    pixels = footprint(state)[1].view(np.uint8)
    if corners:  # At twice the size, each corner of a pixel has a pixel of its own.
        pixels = np.asarray(cv2.resize(pixels, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST), np.uint8)
    borders, family = cv2.findContours(pixels, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    parents = family[0, :, 3].tolist()
    parts = {index: [borders[index][:, 0]] for index, parent in enumerate(parents) if parent < 0}
    for border, parent in zip(borders, parents, strict=True):
        if parent >= 0:
            parts[parent].append(border[:, 0])
    return [[np.asarray(ring, np.int32) for ring in part] for part in parts.values()]


def _bridge_holes(outer: Ring, *holes: Ring) -> Ring:
    """Taken from the top down, each hole has a border straight above it, with only the object in between."""
    for hole in sorted(holes, key=lambda hole: hole[:, 1].min()):
        top = int(hole[:, 1].argmin())
        above = np.flatnonzero((outer[:, 0] == hole[top, 0]) & (outer[:, 1] <= hole[top, 1]))
        outer = _spliced(outer, int(above[outer[above, 1].argmax()]), hole, top)
    return outer


def _spliced(ring: Ring, here: int, other: Ring, there: int) -> Ring:
    return np.concatenate([ring[: here + 1], other[there:], other[: there + 1], ring[here:]])


def _nearest(ring: Ring, point: NDArray[np.int32]) -> int:
    return int(np.hypot(*(ring - point).T).argmin())


def _placed(ring: Ring, state: State, corners: bool) -> Ring:
    """In the frame's coordinates, with only the vertices at which the outline turns."""
    assert state.box
    rows, columns = state.box.slices
    if corners:
        ring = (ring + 1) >> 1
    # As complex numbers, points compare in one step.
    points = ring.astype(np.float64).view(np.complex128)[:, 0]
    steps = np.concatenate([points[1:], points[:1]]) - points
    moving = np.flatnonzero(steps)
    headings = steps[moving] / np.abs(steps[moving])
    turns = moving[headings != np.concatenate([headings[-1:], headings[:-1]])].tolist() or [0]
    return ring[turns + turns[-1:] * (3 - len(turns))] + np.array([columns.start, rows.start], np.int32)


def is_hole(ring: Ring) -> bool:
    return cv2.contourArea(ring, oriented=True) > 0


def nearly_straight_sides(ring: Ring, slack: float) -> list[NDArray[np.int32]]:
    """Cut a ring at its corners, by Douglas and Peucker's method. It starts farthest out, which is surely at one."""
    ring = np.roll(ring, -int(np.hypot(*(ring - ring.mean(axis=0)).T).argmax()), axis=0)
    points = np.vstack([ring, ring[0]]) @ np.array([1, 1j])
    sides, waiting = [], [(0, len(ring))]
    while waiting:
        start, end = waiting.pop()
        offsets, chord = points[start:end] - points[start], points[end] - points[start]
        strays = np.abs((offsets / chord).imag * abs(chord) if chord else offsets)
        if strays.max() > slack:
            waiting += [(start + int(strays.argmax()), end), (start, start + int(strays.argmax()))]
        else:
            sides.append(ring[start:end])
    return sides
