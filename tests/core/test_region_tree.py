import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist
from skimage import data

import segtrack
from segtrack.regions.cues import measure_cues
from segtrack_core.agglomeration import meeting_levels, spanning_merges
from segtrack_core.local_votes import local_votes
from segtrack_core.network import Network, evaluate
from segtrack_core.region_graph import AREA, LENGTH, RegionGraph, build_graph, contract, pair_table
from segtrack_core.region_statistics import touching_pairs

PHOTO = np.ascontiguousarray(data.coffee()[::4, ::4])


@pytest.mark.parametrize("rows", [0, 1, 2049])
def test_the_network_matches_matrix_products(rows):
    random = np.random.default_rng(0)
    network = Network(*(random.normal(size=shape).astype(np.float32) for shape in [(8, 64), (65, 32), 33]))
    inputs = values = random.normal(size=(rows, 7)).astype(np.float32)
    for layer in network[:2]:
        values = np.maximum(values @ layer[:-1] + layer[-1], 0)
    np.testing.assert_allclose(evaluate(network, inputs), values @ network.output[:-1] + network.output[-1], atol=1e-3)


def test_the_graph_counts_pixels_and_their_sides():
    labels = segtrack.segment(PHOTO).cut(detail=1)
    graph = build_graph(labels, labels.max() + 1, measure_cues(PHOTO))
    pairs = np.sort(np.hstack([[side[:-1].ravel(), side[1:].ravel()] for side in (labels, labels.T)]).T)
    expected, lengths = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0, return_counts=True)
    order = np.lexsort(graph.ends.T[::-1])
    np.testing.assert_array_equal(graph.ends[order], expected)
    np.testing.assert_array_equal(graph.borders[order, LENGTH], lengths)
    np.testing.assert_array_equal(graph.regions[:, AREA], np.bincount(labels.ravel()))
    np.testing.assert_array_equal(np.unique(touching_pairs(labels, labels.max() + 1), axis=0), expected)


def test_contracting_equals_building_from_the_merged_labels():
    result, cues = segtrack.segment(PHOTO), measure_cues(PHOTO)
    fine, coarse = result.cut(detail=1), result.cut(n_regions=9)
    roots = np.empty(fine.max() + 1, np.int32)
    roots[fine] = fine.ravel()[np.unique(coarse, return_index=True)[1]][coarse]
    graph, expected = build_graph(fine, len(roots), cues), build_graph(coarse, 9, cues)
    count = len(graph.ends)
    kept = contract(graph, roots, pair_table(count), np.empty(count, bool), np.empty(count, np.float32))
    merged = RegionGraph(graph.regions[np.unique(roots)], graph.borders[:kept], graph.ends[:kept])
    np.testing.assert_allclose(merged.regions, expected.regions, rtol=1e-3, atol=0.1)
    borders = [part.borders[np.lexsort(part.ends.T)] for part in (merged, expected)]
    np.testing.assert_allclose(*borders, rtol=1e-3, atol=0.1)


def test_meeting_levels_are_the_cophenetic_distances_of_single_linkage():
    distances = pdist(np.random.default_rng(0).random((60, 2)))
    pairs = np.transpose(np.triu_indices(60, 1)).astype(np.int32, order="C")
    levels = meeting_levels(*spanning_merges(60, pairs, distances), 60, pairs)
    np.testing.assert_allclose(levels, cophenet(linkage(distances)), rtol=1e-6)


def test_local_votes_match_a_plain_window():
    random = np.random.default_rng(0)
    lab, beliefs, places = (
        random.normal(0, 4, (30, 21, 3)),
        random.random((30, 21)),
        np.array([[0, 0], [9, 15], [20, 29]]),
    )
    for (x, y), votes in zip(places, local_votes(lab, beliefs, places, lab[*places.T[::-1]]), strict=True):
        window = np.s_[max(y - 7, 0) : y + 8, max(x - 8, 0) : x + 8]
        weights = [np.maximum(1 - ((lab[window] - lab[y, x]) ** 2).sum(2) / radius**2, 0) ** 2 for radius in (6, 16)]
        expected = [(weight * side).sum() for weight in weights for side in (beliefs[window], 1 - beliefs[window])]
        np.testing.assert_allclose(votes, expected, rtol=1e-4)
