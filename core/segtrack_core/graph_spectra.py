"""The smoothest eigenvectors of a sparse graph, by Chebyshev-filtered subspace iteration (Zhou and Saad, 2007)."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from segtrack_core.compiler import kernel, unsigned
from segtrack_core.lanes import LANES, load, padded, splat, store
from segtrack_core.threads import Progress, map_items

_SPARE = 12  # At least this many more vectors than wanted. More converge in fewer rounds, each of them dearer.
_GAIN = 1e4  # Of the smoothest vector over rough ones, in a round. More would drown the others in single precision.
_TOLERANCE = 0.1  # The residual at which to stop, as a share of the highest eigenvalue held.
# Lower eigenvalues need too long a filter. They come from thin graphs, whose sparse factors are small.
_THIN = 1e-4
_MOST_ROUNDS = 20


def smoothest_vectors(
    affinity: sparse.csr_array,
    components: NDArray[np.integer],
    count: int,
    random: np.random.Generator,
    progress: Progress | None = None,
) -> NDArray[np.float64]:
    """(n, count): the eigenvectors of the normalised Laplacian that have the least eigenvalues.

    `components` numbers the connected parts of the graph, of which there are at most `count`.
    """
    size, width, roots = len(components), padded(count + _SPARE), np.sqrt(affinity.sum(axis=1))
    scaling = sparse.diags_array(1 / roots)
    laplacian = sparse.csr_array(sparse.eye_array(size) - scaling @ affinity @ scaling)
    if 2 * width > size:
        return np.linalg.eigh(laplacian.toarray())[1][:, :count]
    vectors = random.random((size, width)) - 0.5
    vectors[:, : components.max() + 1] = 0
    vectors[np.arange(size), components] = roots / np.sqrt(np.bincount(components, roots**2))[components]
    cutoff, factors = min(max(3 * width / size, _THIN), 1), None  # About right for points that fill a sheet.
    for done in range(1, _MOST_ROUNDS + 1):
        if factors is None and cutoff >= _THIN:
            vectors = _smooth(laplacian, vectors, cutoff)
        else:
            factors = factors or sparse.linalg.splu(sparse.csc_array(laplacian + 1e-10 * sparse.eye_array(size)))
            vectors = np.linalg.qr(factors.solve(vectors))[0]
        images = laplacian @ vectors
        whitening = np.linalg.inv(np.linalg.cholesky(vectors.T @ vectors))
        values, rotation = np.linalg.eigh(whitening @ (vectors.T @ images) @ whitening.T)
        rotation = whitening.T @ rotation
        vectors, last = vectors @ rotation, slice(max(count - LANES, 0), count)  # The last converge most slowly.
        residuals = np.linalg.norm(images @ rotation[:, last] - vectors[:, last] * values[last], axis=0)
        if residuals.max() <= _TOLERANCE * min(values[-1], 4 * values[count]) + 1e-9:
            break
        cutoff = min(values[-1], 1.5)
        if progress:
            progress(1 - 0.6**done)
    return vectors[:, :count]


def _smooth(laplacian: sparse.csr_array, vectors: NDArray[np.float64], cutoff: float) -> NDArray[np.float64]:
    """Amplify what lies below the eigenvalue `cutoff`, by a polynomial that stays within -1..1 from there up to 2."""
    middle, radius = 1 + cutoff / 2, 1 - cutoff / 2
    step = sparse.csr_array((middle * sparse.eye_array(len(vectors)) - laplacian) * (2 / radius), dtype=np.float32)
    degree = max(int(math.acosh(_GAIN) / math.acosh(middle / radius)), 1)
    blocks = np.ascontiguousarray(vectors.reshape(len(vectors), -1, LANES).swapaxes(0, 1), np.float32)
    apply = partial(_chebyshev, step.indptr.astype(np.uint32), step.indices.astype(np.uint32), step.data, degree)
    return np.concatenate(map_items(apply, blocks), axis=1, dtype=np.float64)


@kernel
def _chebyshev(
    starts: NDArray[np.uint32],
    columns: NDArray[np.uint32],
    entries: NDArray[np.float32],
    degree: int,
    block: NDArray[np.float32],
) -> NDArray[np.float32]:
    """A Chebyshev polynomial of half a sparse matrix, times (n, LANES) vectors, which it overwrites."""
    current, previous = block, np.zeros(block.shape, np.float32)
    for step in range(degree):
        for row in range(len(block)):
            product = splat(np.float32(0))
            for entry in range(starts[row], starts[row + 1]):
                product += load(current, columns[unsigned(entry)] * LANES) * entries[unsigned(entry)]
            store(previous, row * LANES, product * (1 if step else 0.5) - load(previous, row * LANES))
        current, previous = previous, current
    return current
