"""USD's built-in shapes, and NURBS patches."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .._mesh import Mesh
from .context import Context
from .moving_points import vectors_of
from .splines import nurbs_weights
from .topology import Topology

AROUND, ALONG_QUARTER = 64, 16
# The attributes that give each shape its size.
SIZES = {
    "Cube": ("size",),
    "Sphere": ("radius",),
    "Plane": ("width", "length"),
    "Cone": ("height", "radius"),
    "Cylinder": ("height", "radius", "radius"),
    "Cylinder_1": ("height", "radiusBottom", "radiusTop"),
    "Capsule": ("height", "radius", "radius"),
    "Capsule_1": ("height", "radiusBottom", "radiusTop"),
}
# Where the coordinates of a shape around Z go, for each axis.
AXES = {"X": [2, 0, 1], "Y": [1, 2, 0], "Z": [0, 1, 2]}


def build_shape(context: Context, prim: Any) -> Mesh | None:
    kind = prim.GetTypeName()
    sizes = tuple(abs(float(context.clock.value(prim, name, 0))) for name in SIZES[kind])
    axis = context.clock.value(prim, "axis", "Z")
    return shape(kind.removesuffix("_1"), sizes, axis if axis in AXES else "Z") if any(sizes) else None


@functools.cache
def shape(kind: str, sizes: tuple[float, ...], axis: str) -> Mesh:
    """Equal shapes are one mesh. A "Tube" is a cylinder without its ends."""
    if kind == "Cube":
        return Mesh.box(sizes[0])
    if kind == "Plane":
        # The width lies along X, but along Z for a plane that faces X.
        width, length = sizes if axis == "Z" else sizes[::-1]
        x, y = np.meshgrid([-width / 2, width / 2], [-length / 2, length / 2])
        return _sheet([np.dstack([x, y, 0 * x])], [np.broadcast_to([0.0, 0, 1], (2, 2, 3))], axis)
    if kind == "Sphere":
        return _turned([_arc(sizes[0], 0, -np.pi / 2, np.pi / 2)], axis)
    height, bottom, top = (*sizes, 0)[:3]
    low, high = -height / 2, height / 2
    if kind == "Capsule":
        # The side touches both spheres.
        slope = float(np.arcsin(np.clip((bottom - top) / height, -1, 1))) if height else 0
        return _turned([np.vstack([_arc(bottom, low, -np.pi / 2, slope), _arc(top, high, slope, np.pi / 2)])], axis)
    normal = height, bottom - top
    profiles = [np.array([[bottom, low, *normal], [top, high, *normal]])]
    if kind != "Tube":
        profiles += [np.array([[0, low, 0, -1], [bottom, low, 0, -1]])] * (bottom > 0)
        profiles += [np.array([[top, high, 0, 1], [0, high, 0, 1]])] * (top > 0)
    return _turned(profiles, axis)


def _arc(radius: float, centre: float, first: float, last: float) -> Array:
    """A profile, between two latitudes. It has a point on the equator, where the shape is widest."""
    latitudes = np.unique(np.clip(np.linspace(-np.pi / 2, np.pi / 2, 2 * ALONG_QUARTER + 1), first, last))
    cos, sin = np.round(np.cos(latitudes), 12), np.sin(latitudes)
    return np.column_stack([radius * cos, centre + radius * sin, cos, sin])


def _turned(profiles: Sequence[Array], axis: str) -> Mesh:
    """A profile's rows rise, and hold the distance from the axis, the height, and the same two of the normal."""
    angles = np.arange(AROUND + 1) % AROUND * (2 * np.pi / AROUND)

    def ring(rows: Array) -> Array:
        away, up = rows[:, :1], rows[:, 1:]
        return np.dstack([away * np.cos(angles), away * np.sin(angles), up + 0 * angles])

    return _sheet([ring(each[:, :2]) for each in profiles], [ring(each[:, 2:]) for each in profiles], axis)


def _grid_triangles(rows: int, columns: int) -> Array:
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    return (corners + np.array([[0, 1, columns + 1], [0, columns + 1, columns]])).reshape(-1, 3)


def _grid_uvs(rows: int, columns: int) -> Array:
    return np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(1, 0, rows))).reshape(-1, 2)


def _sheet(grids: Sequence[Array], normals: Sequence[Array], axis: str) -> Mesh:
    """Of grids of (rows, columns, 3)."""
    starts = np.cumsum([0] + [each.size // 3 for each in grids])
    triangles = np.vstack(
        [_grid_triangles(*each.shape[:2]) + start for each, start in zip(grids, starts, strict=False)]
    )
    points, directions = (
        np.vstack([each.reshape(-1, 3) for each in lists])[:, AXES[axis]] for lists in (grids, normals)
    )
    corners = points[triangles]
    has_area = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(axis=1)
    return Mesh(points, triangles[has_area], directions, np.vstack([_grid_uvs(*each.shape[:2]) for each in grids]))


def build_patch(context: Context, prim: Any) -> Mesh | None:
    def numbers(name: str) -> Array:
        return np.asarray(context.clock.value(prim, name, ()), np.float64)

    points = vectors_of(context.clock.value(prim, "points"))
    if len(points) == 0:
        return None
    if len(numbers("trimCurve:counts")):
        context.report.ignore("the trim curves of NURBS patches")
    (u_count, u_order), (v_count, v_order) = (
        (int(numbers(f"{side}VertexCount")), int(numbers(f"{side}Order"))) for side in "uv"
    )
    knots = numbers("uKnots"), numbers("vKnots")
    if u_count * v_count != len(points) or (len(knots[0]), len(knots[1])) != (u_count + u_order, v_count + v_order):
        raise InputError("its points and knots do not fit its counts and orders")
    steps = 8 if len(points) <= 10_000 else 2
    along_u, along_v = (
        nurbs_weights(own, order, span if len(span := numbers(f"{side}Range")) == 2 else None, steps)[0]
        for side, own, order in zip("uv", knots, (u_order, v_order), strict=True)
    )
    given = numbers("pointWeights")
    weights = given[:, None] if len(given) == len(points) else np.ones((len(points), 1))
    rows = along_v.mix(np.hstack([points * weights, weights]).reshape(v_count, -1)).reshape(-1, u_count, 4)
    grid = along_u.mix(rows.swapaxes(0, 1).reshape(u_count, -1)).reshape(-1, len(rows), 4).swapaxes(0, 1)
    positions = (grid[..., :3] / grid[..., 3:]).reshape(-1, 3)
    triangles = _grid_triangles(*grid.shape[:2])
    is_left_handed = context.clock.value(prim, "orientation") == "leftHanded"
    topology = Topology(np.full(len(triangles), 3), triangles.reshape(-1), len(positions), is_left_handed)
    return Mesh(
        positions, topology.indices.reshape(-1, 3), topology.smooth_normals(positions), _grid_uvs(*grid.shape[:2])
    )
