"""Disjoint sets in one array of parents. A set's root is its lowest member, so results do not depend on order."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned


@inlined
def find(parents: NDArray[np.int32], member: int) -> int:
    current = unsigned(member)
    while parents[current] != current:
        parents[current] = parents[unsigned(parents[current])]
        current = unsigned(parents[current])
    return current + 0  # Widens to the signed type that other indices have.


@inlined
def unite(parents: NDArray[np.int32], first: int, second: int) -> int:
    """Join two members' sets, and return the root."""
    first, second = find(parents, first), find(parents, second)
    parents[unsigned(max(first, second))] = min(first, second)
    return min(first, second)


@kernel
def number_sets(parents: NDArray[np.int32]) -> int:
    """Replace each parent by its set's number, in the order of the roots. Negative entries stay. Returns the count."""
    count = 0
    for member in range(len(parents)):
        parent = parents[member]
        if parent == member:
            parents[member] = count
            count += 1
        elif parent >= 0:
            parents[member] = parents[parent]
    return count


def linked_sets(count: int, links: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Join (m, 2) pairs of members in turn. Returns each member's set, and which links joined two sets."""
    parents, useful = np.arange(count, dtype=np.int32), np.empty(len(links), np.bool_)
    _link(np.ascontiguousarray(links, np.int32), parents, useful)
    number_sets(parents)
    return parents, useful


@kernel
def _link(links: NDArray[np.int32], parents: NDArray[np.int32], useful: NDArray[np.bool_]) -> None:
    for link in range(len(links)):
        first, second = find(parents, links[link, 0] + 0), find(parents, links[link, 1] + 0)
        useful[link] = first != second
        unite(parents, first, second)
