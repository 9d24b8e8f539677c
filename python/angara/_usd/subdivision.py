"""Which meshes are subdivided, and how finely. A stage leaves that to the renderer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._arrays import Array
from .._records import Subdivision
from .clock import Clock
from .context import Context
from .topology import Topology

LEAST_LEVEL, MOST_LEVEL = 2, 4
# A mesh gets more than the least level only up to the first. The second is for all of a stage's together.
MESH_TRIANGLES, STAGE_TRIANGLES = 100_000, 4_000_000
SHARP_FOR_EVER = 10
LINEAR_UVS: dict[str, Any] = {
    "none": "none",
    "cornersOnly": "corners_only",
    "cornersPlus1": "corners_plus1",
    "cornersPlus2": "corners_plus2",
    "boundaries": "boundaries",
    "all": "all",
}


def _triangles(corners: int, level: int) -> int:
    return 2 * corners << 2 * (level - 1) if level > 0 else 0


def is_smooth(prim: Any) -> bool:
    """Whether its normals come from its faces. Those of a mesh that names no scheme count, if it has any."""
    scheme = prim.GetAttribute("subdivisionScheme")
    if scheme.HasAuthoredValue():
        return scheme.Get() in ("catmullClark", "loop")
    return not any(
        (each := prim.GetAttribute(name)) and each.HasAuthoredValue() for name in ("normals", "primvars:normals")
    )


def _is_cage(prim: Any, clock: Clock) -> bool:
    """Catmull-Clark is USD's default, but many who name no scheme mean the polygons, which is what usdview shows."""
    return is_smooth(prim) and (
        prim.GetAttribute("subdivisionScheme").HasAuthoredValue()
        or any(prim.GetAttribute(name).Get(clock.now) for name in ("creaseIndices", "cornerIndices"))
    )


def wanted_level(prim: Any, clock: Clock) -> tuple[int, int] | None:
    """A subdivision surface's corners, and its level."""
    sizes = prim.GetAttribute("faceVertexCounts").Get(clock.now) if _is_cage(prim, clock) else None
    if not sizes:
        return None
    sizes = np.asarray(sizes)
    if sizes.dtype.kind != "i":
        return None
    corners, level = int(sizes.sum(dtype=np.int64)), MOST_LEVEL
    while level > LEAST_LEVEL and _triangles(corners, level) > MESH_TRIANGLES:
        level -= 1
    return corners, level


def finest_level(surfaces: Sequence[tuple[int, int]]) -> int:
    """The highest that keeps a stage's surfaces within their budget."""
    finest = MOST_LEVEL
    while sum(_triangles(corners, min(level, finest)) for corners, level in surfaces) > STAGE_TRIANGLES:
        finest -= 1
    return finest


def subdivision_of(prim: Any, clock: Clock, finest: int) -> Subdivision | None:
    surface = wanted_level(prim, clock) if finest > 0 else None
    if not surface:
        return None
    return Subdivision(
        levels=min(surface[1], finest),
        scheme="loop" if clock.value(prim, "subdivisionScheme") == "loop" else "catmull_clark",
        boundary="keep_corners" if clock.value(prim, "interpolateBoundary") == "edgeAndCorner" else "smooth",
        linear_uvs=LINEAR_UVS.get(clock.value(prim, "faceVaryingLinearInterpolation"), "corners_plus1"),
    )


def creases_of(context: Context, prim: Any, topology: Topology) -> dict[str, Array]:
    """As keywords of `Polygons`. Creases may outlive an edit of their mesh, which usdview still shows."""
    clock, lost = context.clock, "the creases and corners that do not fit its faces are left out"
    indices, lengths, corners = (
        np.asarray(clock.value(prim, name, ()), np.int64)
        for name in ("creaseIndices", "creaseLengths", "cornerIndices")
    )
    sharpness, corner_sharpness = (
        np.clip(np.nan_to_num(np.asarray(clock.value(prim, name, ()), np.float64)), 0, SHARP_FOR_EVER)
        for name in ("creaseSharpnesses", "cornerSharpnesses")
    )
    if (lengths < 1).any() or lengths.sum() != len(indices):
        context.report.warn(prim.GetPath(), lost)
        return {}
    starts = np.delete(np.arange(len(indices)), np.cumsum(lengths) - 1)
    # There is a sharpness for each crease, or for each of their edges.
    if len(sharpness) == len(lengths):
        sharpness = np.repeat(sharpness, lengths - 1)
    if len(sharpness) != len(starts) or len(corner_sharpness) != len(corners):
        context.report.warn(prim.GetPath(), lost)
        return {}
    is_edge, is_corner = topology.has_edges(indices[starts], indices[starts + 1]), np.isin(corners, topology.indices)
    if not (is_edge.all() and is_corner.all()):
        context.report.warn(prim.GetPath(), lost)
    return {
        "creases": np.column_stack([indices[starts], indices[starts + 1], sharpness])[is_edge],
        "sharp_vertices": np.column_stack([corners, corner_sharpness])[is_corner],
    }
