"""A mesh's faces, checked and counter-clockwise."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .context import unit_rows
from .primvars import Primvar, Primvars


def ranks(sizes: Array) -> Array:
    """0 to size - 1, for one size after the other."""
    return np.arange(sizes.sum(dtype=np.int64)) - np.repeat(np.cumsum(sizes, dtype=np.int64) - sizes, sizes)


class Topology:
    def __init__(self, sizes: Array, indices: Array, point_count: int, is_left_handed: bool) -> None:
        corner_count = int(sizes.sum(dtype=np.int64))
        if sizes.min() < 0 or corner_count != len(indices):
            raise InputError(f"its faceVertexCounts ask for {corner_count} indices, and it has {len(indices)}")
        for index in (indices.min(), indices.max()):
            if not 0 <= index < point_count:
                raise InputError(f"index {index} is past its {point_count} points")
        self.counts = {
            "vertex": point_count,
            "faceVarying": len(indices),
            "uniform": len(sizes),
            "varying": point_count,
        }
        self.sizes, self.indices = sizes, indices
        # Where the faces and the corners lie in the file's lists.
        self.faces: Array | slice = slice(None)
        self._corners: Array | slice = slice(None)
        if is_left_handed:
            # Each face keeps its first corner, and with it the diagonal of a quad.
            rank = ranks(sizes)
            self._corners = np.arange(len(indices)) + np.where(rank > 0, np.repeat(sizes, sizes) - 2 * rank, 0)
            self.indices = indices[self._corners]
        self.keep(sizes >= 3)

    def keep(self, is_kept: Array) -> None:
        """Drops the other faces."""
        if is_kept.all():
            return
        corners = np.repeat(is_kept, self.sizes)
        self.faces = np.arange(self.counts["uniform"])[self.faces][is_kept]
        self._corners = np.arange(self.counts["faceVarying"])[self._corners][corners]
        self.sizes, self.indices = self.sizes[is_kept], self.indices[corners]

    def at_corners(self, primvar: Primvar, primvars: Primvars) -> Array | None:
        interpolation, values = primvars.interpolation(primvar, self.counts), primvar.values
        if interpolation == "constant":
            return np.repeat(values[:1], len(self.indices), axis=0)
        if interpolation == "uniform":
            return np.repeat(values[self.faces], self.sizes, axis=0)
        if interpolation == "faceVarying":
            return values[self._corners]
        return np.take(values, self.indices, axis=0) if interpolation else None

    @property
    def is_whole(self) -> bool:
        """Whether every point belongs to a face."""
        is_used = np.zeros(self.counts["vertex"], bool)
        is_used[self.indices] = True
        return bool(is_used.all())

    def is_on_points(self, primvar: Primvar) -> bool:
        return primvar.interpolation in ("vertex", "varying") and len(primvar.values) == self.counts["vertex"]

    @cached_property
    def fans(self) -> Array:
        """(N, 3): the corners of the triangles that fan out from each face's first."""
        if len(self.indices) == 3 * len(self.sizes):
            return np.arange(len(self.indices), dtype=np.int32).reshape(-1, 3)
        firsts = np.repeat(np.cumsum(self.sizes) - self.sizes, self.sizes - 2)
        seconds = firsts + ranks(self.sizes - 2) + 1
        return np.stack([firsts, seconds, seconds + 1], axis=1).astype(np.int32)

    def fan_areas(self, points: Array) -> Array:
        """Along the normals of those triangles, and twice their areas long."""
        first, second, third = (np.take(points, np.take(self.indices, each), axis=0) for each in self.fans.T)
        return np.cross(second - first, third - first)

    def smooth_normals(self, points: Array) -> Array:
        """For each point, the mean normal of its faces, weighted by their areas."""
        areas = self.fan_areas(points)
        if len(areas) > len(self.sizes):
            areas = np.add.reduceat(areas, np.cumsum(self.sizes - 2) - (self.sizes - 2))
        indices = self.indices.astype(np.intp)
        sums = [np.bincount(indices, np.repeat(each, self.sizes), len(points)) for each in areas.T]
        normals = unit_rows(np.stack(sums, axis=1)).astype(np.float32)
        normals[~normals.any(axis=1), 1] = 1
        return normals
