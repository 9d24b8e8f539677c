# SPDX-License-Identifier: GPL-3.0-or-later
"""Meshes. Blender keeps normals and UVs for each corner of a face, and Angara for each vertex."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import angara
import numpy as np

from ..axes import Array
from ..report import Note
from ..shading.input_nodes import ACTIVE_COLOR, GEOMETRY, ISLAND, POINTINESS
from ..shading.material import Needs
from ..shading.spaces import REST_NORMAL
from .arrays import attribute_values, indices, positions_of, read
from .mesh_features import island_randoms, pointiness
from .parts import Part, Reading, Shape, vertex_lists, wanted_names

# A vertex that is split more often than this gives each further corner a vertex of its own.
MOST_SPLITS = 12


def mesh_shape(mesh: Any) -> Shape:
    domain = mesh.normals_domain
    normals = mesh.vertex_normals if domain == "POINT" else mesh.corner_normals
    return Shape(positions_of(mesh), None if domain == "FACE" else read(normals, "vector", 3))


def _generated(mesh: Any) -> Array:
    """From before any modifier has moved the vertices."""
    size, centre = np.array(mesh.texspace_size, np.float32), np.array(mesh.texspace_location, np.float32)
    scale = np.divide(0.5, size, out=np.zeros_like(size), where=size != 0)
    return np.asarray((read(mesh.vertices, "undeformed_co", 3) - centre) * scale + 0.5)


def _edges(mesh: Any) -> Array:
    return read(mesh.edges, "vertices", 2, np.int32)


def _stored_attribute(mesh: Any, name: str) -> Any:
    if name == ACTIVE_COLOR:
        return mesh.attributes.get(mesh.attributes.default_color_name)
    if name in ("uv:", f"{GEOMETRY}uv") and not mesh.attributes.get("uv"):
        return next((mesh.attributes.get(layer.name) for layer in mesh.uv_layers if layer.active_render), None)
    return mesh.attributes.get(name.partition(":")[2]) if name.startswith((GEOMETRY, "uv:")) else None


def _values(mesh: Any, name: str, note: Note) -> tuple[Array, str] | None:
    """With their domain."""
    if (stored := _stored_attribute(mesh, name)) is not None:
        values = attribute_values(stored)
        if values is None or stored.domain == "EDGE":
            note(f'its attribute "{stored.name}" holds no numbers of vertices, corners or faces, and is 0')
            return None
        return values, stored.domain
    if name in ("generated", f"{GEOMETRY}generated"):
        return _generated(mesh), "POINT"
    if name == POINTINESS:
        return pointiness(positions_of(mesh), read(mesh.vertex_normals, "vector", 3), _edges(mesh)), "POINT"
    if name == ISLAND:
        return island_randoms(len(mesh.vertices), _edges(mesh)), "POINT"
    return (read(mesh.corner_normals, "vector", 3), "CORNER") if name == REST_NORMAL else None


def welded(vertex_of_corner: Array, vertex_count: int, columns: Sequence[Array]) -> tuple[Array, Array]:
    """Splits the vertices whose corners have different values. Nothing is sorted, so it takes linear time.

    Returns each corner's new vertex, and a corner of each new vertex, which is -1 for one that no face uses.
    """
    waiting = np.arange(len(vertex_of_corner), dtype=np.int32)
    of_vertex = np.full(vertex_count, -1, np.int32)
    of_vertex[vertex_of_corner] = waiting
    new_vertices, corners, vertices, values = vertex_of_corner, [of_vertex.copy()], vertex_of_corner, columns
    for split in range(MOST_SPLITS + 1):
        candidates, differs = of_vertex.take(vertices), np.zeros(len(waiting), bool)
        for own, whole in zip(values, columns, strict=True):
            differs[np.flatnonzero(own != whole.take(candidates, axis=0)) // own.shape[1]] = True
        if not differs.any():
            break
        waiting, vertices, values = waiting[differs], vertices[differs], [own[differs] for own in values]
        of_vertex[vertices] = waiting
        candidates = of_vertex.take(vertices) if split < MOST_SPLITS else waiting
        added = waiting[candidates == waiting]
        new_vertices = new_vertices.copy() if split == 0 else new_vertices
        new_vertices[added] = np.arange(len(added)) + sum(map(len, corners))
        new_vertices[waiting] = new_vertices.take(candidates)
        corners.append(added)
    return new_vertices, np.concatenate(corners)


def _compacted(triangles: Array, count: int) -> tuple[Array, Array]:
    """The indices that they use, and the triangles with indices into those."""
    if triangles.size * 16 < count:
        used, places = np.unique(triangles, return_inverse=True)
        return used, places.reshape(-1, 3)
    is_used = np.zeros(count, bool)
    is_used[triangles] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[triangles]


def _slots(mesh: Any, count: int) -> Array:
    """For each triangle, or one for all."""
    stored = mesh.attributes.get("material_index")
    if stored is None or count == 1:
        return np.zeros(1, np.int32)
    return np.asarray(np.clip(indices(stored.data), 0, count - 1)[indices(mesh.loop_triangle_polygons)])


def read_mesh(mesh: Any, needs: Sequence[Needs], note: Note) -> Reading:
    """`needs` has an entry for each material slot, and at least one."""
    if len(mesh.polygons) == 0:
        return Reading({}, list)
    shape, vertex_of_corner = mesh_shape(mesh), indices(mesh.attributes[".corner_vert"].data)
    corners, slots = read(mesh.loop_triangles, "loops", 3, np.int32), _slots(mesh, len(needs))
    of_vertices, of_corners = {}, {}
    for name in dict.fromkeys(name for each in needs for name in wanted_names(each)):
        if (found := _values(mesh, name, note)) and found[1] == "POINT":
            of_vertices[name] = found[0]
        elif found:
            is_of_faces = found[1] == "FACE"
            of_corners[name] = found[0].repeat(indices(mesh.polygons, "loop_total"), 0) if is_of_faces else found[0]
    if shape.normals is not None:
        (of_vertices if mesh.normals_domain == "POINT" else of_corners)["normals"] = shape.normals

    def part(slot: int, triangles: Array, used: Array, is_whole: bool) -> Part:
        if not is_whole:
            kept, triangles = _compacted(triangles, len(used))
            used = used.take(kept)
        vertices = vertex_of_corner.take(used)
        normal_rows = used if "normals" in of_corners else vertices

        def values(name: str) -> Array | None:
            if name in of_corners:
                return of_corners[name].take(used, axis=0)
            return of_vertices[name].take(vertices, axis=0) if name in of_vertices else None

        made = angara.Mesh(
            shape.positions.take(vertices, axis=0),
            triangles,
            values("normals"),
            **vertex_lists(len(used), needs[slot], values),
        )
        return Part(
            made, slot, reshaped=_Reshaper(vertices, normal_rows, 0 if shape.normals is None else len(shape.normals))
        )

    def make_parts() -> list[Part]:
        new_vertices, used = welded(vertex_of_corner, len(shape.positions), list(of_corners.values()))
        triangles, counts = new_vertices.take(corners), np.bincount(slots)
        if np.count_nonzero(counts) == 1:
            return [part(int(slots[0]), triangles, used, is_whole=used.min() >= 0)]
        groups = np.split(triangles[np.argsort(slots, kind="stable")], np.cumsum(counts)[:-1])
        return [part(slot, group, used, is_whole=False) for slot, group in enumerate(groups) if len(group)]

    arrays = {"positions": shape.positions, "vertices": vertex_of_corner, "corners": corners, "slots": slots}
    return Reading(arrays | of_vertices | of_corners, make_parts, (tuple(needs), tuple(of_corners)))


class _Reshaper:
    """Keeps only where a part's vertices came from."""

    def __init__(self, position_rows: Array, normal_rows: Array, normal_count: int) -> None:
        self._position_rows, self._normal_rows, self._normal_count = position_rows, normal_rows, normal_count

    def __call__(self, shape: Shape) -> angara.Mesh:
        normals = shape.normals if shape.normals is not None and len(shape.normals) == self._normal_count else None
        key_normals = None if normals is None else normals[self._normal_rows]
        return angara.Mesh(shape.positions[self._position_rows], [(0, 0, 0)], key_normals)
