"""Fitting the small networks that `segtrack_core.network` evaluates, with NumPy alone."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from segtrack_core.network import Network

BATCH = 512


def fit_network(
    inputs: NDArray[np.floating],
    targets: NDArray[np.floating],
    widths: tuple[int, int] = (64, 32),
    epochs: int = 4,
    decay: float = 0.05,
    noise: float = 0.0,
    seed: int = 0,
) -> Network:
    """Minimise cross-entropy against targets from 0 to 1, by AdamW. The network gives log-odds.

    `noise` is added to the standardised inputs, so that the network cannot learn pictures by heart.
    """
    random = np.random.default_rng(seed)
    sample = inputs[:: 1 + len(inputs) // 100_000].astype(np.float32)
    mean, scale = sample.mean(0), np.where(sample.std(0) > 1e-6, 1 / (sample.std(0) + 1e-9), 0).astype(np.float32)
    sizes = [inputs.shape[1], *widths, 1]
    layers = [random.normal(0, rows**-0.5, (rows + 1, columns)).astype(np.float32) for rows, columns in pairwise(sizes)]
    momenta, energies = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    jitter = noise * random.standard_normal((16 * BATCH, inputs.shape[1]), np.float32)
    steps = epochs * len(inputs) // BATCH
    for step in range(1, steps + 1):
        rows, start = random.integers(len(inputs), size=BATCH), random.integers(len(jitter) - BATCH)
        values = [(inputs[rows].astype(np.float32) - mean) * scale + jitter[start : start + BATCH]]
        for layer in layers:
            sums = values[-1] @ layer[:-1] + layer[-1]
            values.append(np.maximum(sums, 0))
        errors = (expit(sums) - targets[rows, None].astype(np.float32)) / BATCH
        rate = 4e-3 * min(step / 100, 1 - step / steps)
        for depth in reversed(range(len(layers))):
            layer, momentum, energy = layers[depth], momenta[depth], energies[depth]
            gradient = np.vstack([values[depth].T @ errors, errors.sum(0)])
            if depth:
                errors = errors @ layer[:-1].T * (values[depth] > 0)
            momentum += 0.1 * (gradient - momentum)
            energy += 0.01 * (gradient * gradient + 1e-20 - energy)
            layer[:-1] *= 1 - rate * decay
            layer -= rate * momentum / (np.sqrt(energy) + 1e-8)
    first = layers[0][:-1] * scale[:, None]
    return Network(np.vstack([first, layers[0][-1] - mean @ first]), layers[1], layers[2].ravel())


def save_network(network: Network, path: Path) -> None:
    np.savez_compressed(path, **network._asdict())
