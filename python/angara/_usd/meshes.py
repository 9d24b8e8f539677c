"""Meshes, with their subsets, holes and subdivision."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from pxr import UsdGeom

from .._arrays import Array
from .._mesh import Mesh
from .._polygons import Polygons
from .._records import Displacement
from .channels import channels, needed_primvars
from .context import DRAWN, Context, Deformation, unit_rows
from .materials import Look, bound_material
from .moving_points import MovingPoints, vectors_of
from .primvars import Primvar, Primvars, rows_of
from .subdivision import creases_of, is_smooth, subdivision_of
from .topology import Topology
from .triangles import split, triangulated, welded

# The attribute by which a vertex is found again in a mesh that was made from other points.
ORIGIN = "usd_origin"


def material_subsets(prim: Any) -> list[Any]:
    return [
        child
        for child in prim.GetFilteredChildren(DRAWN)
        if child.GetTypeName() == "GeomSubset" and child.GetAttribute("elementType").Get() == "face" and _binds(child)
    ]


def _binds(subset: Any) -> bool:
    """Some exporters leave out the family. Within it, a collection may bind the subset from afar."""
    family = subset.GetAttribute("familyName").Get()
    if any(each.GetName().startswith("material:binding") for each in subset.GetAuthoredRelationships()):
        return family in ("materialBind", "")
    return family == "materialBind" and bound_material(subset) != bound_material(subset.GetParent())


def _topology(context: Context, prim: Any, point_count: int) -> Topology | None:
    clock = context.clock
    is_left_handed = clock.value(prim, "orientation") == "leftHanded"
    if prim.GetTypeName() == "TetMesh":
        faces = clock.value(prim, "surfaceFaceVertexIndices")
        clock.value(prim, "tetVertexIndices")
        indices = np.asarray(faces or UsdGeom.TetMesh.ComputeSurfaceFaces(UsdGeom.TetMesh(prim), clock.now), np.int32)
        sizes, indices = np.full(len(indices), 3, np.int32), indices.reshape(-1)
    else:
        sizes, indices = (
            np.asarray(clock.value(prim, name, ()), np.int32) for name in ("faceVertexCounts", "faceVertexIndices")
        )
    if len(sizes) == 0 or len(indices) == 0 or point_count == 0:
        return None
    return Topology(sizes, indices, point_count, is_left_handed)


class MeshBuilder:
    """Makes a mesh for each look: the first is the prim's own, and the others are those of its subsets."""

    def __init__(
        self, context: Context, primvars: Primvars, points: MovingPoints, looks: Sequence[Look], topology: Topology
    ) -> None:
        self._context, self._prim, self._primvars = context, primvars.prim, primvars
        self._points, self._looks, self._topology = points, looks, topology
        self._needs = [look.needs for look in looks]

    @staticmethod
    def build(
        context: Context, primvars: Primvars, points: MovingPoints, looks: Sequence[Look], finest_level: int
    ) -> tuple[list[Mesh | None], Deformation | None]:
        """A look without faces gets None."""
        topology = _topology(context, primvars.prim, points.count)
        if topology is None:
            return [], None
        return MeshBuilder(context, primvars, points, looks, topology)._build(finest_level)

    def _build(self, finest_level: int) -> tuple[list[Mesh | None], Deformation | None]:
        topology, clock, hole = self._topology, self._context.clock, len(self._looks)
        points = self._finite(self._points.now())
        is_mesh = self._prim.GetTypeName() == "Mesh"
        self._is_smooth = is_mesh and is_smooth(self._prim)
        self._subdivision = subdivision_of(self._prim, clock, finest_level) if self._is_smooth else None
        parts = self._face_parts()
        # A hole still shapes the surface around it.
        if self._subdivision is None:
            topology.keep(parts[topology.faces] != hole)
        self._parts = parts[topology.faces]
        self._used = [index for index in np.flatnonzero(np.bincount(self._parts)).tolist() if index != hole]
        if not self._used:
            return [], None

        if self._subdivision:
            meshes, meshes_at = self._subdivided(points)
        else:
            if any(look.displacement for look in self._looks):
                self._context.report.ignore("displacement of meshes that are not subdivided")
            meshes, meshes_at = self._polygonal(points)
        by_look = dict(zip(self._used, meshes, strict=True))
        samples = self._points.samples
        return [by_look.get(index) for index in range(hole)], Deformation(samples, meshes_at) if samples else None

    def _finite(self, points: Array) -> Array:
        is_finite = np.isfinite(points)
        if is_finite.all():
            return points
        self._context.report.warn(self._prim.GetPath(), "the faces whose points are not finite are left out")
        sizes = self._topology.sizes
        is_good = is_finite.all(axis=1)[self._topology.indices]
        self._topology.keep(np.logical_and.reduceat(is_good, np.cumsum(sizes) - sizes))
        return np.where(is_finite, points, np.float32(0))

    def _face_parts(self) -> Array:
        """For each of the file's faces, its look; for a hole, one more than the last."""
        clock = self._context.clock
        parts = np.zeros(self._topology.counts["uniform"], np.int32)
        lists = [clock.value(each, "indices", ()) for each in material_subsets(self._prim)]
        for part, given in enumerate([*lists, clock.value(self._prim, "holeIndices", ())], start=1):
            if len(given) == 0:
                continue
            faces = np.asarray(given, np.int64)
            is_known = (faces >= 0) & (faces < len(parts))
            if not is_known.all():
                self._context.report.warn(self._prim.GetPath(), "a subset or a hole names a face that it lacks")
            parts[faces[is_known]] = part
        return parts

    def _corner_lists(self) -> dict[str, Any]:
        topology, primvars = self._topology, self._primvars
        parts = np.repeat(self._parts, topology.sizes) if len(self._looks) > 1 else None
        return channels(self._needs, primvars, lambda each: topology.at_corners(each, primvars), parts)

    def _refined(self, points: Array, lists: dict[str, Any], displacements: Sequence[Displacement]) -> list[Mesh]:
        polygons = Polygons(points, self._topology.indices, self._topology.sizes, parts=self._parts, **lists)
        meshes = polygons.refined(self._subdivision, displacements)
        return [meshes[index] for index in self._used]

    def _subdivided(self, points: Array) -> tuple[list[Mesh], Any]:
        lists = self._corner_lists() | creases_of(self._context, self._prim, self._topology)
        lists["corner_attributes"] = lists.pop("attributes")
        if self._points.samples:
            lists["attributes"] = {ORIGIN: points}
        displacements = [
            Displacement(graph, midlevel=0, parts=[index])
            for index in self._used
            if (graph := self._looks[index].displacement)
        ]
        meshes = self._refined(points, lists, displacements)

        def meshes_at(time: float) -> list[Mesh] | None:
            moved = self._points.at(time)
            if moved is None or not np.isfinite(moved).all():
                return None
            keys = list(map(_in_order_of, meshes, self._refined(moved, lists, displacements)))
            return None if None in keys else list(filter(None, keys))

        return meshes, meshes_at

    def _polygonal(self, points: Array) -> tuple[list[Mesh], Any]:
        topology, now = self._topology, self._context.clock.now
        self._normals = None if self._is_smooth else self._own_normals(now)
        corners = triangulated(topology, points)
        primvars = [*needed_primvars(self._needs, self._primvars), *filter(None, [self._normals])]
        # Then the file's lists are a mesh's already.
        on_points = len(self._looks) == 1 and topology.is_whole and all(map(topology.is_on_points, primvars))
        on_points = on_points and not (self._is_smooth and topology.hard_normals(points) is not None)
        lists = channels(self._needs, self._primvars, lambda each: each.values) if on_points else self._corner_lists()
        attributes = lists.pop("attributes")
        if (normals := self._normals_at(now, points, on_points)) is not None:
            lists["normals"] = normals

        # For each part: its vertices' points, their rows in the lists, and its triangles.
        layouts: list[tuple[Array | None, Array | None, Array]] = []
        if on_points:
            layouts.append((None, None, topology.indices.take(corners)))
        else:
            columns = [*lists.values(), *attributes.values()]
            parts = np.repeat(self._parts, topology.sizes) if len(self._used) > 1 else None
            vertices, rows = welded(
                topology.indices, len(points), columns if parts is None else [*columns, parts[:, None]]
            )
            triangles = np.take(vertices, corners)
            if parts is None:
                layouts.append((topology.indices[rows], rows, triangles))
            else:
                for own, faces in split(triangles, parts[rows], self._used):
                    layouts.append((topology.indices[rows[own]], rows[own], faces))

        def meshes_at(time: float) -> list[Mesh] | None:
            moved = self._points.at(time)
            if moved is None or not np.isfinite(moved).all():
                return None
            turned = self._normals_at(time, moved, on_points)
            return [_key(_rows(moved, own), None if turned is None else _rows(turned, at)) for own, at, _ in layouts]

        return [
            Mesh(
                _rows(points, own),
                faces,
                attributes={name: _rows(values, at) for name, values in attributes.items()},
                **{name: _rows(values, at) for name, values in lists.items()},
            )
            for own, at, faces in layouts
        ], meshes_at

    def _own_normals(self, time: float) -> Primvar | None:
        """Normals that move with the points are no reason to read each frame by itself."""
        if not self._points.samples:
            return self._primvars.built_in("normals")
        primvar = UsdGeom.PrimvarsAPI(self._prim).GetPrimvar("normals")
        if primvar and primvar.HasAuthoredValue():
            values, interpolation = rows_of(primvar.ComputeFlattened(time)), primvar.GetInterpolation()
        else:
            mesh = UsdGeom.PointBased(self._prim)
            values, interpolation = rows_of(mesh.GetNormalsAttr().Get(time)), mesh.GetNormalsInterpolation()
        return None if values is None else Primvar("normals", vectors_of(values), interpolation)

    def _normals_at(self, time: float, points: Array, on_points: bool) -> Array | None:
        """For each point, or else for each corner. `points` are those of that time."""
        topology, skin = self._topology, self._points.skin
        if self._is_smooth:
            if on_points:
                return topology.smooth_normals(points)
            hard = topology.hard_normals(points)
            return topology.smooth_normals(points).take(topology.indices, axis=0) if hard is None else hard
        own = self._normals if time == self._context.clock.now else self._own_normals(time)
        if own is None or self._normals is None:
            return None
        own = own if own.values.shape == self._normals.values.shape else self._normals
        normals = own.values if on_points else topology.at_corners(own, self._primvars)
        rest = self._points.unskinned(time) if skin else None
        if skin is None or normals is None or rest is None:
            return normals
        owners = np.arange(len(points)) if on_points else topology.indices
        if skin.has_shapes:
            change = topology.smooth_normals(skin.blended(rest, time)) - topology.smooth_normals(rest)
            return skin.turned(unit_rows(normals) + change[owners], owners, len(points), time)
        return skin.turned(normals, owners, len(points), time)


def _rows(values: Array, chosen: Array | None) -> Array:
    """None chooses all."""
    return values if chosen is None else np.take(values, chosen, axis=0)


def _key(points: Array, normals: Array | None) -> Mesh:
    """Only its vertices count."""
    return Mesh(points, np.empty((0, 3), np.uint32), normals)


def _in_order_of(rest: Mesh, key: Mesh) -> Mesh | None:
    """A quad that has become concave is cut the other way, which numbers the vertices otherwise."""
    if len(key.positions) != len(rest.positions):
        return None
    if np.array_equal(key.triangles, rest.triangles):
        return key
    order = np.empty(len(key.positions), np.intp)
    order[np.lexsort(rest.attributes[ORIGIN].T)] = np.lexsort(key.attributes[ORIGIN].T)
    return _key(key.positions[order], None if key.normals is None else key.normals[order])
