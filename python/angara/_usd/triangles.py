"""From faces with values at their corners to triangles that share vertices."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._arrays import Array
from .._polygons import Polygons
from .topology import Topology, ranks

# A float holds whole numbers up to this exactly.
EXACT = 1 << 24
# A point gets at most this many shared vertices. Its further corners each have their own.
MOST_ROUNDS = 8
LEAST_YIELD = 20


def triangulated(topology: Topology, points: Array) -> Array:
    """(N, 3) numbers of corners. A face becomes a fan, unless that would fold over."""
    fans, sizes = topology.fans, topology.sizes
    if len(fans) == len(sizes):
        return fans
    areas = topology.fan_areas(points)
    starts = (sizes - 2).cumsum() - (sizes - 2)
    whole = np.add.reduceat(areas, starts).repeat(sizes - 2, axis=0)
    is_folded = np.einsum("ij,ij->i", areas, whole) < 0
    if not is_folded.any():
        return fans
    is_concave = np.logical_or.reduceat(is_folded, starts)
    concave = sizes[is_concave]
    corners = np.repeat((np.cumsum(sizes) - sizes)[is_concave], concave) + ranks(concave)
    numbers = {"corner": np.column_stack(np.divmod(corners, EXACT))}
    (cut,) = Polygons(points[topology.indices[corners]], np.arange(len(corners)), concave, attributes=numbers).refined()
    found = cut.attributes["corner"].astype(np.int64) @ (EXACT, 1)
    return np.vstack([fans[~np.repeat(is_concave, sizes - 2)], found[cut.triangles]])


def welded(owners: Array, point_count: int, columns: Sequence[Array]) -> tuple[Array, Array]:
    """Joins the corners that have one point, by `owners`, and equal rows in all columns.

    Returns each corner's vertex, and a corner of each vertex. In each round, every point elects one of its remaining
    corners, which takes those that equal it. That is several times as fast as sorting.
    """
    elected = np.empty(point_count, np.int32)
    leaders = np.arange(len(owners), dtype=np.int32)
    left = leaders.copy()
    for _ in range(MOST_ROUNDS):
        is_whole = len(left) == len(owners)
        points = owners if is_whole else owners[left]
        elected[points] = left
        chosen = np.take(elected, points)
        is_equal = np.ones(len(left), bool)
        for column in columns:
            same = np.take(column, chosen, axis=0) == (column if is_whole else np.take(column, left, axis=0))
            for each in same.T:
                is_equal &= each
        leaders[left] = np.where(is_equal, chosen, left)
        joined = np.count_nonzero(is_equal & (chosen != left))
        left = left[~is_equal]
        # Where each face has a normal of its own, further rounds would find little.
        if len(left) == 0 or joined * LEAST_YIELD < len(left):
            break
    is_leader = leaders == np.arange(len(owners), dtype=np.int32)
    return np.take(np.cumsum(is_leader, dtype=np.int32) - 1, leaders), np.flatnonzero(is_leader)


def split(triangles: Array, vertex_parts: Array, parts: Sequence[int]) -> list[tuple[Array, Array]]:
    """For each of these parts, its vertices, and its triangles as numbers among those."""

    def members(labels: Array) -> list[Array]:
        order = np.argsort(labels, kind="stable")
        return np.split(order, np.searchsorted(labels[order], parts[1:]))

    places, result = np.empty(len(vertex_parts), np.int32), []
    for vertices, own in zip(members(vertex_parts), members(vertex_parts[triangles[:, 0]]), strict=True):
        places[vertices] = np.arange(len(vertices))
        result.append((vertices, places[triangles[own]]))
    return result
