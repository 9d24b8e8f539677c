# SPDX-License-Identifier: GPL-3.0-or-later
"""What Cycles' Geometry node computes from a mesh's edges."""

import numpy as np

from ..axes import Array


def _sums(edges: Array, at_first: Array, at_second: Array, count: int) -> Array:
    """For each vertex, over its edges, which have a value for each of their ends."""
    return np.asarray(np.bincount(edges[:, 0], at_first, count) + np.bincount(edges[:, 1], at_second, count))


def pointiness(positions: Array, normals: Array, edges: Array) -> Array:
    """0.5 where the mesh is flat, more on ridges and less in hollows."""
    count = len(positions)
    along = positions[edges[:, 1]] - positions[edges[:, 0]]
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-20)
    neighbours = np.bincount(edges.ravel(), minlength=count)
    away = np.column_stack([_sums(edges, each, -each, count) for each in along.T])
    cosine = (away * normals).sum(axis=1) / np.maximum(neighbours, 1)
    own = np.arccos(np.clip(cosine, -1, 1)) / np.pi * (neighbours > 0)
    blurred = (own + _sums(edges, own[edges[:, 1]], own[edges[:, 0]], count)) / (neighbours + 1)
    return np.asarray(blurred[:, None], np.float32)


def island_randoms(count: int, edges: Array) -> Array:
    """For each vertex, a number from 0 to 1 that all connected ones share."""
    roots = np.arange(count)
    while len(ends := (ends := roots[edges])[ends[:, 0] != ends[:, 1]]):
        np.minimum.at(roots, ends.max(axis=1), ends.min(axis=1))
        while not np.array_equal(above := roots[roots], roots):
            roots = above
    return np.random.default_rng(0).random((count, 1), np.float32).take(roots, axis=0)
