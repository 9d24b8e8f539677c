# SPDX-License-Identifier: GPL-3.0-or-later
"""The attributes that geometry nodes store on instances, at any depth.

Blender does not tell which instance of a geometry an object of its list came from. But that list is in depth-first
order, so walking the geometries in the same way gives the values of the instances of one thing, in their order.
"""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..axes import Array
from .arrays import attribute_values, indices

COMPONENTS = ("mesh", "curves", "pointcloud", "volume")
INSTANCEABLE = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}
# Blender's own limit.
MOST_LEVELS = 8


def _signature(data: Any) -> object:
    """Tells geometries apart, whose addresses differ between the two lists."""
    if isinstance(data, bpy.types.Volume):
        return len(data.grids)
    points = data.attributes.get("position")
    return type(data), points and len(points.data) and (
        len(points.data),
        points.data[0].vector[:],
        points.data[-1].vector[:],
    )


def _rgba(values: Array) -> Array:
    width = values.shape[1]
    filled = np.tile(np.array([0, 0, 0, 1], np.float32), (len(values), 1))
    filled[:, : 3 if width == 1 else width] = values
    return filled


class _Walk:
    """Each function gives a row of RGBA for each instance of the wanted data, which is NaN where it has no value."""

    def __init__(self, depsgraph: Any, data: Any, name: str) -> None:
        self._depsgraph, self._wanted, self._name = depsgraph, _signature(data), name
        self.is_found = False

    def within(self, thing: Any, level: int) -> Array:
        found = [np.empty((0, 4), np.float32)]
        if thing is None or level > MOST_LEVELS:
            return found[0]
        if isinstance(thing, bpy.types.Collection):
            hidden = "hide_render" if self._depsgraph.mode == "RENDER" else "hide_viewport"
            members = [each for each in thing.original.all_objects if not getattr(each, hidden)]
            return np.concatenate(found + [self.within(each, level) for each in members])
        if not isinstance(thing, bpy.types.Object):
            return self._in_geometry(thing, level)
        if thing.instance_type == "COLLECTION":
            found.append(self.within(thing.instance_collection, level + 1))
        elif thing.type in INSTANCEABLE and (evaluated := thing.original.evaluated_get(self._depsgraph)).is_evaluated:
            found.append(self._in_geometry(evaluated.evaluated_geometry(), level))
        return np.concatenate(found)

    def _in_geometry(self, geometry: Any, level: int) -> Array:
        own = [data for name in COMPONENTS if (data := getattr(geometry, name)) and _signature(data) == self._wanted]
        # The outermost object's own mesh is no instance.
        rows = np.full((len(own) * (level > 0), 4), np.nan, np.float32)
        cloud = geometry.instances_pointcloud()
        if cloud is None or len(cloud.points) == 0:
            return rows
        inner = [self.within(each, level + 1) for each in geometry.instance_references()]
        reference = indices(cloud.attributes[".reference_index"].data)
        values: Array = np.concatenate([rows, *(inner[each] for each in reference.tolist())])
        if (stored := attribute_values(cloud.attributes.get(self._name))) is not None:
            self.is_found = True
            outer = _rgba(stored).repeat(np.array([len(each) for each in inner])[reference], axis=0)
            np.copyto(values[len(rows) :], outer, where=np.isnan(values[len(rows) :]))
        return values


def stored_on_instances(depsgraph: Any, instance: Any, name: str) -> Array | None:
    """For all of its instancer's instances of the same thing. The innermost value wins. None where none has one."""
    walk = _Walk(depsgraph, instance.object.data, name)
    values = walk.within(instance.parent, 0)
    return values if walk.is_found else None
