"""Fit the merge cost of the region tree: python scripts/fit_merging.py BSDS_TRAIN_FOLDER

For a border, the network learns how much knowing a pixel's side tells about the segment that people put it in, from
0 (nothing) to 1 (everything). Merging below one half lowers the variation of information. Examples are the borders
met while merging, first by a simple cost and then by the network so far.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from fitting.bsds import Example, read_examples, vary
from fitting.networks import fit_network, save_network
from segtrack.regions.cues import measure_cues
from segtrack.regions.tree import WEIGHTS
from segtrack_core.agglomeration import agglomerate
from segtrack_core.color_spaces import LAB
from segtrack_core.filtering import find_modes
from segtrack_core.merge_features import DISTANCES, SIZES
from segtrack_core.network import Network, evaluate
from segtrack_core.profiles import UNIFORM
from segtrack_core.region_graph import build_graph
from segtrack_core.regions import label_regions

VARIATIONS = 3  # Of each picture, in each pass.
PASSES = 3
SAMPLING = 4.0  # A border's chance of becoming an example, per square root of the information at stake.

type Cost = Callable[[NDArray[np.float32]], NDArray[np.float32]]


def information(counts: NDArray[np.floating]) -> NDArray[np.floating]:
    """The entropy of each last axis of counts, times their sum."""
    return xlogy(counts.sum(-1), counts.sum(-1)) - xlogy(counts, counts).sum(-1)


def borders_met(
    example: Example, cost: Cost, random: np.random.Generator
) -> tuple[NDArray[np.float16], NDArray[np.float64]]:
    """The features and targets of a sample of borders, in which those between large regions may repeat."""
    image, truths = example
    modes = find_modes(image, LAB, 7, float(random.choice([4, 5, 5, 5, 7])), UNIFORM)
    labels, count = label_regions(modes, 20)
    segments = int(truths.max()) + 1
    votes = [np.bincount((labels * segments + truth).ravel(), minlength=count * segments) for truth in truths]
    shares = np.reshape(votes, (len(truths), count, segments)).swapaxes(0, 1) / labels.size
    alive, inputs, targets = np.ones(count, bool), [], []

    def price(features: NDArray[np.float32], ends: NDArray[np.int32], roots: NDArray[np.int32]) -> NDArray[np.float32]:
        merged = np.flatnonzero(alive & (roots != np.arange(count)))
        np.add.at(shares, roots[merged], shares[merged])
        alive[merged] = False
        stakes = information(shares[:, 0].sum(1)[ends])
        rows = np.repeat(
            np.arange(len(ends)), random.poisson(SAMPLING * np.sqrt(stakes) * np.minimum(stakes / 0.01, 1) ** 0.3)
        )
        first, second = shares[ends[rows, 0]], shares[ends[rows, 1]]
        inputs.append(features[rows].astype(np.float16))
        targets.append((information(first + second) - information(first) - information(second)).mean(1) / stakes[rows])
        return cost(features)

    agglomerate(build_graph(labels, count, measure_cues(image)), labels.size, price)
    return np.concatenate(inputs), np.concatenate(targets)


def simple_cost(features: NDArray[np.float32]) -> NDArray[np.float32]:
    return features[:, DISTANCES : DISTANCES + 7].mean(1) + 0.1 * features[:, SIZES] + 0.1 * features[:, 2]


def fit(examples: list[Example]) -> Network:
    random = np.random.default_rng(0)
    met: list[tuple[NDArray[np.float16], NDArray[np.float64]]] = []
    cost: Cost = simple_cost
    for number in range(PASSES):
        pictures = examples if number == 0 else examples * VARIATIONS
        # The simple cost's examples only get the first network going.
        met = met * (number > 1) + [borders_met(vary(example, random), cost, random) for example in pictures]
        inputs, targets = map(np.concatenate, zip(*met, strict=True))
        network = fit_network(inputs, targets, epochs=2, noise=0.3)
        print(f"Pass {number + 1}: {len(inputs):,} examples", flush=True)

        def cost(features: NDArray[np.float32], network: Network = network) -> NDArray[np.float32]:
            return evaluate(network, features)

    return network


if __name__ == "__main__":
    save_network(fit(list(read_examples(Path(sys.argv[1])))), WEIGHTS)
