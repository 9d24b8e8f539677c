"""A mesh's faces, checked and counter-clockwise."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .context import unit_rows
from .primvars import Primvar, Primvars

# Faces that meet at more than this many degrees get a hard edge. A hexagonal prism has them, and an octagonal one not.
HARD_ANGLE = 50
# Of the corners that are compared with each other to find those edges. A mesh with more is smooth all over.
MOST_PAIRS = 4_000_000


def ranks(sizes: Array) -> Array:
    """0 to size - 1, for one size after the other."""
    starts = (sizes.cumsum(dtype=np.int64) - sizes).repeat(sizes)
    return np.arange(len(starts)) - starts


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
        if interpolation is None and len(values) > self.counts.get(primvar.interpolation, len(values)):
            # As in usdview, the values that are too many are not used.
            interpolation = primvar.interpolation
            values = values[: self.counts[interpolation]]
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

    def has_edges(self, starts: Array, ends: Array) -> Array:
        """For each pair of points, whether an edge joins them."""
        if len(starts) == 0:
            return np.empty(0, bool)
        rank = ranks(self.sizes)
        following = self.indices[np.arange(len(rank)) - rank + (rank + 1) % self.sizes.repeat(self.sizes)]
        wanted, edges = (
            np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)
            for a, b in ((starts, ends), (self.indices, following))
        )
        return np.isin(wanted, edges) & (starts != ends)

    @cached_property
    def fans(self) -> Array:
        """(N, 3): the corners of the triangles that fan out from each face's first."""
        if len(self.indices) == 3 * len(self.sizes):
            return np.arange(len(self.indices), dtype=np.int32).reshape(-1, 3)
        faces = np.arange(len(self.sizes)).repeat(self.sizes - 2)
        fans = np.empty((len(faces), 3), np.int32)
        fans[:, 0] = (self.sizes.cumsum() - self.sizes)[faces]
        # Each face has two more corners than triangles.
        fans[:, 1] = np.arange(1, len(faces) + 1) + 2 * faces
        fans[:, 2] = fans[:, 1] + 1
        return fans

    def fan_areas(self, points: Array) -> Array:
        """Along the normals of those triangles, and twice their areas long."""
        first, second, third = points.take(self.indices.take(self.fans.T), axis=0)
        # np.cross takes several times as long for a small mesh.
        (ax, ay, az), (bx, by, bz) = (second - first).T, (third - first).T
        areas = np.empty_like(first)
        areas[:, 0], areas[:, 1], areas[:, 2] = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        return areas

    def _face_areas(self, points: Array) -> Array:
        areas = self.fan_areas(points)
        if len(areas) == len(self.sizes):
            return areas
        return np.add.reduceat(areas, (self.sizes - 2).cumsum() - (self.sizes - 2))

    def smooth_normals(self, points: Array) -> Array:
        """For each point, the mean normal of its faces, weighted by their areas."""
        areas, indices = self._face_areas(points), self.indices.astype(np.intp)
        sums = [np.bincount(indices, each.repeat(self.sizes), len(points)) for each in areas.T]
        normals = unit_rows(np.stack(sums, axis=1)).astype(np.float32)
        normals[~normals.any(axis=1), 1] = 1
        return normals

    def hard_normals(self, points: Array) -> Array | None:
        """For each corner, the mean normal of those faces at its point that lie within `HARD_ANGLE` of its own.

        None where `smooth_normals` serves.
        """
        if len(self.indices) > MOST_PAIRS:
            return None
        areas = self._face_areas(points).repeat(self.sizes, axis=0)
        own, normals = unit_rows(areas), self.smooth_normals(points).take(self.indices, axis=0)
        is_bent = np.einsum("ij,ij->i", own, normals) < math.cos(math.radians(HARD_ANGLE / 2))
        if not is_bent.any():
            return None
        corners = np.flatnonzero(np.bincount(self.indices[is_bent], minlength=len(points))[self.indices])
        corners = corners[np.argsort(self.indices[corners], kind="stable")]
        owners = self.indices[corners]
        counts = np.bincount(owners)[owners]
        if counts.sum() > MOST_PAIRS:
            return None
        pairs = np.arange(len(corners)).repeat(counts)
        others = corners[np.searchsorted(owners, owners)[pairs] + ranks(counts)]
        is_near = np.einsum("ij,ij->i", own[corners[pairs]], own[others]) > math.cos(math.radians(HARD_ANGLE))
        sums = [np.bincount(pairs, each * is_near, len(corners)) for each in areas[others].T]
        means = unit_rows(np.stack(sums, axis=1))
        has_area = means.any(axis=1)
        normals[corners[has_area]] = means[has_area]
        return normals
