"""A tournament tree in one array: change any item's key, or find the first item with the highest, in O(log n)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexboot.compiled import kernel

FAN = 8  # a node's children fill a cache line
ABSENT = np.iinfo(np.int64).min


def forest(trees: int, items: int) -> NDArray[np.int64]:
    """Empty trees. Node 1 is the root, node n's children start at FAN · n, and cell 0 holds the first leaf."""
    leaves = FAN
    while leaves < items:
        leaves *= FAN
    # Lazily zeroed, so the unused stretches between levels cost no memory.
    cells = np.zeros((trees, leaves + items + FAN), np.int64)
    start, count = leaves, items
    while start:
        cells[:, start : start + min(start, count + FAN)] = ABSENT
        start, count = start // FAN, count // FAN + 1
    cells[:, 0] = leaves
    return cells


@njit(inline="always")
def key_of(trees: NDArray, tree: int, item: int) -> int:
    return trees[tree, trees[tree, 0] + item]


@njit(inline="always")
def highest(trees: NDArray, tree: int) -> int:
    return trees[tree, 1]


@kernel
def put(trees: NDArray, tree: int, item: int, key: int) -> None:
    node = trees[tree, 0] + item
    while trees[tree, node] != key:
        old, trees[tree, node] = trees[tree, node], key
        node //= FAN
        if node == 0 or (key < trees[tree, node] and old < trees[tree, node]):
            return
        if key < old:
            for child in range(node * FAN, node * FAN + FAN):
                key = max(key, trees[tree, child])


@kernel
def winner(trees: NDArray, tree: int) -> int:
    node = 1
    while node < trees[tree, 0]:
        node *= FAN
        while trees[tree, node] != trees[tree, 1]:
            node += 1
    return node - trees[tree, 0]
