"""What speaks for and against each patch being part of the object.

The fitted network depends on the order and meaning of these features, so a change here needs a new fit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import splu
from scipy.special import expit, logit

from segtrack.regions.tree import MIDDLE_LEVEL
from segtrack.selecting.hints import Hints
from segtrack.selecting.patches import LEVELS, Patches
from segtrack_core.distances import nearest_centers
from segtrack_core.threads import map_items

type Column = NDArray[Any]
type Judge = Callable[[NDArray[np.float32]], NDArray[np.float32]]
"""Gives log-odds for rows of features."""

ROUNDS = 3  # Each round judges the patches again, knowing the last round's object.
CERTAIN = 8.0  # The log-odds of a patch that was clicked.
_OWN_REGION, _OTHER_REGION = 0.5, -1.2  # Log-odds. Wider apart, a first click stops at the region that it is in.
_OUT_OF_BOX = 0.5  # A patch with less than this share in the box is outside the object.


def judge_patches(patches: Patches, hints: Hints, judge: Judge) -> Column:
    """The log-odds that each patch belongs to the object."""
    inside, outside, boxed = patches.under(hints.inside), patches.under(hints.outside), _share_in_box(patches, hints)
    outside |= (boxed < _OUT_OF_BOX) & ~inside
    # A click on a flat fill means all of it, unless the other side has a claim there too.
    filled = [np.isin(patches.fills, patches.fills[side]) for side in (inside, outside)]
    inside, outside = (
        (inside & ~outside) | (filled[0] & ~filled[1]),
        (outside & ~inside) | (filled[1] & ~filled[0] & (hints.box is None)),
    )
    walks = _walks(patches, inside, outside, boxed * (hints.box is not None))
    fixed = _table(
        [
            *walks,
            *_distances(patches, inside, outside),
            *_in_tree(patches, inside, outside),
            *_placement(patches, hints, boxed),
            *_looks(patches),
        ]
    )
    odds = walks[0]
    for round in range(ROUNDS):
        odds = np.where(inside, CERTAIN, np.where(outside, -CERTAIN, odds))
        odds = judge(np.hstack([fixed, _table([*_context(patches, expit(odds)), np.full(patches.count, round > 0)])]))
    return np.where(inside, CERTAIN, np.where(outside, np.minimum(odds, -CERTAIN * boxed), odds))


def favor_whole_regions(patches: Patches, hints: Hints, odds: Column) -> Column:
    """Few hints leave much in doubt, which would give a ragged mask. So lean to whole regions, and to clicked ones."""
    groups = patches.groups[LEVELS.index(MIDDLE_LEVEL)]
    shared = logit(_group_mean(patches, groups, expit(odds)).clip(0.01, 0.99))
    leaning = np.where(np.isin(groups, groups[patches.under(hints.inside)]), _OWN_REGION, _OTHER_REGION)
    doubt = max(len(hints.inside) + len(hints.outside) + (1.5 if hints.box else 0), 1) ** -1.5
    leaned = odds + doubt * ((shared - odds) / 2 + leaning * (hints.box is None))
    return np.where(np.abs(odds) == CERTAIN, odds, leaned)


def word_odds(histograms: Column, inside: Column, outside: Column) -> Column:
    """For each word, the log of how much more common it is under one weighting of the patches than under another."""
    shares = [np.einsum("i,ij", weights / (weights.sum() + 1e-30), histograms) + 1e-3 for weights in (inside, outside)]
    return np.log(shares[0] / shares[1])


def _table(columns: list[Column]) -> NDArray[np.float32]:
    return np.ascontiguousarray(np.array(columns, np.float32).T)


def _share_in_box(patches: Patches, hints: Hints) -> Column:
    if hints.box is None:
        return np.ones(patches.count)
    held = np.bincount(patches.labels[hints.box.slices].ravel() + 1, minlength=patches.count + 1)[1:]
    return held / (patches.areas * patches.labels.size)


def _walks(patches: Patches, inside: Column, outside: Column, boxed: Column) -> list[Column]:
    """How likely a random walk is to end inside, outside, or at the frame (after Grady, 2006)."""
    # Walks also end by themselves, and in a box that counts as inside.
    astray = 0.03 * patches.frame.sum(1) + 0.2 * patches.areas
    exits = np.stack([1e4 * inside + boxed * patches.areas, 1e4 * outside, astray], 1)

    def walk(links: sparse.csr_array) -> list[Column]:
        system = (sparse.diags_array(links.sum(1) + exits.sum(1)) - links).T
        factors = splu(system.tocsc(), "MMD_AT_PLUS_A", 0, relax=1, panel_size=1, options={"SymmetricMode": True})
        chances = np.log(np.maximum(factors.solve(exits), 0) + 1e-4).T
        return [chances[0] - np.logaddexp(chances[1], chances[2]), *chances]

    return [column for columns in map_items(walk, patches.walks) for column in columns]


def _distances(patches: Patches, inside: Column, outside: Column) -> list[Column]:
    """The shortest ways to each side's patches, over the tree's borders and over colour, and the gap in colour."""
    columns = []
    for links in patches.roads:
        ways = [
            np.log(np.minimum(dijkstra(links, indices=np.flatnonzero(side), min_only=True), 20) + 0.03)
            if side.any()
            else np.full(patches.count, 3.0)
            for side in (inside, outside)
        ]
        columns += [*ways, np.tanh(ways[1] - ways[0])]
    for side in inside, outside:
        columns.append(np.log(_gap(patches.colors, patches.colors[side], 100) + 2))
    return columns


def _gap(points: Column, others: Column, farthest: float) -> Column:
    return np.sqrt(nearest_centers(points, others)[1]) if len(others) else np.full(len(points), farthest)


def _in_tree(patches: Patches, inside: Column, outside: Column) -> list[Column]:
    """Which clicks each of a patch's groups holds, and how large it is."""
    columns = []
    for groups in patches.groups:
        columns += [(np.bincount(groups, side) > 0)[groups] for side in (inside, outside)]
    for groups in patches.groups[::2]:
        areas = np.bincount(groups, patches.areas)[groups]
        columns += [np.log(areas), np.sqrt(np.bincount(groups, patches.frame.sum(1))[groups] / np.sqrt(areas))]
    return columns


def _placement(patches: Patches, hints: Hints, boxed: Column) -> list[Column]:
    """Where a patch lies among the clicks, and in the box."""
    inside, outside = patches.position_of(hints.inside), patches.position_of(hints.outside)
    gaps = [np.log(_gap(patches.positions, side, 2) + 0.01) for side in (inside, outside)]
    few = inside[:: 1 + len(inside) // 10]
    between = np.linspace(few[:, None], few[None], 7).reshape(-1, 2)
    gaps.append(np.log(_gap(patches.positions, between, 2) + 0.01))
    spread = np.sqrt(inside.var(0).sum()) if len(inside) else 0
    margin = _gap(inside, outside, 2).min(initial=2) if len(inside) else 2
    overall = np.log(spread + 0.02), np.log(margin + 0.01), *np.log1p(np.minimum([len(inside), len(outside)], 12))
    offsets = np.zeros((patches.count, 2))
    if hints.box:
        center, size = patches.position_of(np.array(hints.box.center)), np.array(hints.box[2:]) / patches.unit
        offsets = np.minimum(np.abs(patches.positions - center) / size, 1)
    in_groups = [_group_mean(patches, groups, boxed) for groups in patches.groups[:6]]
    constants = [np.full(patches.count, value) for value in (*overall, hints.box is not None)]
    return [*gaps, np.tanh(gaps[1] - gaps[0]), *constants, boxed, offsets.max(1), offsets.min(1), *in_groups]


def _looks(patches: Patches) -> list[Column]:
    rim = patches.areas * (np.abs(patches.positions) > 0.85 * np.abs(patches.positions).max(0)).any(1)
    unlike_rim = np.einsum("ij,j", patches.palettes, word_odds(patches.palettes, patches.areas, rim))
    return [*patches.appearance.T, np.log(patches.areas), patches.colors[:, 0], unlike_rim]


def _group_mean(patches: Patches, groups: Column, values: Column) -> Column:
    return np.bincount(groups, values * patches.areas)[groups] / np.bincount(groups, patches.areas)[groups]


def _context(patches: Patches, beliefs: Column) -> list[Column]:
    """How a patch fits the object as now believed: in the tree, among its neighbours, in place and in colour."""
    columns = [beliefs, *(_group_mean(patches, groups, beliefs) for groups in patches.groups)]
    for blend in patches.blends:
        columns += [blend @ beliefs, blend @ (blend @ (blend @ beliefs))]
    mass = beliefs**2 * patches.areas + 1e-20
    offsets = patches.positions - np.average(patches.positions, 0, mass)
    covariance = np.einsum("i,ij,ik", mass / mass.sum(), offsets, offsets) + 1e-4 * np.eye(2)
    remoteness = np.sqrt(np.einsum("ij,jk,ik->i", offsets, np.linalg.inv(covariance), offsets))
    rest = (1 - beliefs) ** 2 * patches.areas
    for histograms, weights in (
        (patches.palettes, rest),
        (patches.palettes, rest / (1 + remoteness**4 / 40)),
        (patches.textures, rest),
    ):
        odds = word_odds(histograms, mass, weights)
        columns += [np.einsum("ij,j", histograms, odds), np.einsum("ij,j", histograms, np.tanh(odds))]
    columns += [_group_mean(patches, patches.groups[level], columns[-4]) for level in (1, 3)]
    below = offsets[:, 1] / np.sqrt(covariance[1, 1])
    return [*columns, np.log(remoteness + 0.5), np.tanh(below / 2), np.full(patches.count, np.log(mass.sum() + 1e-4))]
