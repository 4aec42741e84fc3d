"""A picture as a graph of small patches, with all that can be known of them before the first click."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from segtrack.regions.analysis import Survey
from segtrack.regions.cues import find_words
from segtrack.regions.tree import RegionTree, border_costs
from segtrack_core import region_graph as columns
from segtrack_core.agglomeration import meeting_levels
from segtrack_core.binning import group_means
from segtrack_core.enlarging import majority_labels
from segtrack_core.filtering import ABSENT
from segtrack_core.lanes import LANES
from segtrack_core.nearest_neighbors import nearest_neighbors
from segtrack_core.regions import label_regions

LEVELS = -3.2, -2.3, -1.6, -1.0, -0.4, 0.3, 1.1  # The cuts of the tree that a patch's groups come from.
WORDS = 48
_CELLS = 256  # A region larger than one cell of this grid is divided along it, so that clicks can part it.
_LIKE_PATCHES = 12
_TELLING_CUES = [0, 1, 4, 5, 10]  # Fine and coarse edges in lightness and in colour, and the energy of the texture.
_FLAT = 1.0  # In Lab: less than anyone sees.


class Patches:
    """Positions and lengths are in units of the square root of the picture's area."""

    def __init__(self, survey: Survey) -> None:
        self.image, _, cues, tree = survey
        self.unit = np.sqrt(tree.leaves.size)
        self.labels, self.count = _divide(tree)
        self.lab = np.ascontiguousarray(np.moveaxis(cues.lab, 0, 2))
        graph = columns.build_graph(self.labels, self.count, cues)
        self._ends, sizes = graph.ends, graph.regions[:, [columns.AREA]]
        means = graph.regions / sizes
        self.areas = sizes[:, 0] / self.labels.size
        self.colors = means[:, columns.SUM_L : columns.SUM_B + 1]
        self.positions = means[:, columns.SUM_X : columns.SUM_Y + 1]
        self.appearance, self.textures = means[:, _TELLING_CUES], means[:, -LANES:]
        self.frame = graph.regions[:, columns.TOP : columns.SIDES + 1] / self.unit
        """How much of the picture's top, bottom and sides each patch touches."""

        self.words = find_words([cues.lab[0] * 0.7, cues.lab[1], cues.lab[2]], WORDS)
        counts = np.bincount(((self.labels + 1) * WORDS + self.words).ravel(), minlength=(self.count + 1) * WORDS)
        self.palettes = (counts.reshape(-1, WORDS)[1:] / sizes).astype(np.float32)

        leaves = majority_labels(self.labels, self.count, tree.leaves)
        tones = group_means(self.colors, self.areas, leaves, tree.count)[0][leaves]
        uneven = np.bincount(leaves, np.linalg.norm(self.colors - tones, axis=1) > _FLAT) > 0
        self.fills = np.where(uneven[leaves], tree.count + np.arange(self.count), leaves)
        """The same for the patches of one region of flat colour, and different for all others."""
        cuts = np.searchsorted(tree.merges.levels, LEVELS)
        self.groups = [tree.merges.groups(tree.count, merges)[leaves] for merges in cuts]
        pairs = leaves[graph.ends]
        levels = np.where(pairs[:, 0] == pairs[:, 1], -9, meeting_levels(*tree.merges, tree.count, pairs))
        self._link(graph, levels.clip(-5, 2.5))

    def _link(self, graph: columns.RegionGraph, levels: NDArray[np.floating]) -> None:
        """Weigh the borders, which lie at these `levels` of the tree, in the several ways that evidence spreads."""
        borders, costs = graph.borders.T, border_costs(graph, self.labels.size).clip(-5, 1)
        lengths = borders[columns.LENGTH] / self.unit
        contrasts, gaps = (
            np.linalg.norm(np.subtract(*values[graph.ends.T]), axis=1) for values in (self.colors, self.positions)
        )
        steps = (borders[columns.STEP_L] ** 2 + 4 * borders[columns.STEP_AB] ** 2) / borders[columns.LENGTH] ** 2
        # The tree knows more than a border's own cost does, but only the latter can undo a wrong merge.
        eases = np.exp(-2.2 * (levels + 1)), np.exp(-2 * (costs + 1.5)) * 30 / (contrasts + steps + 1) ** 1.5
        self.walks = [self._matrix(lengths * (ease + 1e-4)) for ease in eases]
        """How easily a random walk crosses each border."""
        tolls = np.exp(levels) + 2 * gaps, np.maximum(contrasts - 3, 0) / 50 + gaps
        self.roads = [self._matrix(toll + 1e-4) for toll in tolls]
        """What it costs to cross each border."""
        ties = 1, np.exp(-1.5 * levels), np.exp(-2.5 * costs), 1 / (contrasts + 2) ** 2
        neighbors = [*(self._matrix(lengths * tie) for tie in ties), self._like(250), self._like(50)]
        self.blends = [sparse.diags_array(1 / np.maximum(matrix.sum(1), 1e-30)) @ matrix for matrix in neighbors]
        """Matrices that average a value over each patch's neighbours, in several senses of the word."""

    def _matrix(self, weights: NDArray[np.floating]) -> sparse.csr_array:
        """The symmetric matrix of a weight for each border."""
        both = np.vstack([self._ends, self._ends[:, ::-1]])
        return sparse.csr_array((np.tile(weights, 2), both.T), (self.count, self.count), np.float64)

    def position_of(self, pixels: NDArray[np.number]) -> NDArray[np.float64]:
        return (pixels - np.array(self.labels.shape[::-1]) / 2) / self.unit

    def under(self, pixels: NDArray[np.int64]) -> NDArray[np.bool_]:
        found = np.zeros(self.count + 1, np.bool_)
        found[self.labels[pixels[:, 1], pixels[:, 0]]] = True
        return found[:-1]

    def paint(self, values: NDArray[Any], hidden: float) -> NDArray[Any]:
        """Give each pixel its patch's value, and `hidden` to those that are transparent."""
        return np.append(values, np.array(hidden, values.dtype))[self.labels]

    def _like(self, reach: float) -> sparse.csr_array:
        """The patches nearest in colour and place, where the unit of length counts as `reach` in Lab."""
        count = min(_LIKE_PATCHES + 1, self.count)
        near = nearest_neighbors(np.hstack([self.colors * (0.7, 1.4, 1.4), self.positions * reach]), count)[0][:, 1:]
        rows = np.arange(self.count + 1) * (count - 1)
        return sparse.csr_array((np.sqrt(self.areas)[near].ravel(), near.ravel(), rows), (self.count, self.count))


def _divide(tree: RegionTree) -> tuple[NDArray[np.int32], int]:
    leaves, (height, width) = tree.leaves, tree.leaves.shape
    side = max(round((leaves.size / _CELLS) ** 0.5), 2)
    large = np.bincount(leaves.ravel() + 1) > side * side
    cells = np.add.outer(np.arange(height) // side % 2 * 2, np.arange(width) // side % 2)
    flat = np.zeros((height, width, 3), np.int16)
    flat[leaves < 0] = ABSENT
    return label_regions(flat, 1, (leaves * 4 + cells * large[leaves + 1]).astype(np.int32))
