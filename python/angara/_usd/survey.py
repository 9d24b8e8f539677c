"""What must be known of the whole stage before any of it is built."""

from __future__ import annotations

from typing import Any

from pxr import Sdf, Usd, UsdGeom, UsdRender

from .._errors import InputError
from .clock import Clock
from .limits import MOST_DEPTH, check_instances
from .stage import all_prims
from .subdivision import wanted_level


class Survey:
    def __init__(self, stage: Any, clock: Clock) -> None:
        self.variant_sets: dict[str, set[str]] = {}
        # For each subdivision surface: its corners, and the level that it would get by itself.
        self.surfaces: list[tuple[int, int]] = []
        # The cameras' paths, and those of all prims above them.
        self.camera_ways: set[Any] = set()
        self.settings = UsdRender.Settings.GetStageRenderSettings(stage).GetPrim()
        purposes = set()
        for prim in all_prims(stage):
            if prim.GetPath().pathElementCount > MOST_DEPTH:
                raise InputError(f"its prims are nested more than {MOST_DEPTH} deep")
            if prim.HasVariantSets() and not prim.IsPrototype():
                for name in prim.GetVariantSets().GetNames():
                    self.variant_sets.setdefault(name, set()).update(prim.GetVariantSet(name).GetVariantNames())
            if purpose := prim.GetAttribute("purpose"):
                purposes.add(purpose.Get())
            kind = prim.GetTypeName()
            if kind == "Mesh" and (surface := wanted_level(prim, clock)):
                self.surfaces.append(surface)
            elif kind == "Camera":
                self.camera_ways.update(prim.GetPath().GetPrefixes())
            elif kind == "RenderSettings" and not self.settings:
                self.settings = prim
        # Stand-ins show only where the stage has nothing better.
        self.purposes = {"default", "render" if "render" in purposes else "proxy"}

        self._sizes: dict[Any, tuple[int, int]] = {}
        # Of the prims within instances, counted for each instance.
        self.instanced_prims = 0
        if stage.GetPrototypes():
            sizes = [self._size(prim.GetPrototype(), 0) for prim in stage.Traverse() if prim.IsInstance()]
            self.instanced_prims = sum(prims for prims, _ in sizes)
            check_instances(sum(shapes for _, shapes in sizes))

    def _size(self, prototype: Any, depth: int) -> tuple[int, int]:
        """Its prims and its shapes, with those of the instances in it."""
        path: Sdf.Path = prototype.GetPath()
        if depth > MOST_DEPTH:
            raise InputError(f"its instances are nested more than {MOST_DEPTH} deep")
        if path not in self._sizes:
            prims = shapes = 0
            for prim in Usd.PrimRange(prototype):
                inner = self._size(prim.GetPrototype(), depth + 1) if prim.IsInstance() else (0, 0)
                prims += 1 + inner[0]
                shapes += prim.IsA(UsdGeom.Gprim) + inner[1]
            self._sizes[path] = prims, shapes
        return self._sizes[path]
