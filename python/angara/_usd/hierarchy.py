"""Which prims show, and where."""

from __future__ import annotations

from typing import Any

import numpy as np
from pxr import Sdf, UsdGeom

from .._arrays import Array
from .clock import Clock
from .context import DRAWN, matrix_of
from .skeletons import Skin

IDENTITY = np.eye(4)
# Nothing below these is drawn by itself.
CLOSED_TYPES = ("Material", "Shader", "NodeGraph", "GeomSubset", "SkelAnimation", "BlendShape", "OpenVDBAsset")


def children_of(prim: Any) -> list[Any]:
    children = [
        child
        for child in prim.GetFilteredChildren(DRAWN)
        if child.GetSpecifier() != Sdf.SpecifierClass and child.GetTypeName() not in CLOSED_TYPES
    ]
    if len(children) > 1 and "LODRootAPI" in prim.GetAppliedSchemas():
        return [children[min(max(prim.GetAttribute("lod:default:index").Get(), 0), len(children) - 1)]]
    return children


def is_invisible(prim: Any, clock: Clock) -> bool:
    return clock.value(prim, "visibility") == "invisible"


def purpose_of(prim: Any, inherited: str) -> str:
    purpose = prim.GetAttribute("purpose")
    return purpose.Get() if purpose and purpose.HasAuthoredValue() else inherited


class Placement:
    """A prim's transform to its parent's space, or to the world if it `resets` the stack."""

    def __init__(self, prim: Any, clock: Clock, skin: Skin | None = None) -> None:
        """With a skin, it follows its joints as a whole."""
        self._xformable, self._skin = UsdGeom.Xformable(prim), skin if skin and skin.has_joints else None
        self._ops = self._xformable.GetOrderedXformOps() if self._xformable else []
        self.resets: bool = bool(self._xformable) and self._xformable.GetResetXformStack()
        samples = clock.samples(each.GetAttr() for each in self._ops)
        self.samples = sorted({*samples, *self._skin.samples}) if self._skin else samples

    def at(self, time: float) -> Array:
        matrix = matrix_of(self._xformable.GetLocalTransformation(self._ops, time)) if self._ops else IDENTITY
        return matrix @ self._skin.rigid_matrix(time) if self._skin else matrix
