"""Sparse times dense, by way of BLAS.

Nodes that are near each other share most of their neighbours. The rows of such a cluster touch few columns,
so they fit in a small dense matrix, which multiplies faster than CSR.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from tagger.engine.photos import Floats, Ints

_CLUSTER_ROWS = 24
_SPARSE_ROWS = 256  # a piece of the product that stays in the processor's cache
# Below any of these, dense tiles cost more than they save.
_LEAST_FILL, _LEAST_DEGREE, _LEAST_WIDTH = 0.18, 20, 64


@dataclass(frozen=True)
class Tile:
    rows: Ints
    columns: Ints | slice
    weights: Floats | sparse.csr_array

    def times(self, dense: Floats) -> Floats:
        """This tile's rows of the product."""
        return self.weights @ dense[self.columns]

    @cached_property
    def inner(self) -> Floats | sparse.csr_array:
        """The weights among this tile's own rows."""
        if isinstance(self.columns, slice):
            return self.weights[:, self.rows[0] : self.rows[-1] + 1]
        return self.weights @ (self.columns[:, None] == self.rows).astype(self.weights.dtype)


def tiles_of(matrix: sparse.csr_array, width: int) -> list[Tile]:
    """The rows of a square matrix, in pieces that are quick to multiply with `width` dense columns."""
    nodes = matrix.shape[0]
    if width >= _LEAST_WIDTH and matrix.nnz > _LEAST_DEGREE * nodes and (tiles := _dense_tiles(matrix)):
        return tiles
    pieces = (slice(first, first + _SPARSE_ROWS) for first in range(0, nodes, _SPARSE_ROWS))
    return [Tile(np.arange(*rows.indices(nodes)), slice(None), matrix[rows]) for rows in pieces]


def _dense_tiles(matrix: sparse.csr_array) -> list[Tile]:
    """Empty if the graph has too little locality."""
    cluster = _clusters(matrix)
    order = np.argsort(cluster, kind="stable")
    matrix = matrix[order]
    row, column = np.repeat(np.arange(len(order)), np.diff(matrix.indptr)), matrix.indices.astype(np.intp)
    place = np.zeros(len(order), dtype=np.intp)
    tiles, first, cells = [], 0, 0
    for rows in np.split(order, np.flatnonzero(np.diff(cluster[order])) + 1):
        entries = slice(matrix.indptr[first], matrix.indptr[first + len(rows)])
        touched, count = column[entries], np.arange(entries.stop - entries.start)
        place[touched] = count
        columns = touched[place[touched] == count]  # each once, with no sorting
        cells += len(rows) * len(columns)
        if cells * _LEAST_FILL > matrix.nnz:
            return []
        place[columns] = count[: len(columns)]
        weights = np.zeros((len(rows), len(columns)), dtype=matrix.dtype)
        weights[row[entries] - first, place[touched]] = matrix.data[entries]
        tiles.append(Tile(rows, columns, weights))
        first += len(rows)
    return tiles


def _clusters(matrix: sparse.csr_array) -> Ints:
    """Each node's nearest of some random seeds, where a heavy edge is a short one."""
    nodes = matrix.shape[0]
    seeds = np.random.default_rng(0).choice(nodes, -(-nodes // _CLUSTER_ROWS), replace=False)
    lengths = 1 / np.sqrt(np.sqrt(abs(matrix.data) + 1e-12), dtype=float)
    graph = sparse.csr_array((lengths, matrix.indices, matrix.indptr), shape=matrix.shape)
    nearest = dijkstra(graph, indices=seeds, min_only=True, return_predecessors=True)[2]
    return np.where(nearest >= 0, nearest, nodes + np.arange(nodes) // _CLUSTER_ROWS)
