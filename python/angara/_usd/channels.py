"""The lists of a mesh, filled with the primvars that its materials need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._arrays import Array
from .materials import Needs
from .primvars import Primvar, Primvars


def uv_names(needs: Needs, primvars: Primvars) -> tuple[str, ...]:
    """A mesh keeps its usual UVs without a texture too, for the AOV and for materials that replace its own."""
    return needs.uv_sets or tuple(filter(None, [primvars.usual_uvs()]))


def needed_primvars(all_needs: Sequence[Needs], primvars: Primvars) -> list[Primvar]:
    names = {
        name for each in all_needs for name in (*uv_names(each, primvars), each.color, each.alpha, *each.attributes)
    }
    return [primvar for name in names if name and (primvar := primvars.get(name))]


def channels(
    all_needs: Sequence[Needs],
    primvars: Primvars,
    spread: Callable[[Primvar], Array | None],
    parts: Array | None = None,
) -> dict[str, Any]:
    """As keywords of a `Mesh`. `spread` gives a primvar a row for each vertex; `parts` says whose needs each has."""

    def rows(name: str | None, width: int) -> Array | None:
        primvar = primvars.get(name or "")
        return spread(Primvar(primvar.name, primvar.widened(width), primvar.interpolation)) if primvar else None

    def merged(names: Sequence[str | None], width: int, fill: float) -> Array | None:
        found = {name: values for name in set(names) if (values := rows(name, width)) is not None}
        if not found or parts is None or len(set(names)) == 1:
            return found.get(names[0])
        result = np.full((len(parts), width), fill, np.float32)
        for name, values in found.items():
            chosen = np.array([each == name for each in [*names, None]])[parts]
            result[chosen] = values[chosen]
        return result

    lists: dict[str, Any] = {}
    names = [(*uv_names(each, primvars), None, None) for each in all_needs]
    for index, key in enumerate(("uvs", "second_uvs")):
        if (uvs := merged([each[index] for each in names], 2, 0)) is not None:
            lists[key] = uvs * np.array([1, -1], np.float32) + np.array([0, 1], np.float32)
    color, alpha = merged([each.color for each in all_needs], 3, 1), merged([each.alpha for each in all_needs], 1, 1)
    if (either := alpha if color is None else color) is not None:
        colors = lists["colors"] = np.ones((len(either), 4), np.float32)
        colors[:, :3], colors[:, 3:] = (1 if each is None else np.clip(each, 0, 1) for each in (color, alpha))
    wanted = filter(None, map(primvars.get, sorted({name for each in all_needs for name in each.attributes})))
    lists["attributes"] = {each.name: values for each in wanted if (values := spread(each)) is not None}
    return lists
