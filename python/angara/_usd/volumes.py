"""Volumes, from the OpenVDB files of their fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import UsdGeom, UsdVol

from .._arrays import Array
from .._grid import Grid
from .._material import Material
from .._mesh import Mesh
from .._native import call
from .._records import MeshPart, PrincipledVolume
from .context import Context, matrix_of
from .materials import bound_material
from .primvars import Primvars


@dataclass
class _Field:
    file: Mesh
    grid: str
    # To the volume's space.
    matrix: Array


class Volumes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._files: dict[str, Mesh] = {}

    def part(self, prim: Any) -> MeshPart | None:
        """Its field "density" scatters light, in the colour of its field "color" or else in its display colour."""
        paths = UsdVol.Volume(prim).GetFieldPaths()
        if not paths:
            return None
        density_name = "density" if "density" in paths else min(paths)
        color_name = next((name for name in ("color", "Cd", "albedo") if name in paths and name != density_name), None)
        for name in paths.keys() - {density_name, color_name}:
            self._context.report.ignore(f'the volume field "{name}"')
        if bound_material(prim):
            self._context.report.ignore("the materials of volumes")
        density = self._field(prim, density_name, paths[density_name])
        color = self._field(prim, color_name, paths[color_name]) if color_name else None
        if density is None:
            return None

        fields = [density, *filter(None, [color])]
        mesh, names = density.file, [each.grid for each in fields]
        if not all(each.file is mesh and np.allclose(each.matrix, np.eye(4)) for each in fields):
            names = ["density", "color"][: len(fields)]
            mesh = Mesh.volume(dict(zip(names, map(_placed_grid, fields), strict=True)))
        display = Primvars(self._context, prim).get("displayColor")
        albedo = np.clip(display.widened(3)[0], 0, 1) if display else 1 if color else 0.5
        volume = PrincipledVolume(
            color=albedo,
            density_attribute=names[0],
            color_attribute=names[1] if color else "",
            temperature_attribute="",
        )
        return MeshPart(mesh, self._context.scene.add_material(prim.GetName(), Material(volume=volume)))

    def _field(self, volume: Any, name: str, path: Any) -> _Field | None:
        context, prim = self._context, self._context.stage.GetPrimAtPath(path)
        if not prim or not prim.IsA(UsdVol.OpenVDBAsset):
            context.report.warn(volume.GetPath(), f'its field "{name}" is no OpenVDBAsset, and is left out')
            return None
        file_name, layer = context.asset(prim.GetAttribute("filePath"))
        asset = context.files.locate(file_name, layer)
        if asset is None:
            context.report.warn(path, f"its file {context.files.why_missing(file_name)}")
            return None
        if asset not in self._files:
            self._files[asset] = Mesh.load_volume(context.files.on_disk(asset))
        grid, index = context.clock.value(prim, "fieldName") or name, context.clock.value(prim, "fieldIndex", 0)
        grids = call("volume_grid_names", mesh=self._files[asset])
        grid = f"{grid}[{index}]" if f"{grid}[{index}]" in grids else grid
        if grid not in grids:
            context.report.warn(path, f'"{file_name}" has no grid "{grid}"; it has {", ".join(grids)}')
            return None
        matrix = np.eye(4)
        if path.HasPrefix(volume.GetPath()):
            matrix = matrix_of(UsdGeom.XformCache(context.clock.now).ComputeRelativeTransform(prim, volume)[0])
            context.clock.needs_each_frame |= UsdGeom.Xformable(prim).TransformMightBeTimeVarying()
        return _Field(self._files[asset], grid, matrix)


def _placed_grid(field: _Field) -> Grid:
    grid = (field.file.grids or {})[field.grid]
    return Grid(grid.values, field.matrix @ grid.transform.matrix, grid.background)
