"""Values that vary over a prim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import UsdGeom

from .._arrays import Array
from .context import Context

USUAL_UV_NAMES = ("st", "st0", "st_0", "uv", "UVMap", "map1")


@dataclass
class Primvar:
    name: str
    # Of (N, 1 to 4).
    values: Array
    interpolation: str

    @property
    def is_constant(self) -> bool:
        return self.interpolation == "constant" or len(self.values) == 1

    def widened(self, width: int) -> Array:
        """One number fills all columns."""
        own = self.values.shape[1]
        if own == 1:
            return np.repeat(self.values, width, axis=1)
        return self.values[:, :width] if own >= width else np.pad(self.values, ((0, 0), (0, width - own)))


def rows_of(value: Any) -> Array | None:
    """None for what is empty, or holds no numbers."""
    try:
        rows = np.asarray(value, np.float32)
    except (TypeError, ValueError):
        return None
    is_array = type(value).__name__.endswith("Array")
    if value is None or rows.size == 0:
        return None
    rows = rows.reshape(len(rows) if is_array else 1, -1)[:, :4]
    return rows if np.isfinite(rows).all() else np.nan_to_num(rows, posinf=0, neginf=0)


class Primvars:
    """Those of one prim, with the constant ones that it inherits."""

    def __init__(self, context: Context, prim: Any) -> None:
        self._context, self.prim = context, prim
        self._known: dict[str, Primvar | None] = {}

    def get(self, name: str) -> Primvar | None:
        if name not in self._known:
            self._known[name] = self._read(name)
        return self._known[name]

    def _read(self, name: str) -> Primvar | None:
        clock = self._context.clock
        found = UsdGeom.PrimvarsAPI(self.prim).FindPrimvarWithInheritance(name) if name else None
        values = rows_of(clock.read(found.GetAttr())) if found else None
        if not found or values is None:
            return None
        if indices := clock.read(found.GetIndicesAttr()):
            indices = np.asarray(indices, np.int64)
            if indices.max() >= len(values):
                self._context.report.warn(self.prim.GetPath(), f'the indices of its "{name}" do not fit its values')
                return None
            # Exporters mark a corner without a value by -1.
            return Primvar(name, values[np.maximum(indices, 0)], found.GetInterpolation())
        return Primvar(name, values, found.GetInterpolation())

    def built_in(self, name: str) -> Primvar | None:
        """For "normals" and "widths", which are attributes unless a primvar has their name."""
        if primvar := self.get(name):
            return primvar
        attribute = self.prim.GetAttribute(name)
        values = rows_of(self._context.clock.read(attribute))
        return None if values is None else Primvar(name, values, attribute.GetMetadata("interpolation") or "vertex")

    def usual_uvs(self) -> str | None:
        """The name of the UV set for whatever names none."""
        pairs = [
            each.GetPrimvarName()
            for each in UsdGeom.PrimvarsAPI(self.prim).GetPrimvarsWithAuthoredValues()
            if str(each.GetTypeName()).startswith(("texCoord", "float2"))
        ]
        return next((name for name in USUAL_UV_NAMES if name in pairs), pairs[0] if pairs else None)

    def interpolation(self, primvar: Primvar, counts: Mapping[str, int]) -> str | None:
        """Its own where it has as many values as `counts` asks for, else one that fits. Without any, it warns."""
        if primvar.is_constant and not (len(primvar.values) > 1 and len(primvar.values) in counts.values()):
            return "constant"
        for each in (primvar.interpolation, *counts):
            if counts.get(each) == len(primvar.values):
                return each
        text = f'its "{primvar.name}" has a wrong number of values for {primvar.interpolation} interpolation'
        self._context.report.warn(self.prim.GetPath(), text)
        return None
