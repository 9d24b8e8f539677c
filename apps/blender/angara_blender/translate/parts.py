# SPDX-License-Identifier: GPL-3.0-or-later
"""What every kind of geometry becomes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import angara
import numpy as np

from ..axes import Array
from ..shading.expressions import uv_attribute
from ..shading.material import Needs
from .arrays import flipped


@dataclass(frozen=True)
class Shape:
    """Where a geometry's points are at one time. A mesh may have normals, for its vertices or its corners."""

    positions: Array
    normals: Array | None = None


@dataclass(frozen=True)
class Part:
    mesh: angara.Mesh
    # Into the object's material slots.
    slot: int
    is_volume: bool = False
    # The grids of a volume.
    grids: tuple[str, ...] = ()
    # The same part in another shape of its geometry, where that can be had.
    reshaped: Callable[[Shape], angara.Mesh] | None = None


@dataclass(frozen=True)
class Reading:
    """A geometry's arrays as Blender gave them. Where they are an earlier frame's, so are its parts."""

    arrays: Mapping[str, Array]
    make_parts: Callable[[], list[Part]]
    # Whatever else decides the parts.
    choices: object = None


def vertex_lists(count: int, needs: Needs, values: Callable[[str], Array | None]) -> dict[str, Any]:
    """The keywords of a mesh for what a material reads. `values` has UV maps under `uv_attribute`'s names."""
    lists: dict[str, Any] = {}
    for key, name in zip(("uvs", "second_uvs"), needs.uv_maps, strict=False):
        uvs = values(uv_attribute(name))
        lists[key] = flipped(np.zeros((count, 2), np.float32) if uvs is None else uvs)
    names = [*needs.attributes, *map(uv_attribute, needs.uv_maps[2:])]
    return lists | {"attributes": {name: found for name in sorted(names) if (found := values(name)) is not None}}


def wanted_names(needs: Needs) -> list[str]:
    return [*sorted(needs.attributes), *map(uv_attribute, needs.uv_maps)]
