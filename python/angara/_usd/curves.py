"""Curves, as round strands or as ribbons; and points, as spheres."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .._mesh import Mesh
from .channels import channels
from .context import Context, Deformation, unit_rows
from .materials import Needs
from .moving_points import MovingPoints, vectors_of
from .primvars import Primvar, Primvars
from .splines import BASES, Sampling, cubic_sampling, hermite_sampling, linear_sampling, nurbs_sampling
from .topology import ranks

# usdview draws what has no widths about a pixel wide. This share of the prim's size stands in for that.
THIN = 1 / 300


def _thin_width(points: Array) -> float:
    return float(np.linalg.norm(np.ptp(points, axis=0))) * THIN or 1


def _moving(points: MovingPoints, make: Callable[[Array], Mesh]) -> tuple[list[Mesh | None], Deformation | None]:
    def meshes_at(time: float) -> list[Mesh] | None:
        moved = points.at(time)
        return None if moved is None or not np.isfinite(moved).all() else [make(moved)]

    return [make(points.now())], Deformation(points.samples, meshes_at) if points.samples else None


def build_points(
    context: Context, primvars: Primvars, points: MovingPoints, needs: Needs
) -> tuple[list[Mesh | None], Deformation | None]:
    kept = np.flatnonzero(np.isfinite(points.now()).all(axis=1))
    if len(kept) < points.count:
        context.report.warn(primvars.prim.GetPath(), "the points that are not finite are left out")
    if len(kept) == 0:
        return [], None

    def spread(primvar: Primvar) -> Array:
        is_each = primvars.interpolation(primvar, {"vertex": points.count}) == "vertex"
        return primvar.values[kept] if is_each else np.repeat(primvar.values[:1], len(kept), axis=0)

    widths = primvars.built_in("widths")
    radii = np.abs(spread(widths)[:, 0]) / 2 if widths else _thin_width(points.now()[kept]) / 2
    lists = channels([needs], primvars, spread)
    return _moving(points, lambda places: Mesh.points(places[kept], radii, **lists))


def _sampling(context: Context, prim: Any, counts: Array) -> Sampling:
    def numbers(name: str, kind: Any) -> Array:
        return np.asarray(context.clock.value(prim, name, ()), kind)

    if prim.GetTypeName() == "HermiteCurves":
        return hermite_sampling(counts)
    if prim.GetTypeName() == "NurbsCurves":
        reals = (numbers(name, np.float64) for name in ("knots", "ranges", "pointWeights"))
        return nurbs_sampling(counts, numbers("order", np.int64), *reals)
    kind, basis, wrap = (context.clock.value(prim, name) for name in ("type", "basis", "wrap"))
    if kind == "linear":
        return linear_sampling(counts, wrap == "periodic")
    if basis not in BASES:
        raise InputError(f'its basis "{basis}" is none of {", ".join(BASES)}')
    return cubic_sampling(counts, basis, wrap)


def build_curves(
    context: Context, primvars: Primvars, points: MovingPoints, needs: Needs
) -> tuple[list[Mesh | None], Deformation | None]:
    prim = primvars.prim
    counts = np.asarray(context.clock.value(prim, "curveVertexCounts", ()), np.int64)
    if len(counts) == 0 or points.count == 0:
        return [], None
    if counts.min() < 0 or counts.sum() != points.count:
        raise InputError(f"its curveVertexCounts ask for {counts.sum()} points, and it has {points.count}")
    sampling = _sampling(context, prim, counts)
    sizes = sampling.sizes[sampling.sizes > 0]
    if len(sizes) < len(counts):
        context.report.warn(prim.GetPath(), "the curves with too few points for their basis are left out")
    if len(sizes) == 0:
        return [], None
    varying = sampling.varying_count
    fitting = {"vertex": points.count, "varying": varying, "uniform": len(counts), "faceVarying": varying}

    def spread(primvar: Primvar) -> Array:
        interpolation = primvars.interpolation(primvar, fitting)
        if interpolation in ("constant", None):
            return np.repeat(primvar.values.mean(axis=0, keepdims=True), sizes.sum(), axis=0)
        if interpolation == "uniform":
            return np.repeat(primvar.values, sampling.sizes, axis=0)
        return (sampling.vertex if interpolation == "vertex" else sampling.varying).mix(primvar.values)

    tangents = vectors_of(context.clock.value(prim, "tangents")) if sampling.positions else None
    if tangents is not None and len(tangents) != points.count:
        raise InputError(f"it has {len(tangents)} tangents for {points.count} points")

    def path(controls: Array) -> Array:
        if sampling.positions and tangents is not None:
            return sampling.positions.mix(np.vstack([controls, tangents]))
        return sampling.vertex.mix(controls)

    widths, normals = primvars.built_in("widths"), primvars.built_in("normals")
    radii = np.maximum(spread(widths)[:, 0], 0) / 2 if widths else np.full(sizes.sum(), _thin_width(points.now()) / 2)
    lists = channels([needs], primvars, spread)
    if normals:
        facing = vectors_of(spread(normals))
        return _moving(points, lambda controls: _ribbons(path(controls), sizes, radii, facing, lists))
    basis: Any = "catmull_rom" if sampling.is_coarse else "linear"
    return _moving(points, lambda controls: Mesh.curves(path(controls), radii, sizes, basis, **lists))


def _ribbons(path: Array, sizes: Array, radii: Array, facing: Array, lists: dict[str, Any]) -> Mesh:
    """Flat strips, with a vertex on each side of each point."""
    rank, index = ranks(sizes), np.arange(len(path))
    has_next = rank < np.repeat(sizes, sizes) - 1
    tangents = unit_rows(path[index + has_next] - path[index - (rank > 0)])
    sides = unit_rows(np.cross(tangents, facing))
    positions = np.stack([path - sides * radii[:, None], path + sides * radii[:, None]], axis=1).reshape(-1, 3)
    triangles = (2 * index[has_next, None, None] + np.array([[0, 1, 3], [0, 3, 2]])).reshape(-1, 3)
    doubled: dict[str, Any] = {name: np.repeat(rows, 2, axis=0) for name, rows in lists.items() if name != "attributes"}
    attributes = {name: np.repeat(rows, 2, axis=0) for name, rows in lists["attributes"].items()}
    return Mesh(positions, triangles, np.repeat(np.cross(sides, tangents), 2, axis=0), attributes=attributes, **doubled)
