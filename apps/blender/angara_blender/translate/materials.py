# SPDX-License-Identifier: GPL-3.0-or-later
"""The materials of a scene. One of Blender's becomes several where its objects use it differently."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import angara

from ..report import Report
from ..shading.material import Needs, Shader, default_shader, translate_material
from ..shading.tree import Surroundings
from ..shading.volume_nodes import default_volume
from .volumes import volume_material


@dataclass(frozen=True)
class Use:
    """What Blender keeps on an object, and Angara in a material."""

    holdout: bool = False
    shadow_catcher: bool = False
    light_group: str = ""
    # For a volume: its grids, and the space whose unit of length counts.
    grids: tuple[str, ...] | None = None
    space: str = "world"


def _material(shader: Shader, use: Use) -> angara.Material | None:
    if use.grids is not None:
        volume = shader.volume or (default_volume() if shader.is_default else None)
        if volume is None:
            return None
        return angara.Material(volume=volume_material(volume, use.grids, use.space), light_group=use.light_group)
    if shader.surface is None:
        return None
    changes: dict[str, Any] = {"holdout": use.holdout or shader.surface.holdout, "shadow_catcher": use.shadow_catcher}
    return shader.surface.replace(light_group=use.light_group, **changes)


class Materials:
    def __init__(self, scene: angara.Scene, surroundings: Surroundings, report: Report, needs_uvs: bool) -> None:
        self._scene, self._surroundings, self._report, self._needs_uvs = scene, surroundings, report, needs_uvs
        self._shaders: dict[int, Shader] = {}
        self._ids: dict[tuple[int, Use], angara.MaterialId | None] = {}
        # By the names that they have in the scene.
        self.named: dict[str, Shader] = {}

    def _translated(self, material: Any) -> Shader:
        if material is None:
            shader = default_shader()
        else:
            shader = translate_material(material, self._surroundings, self._report.about("Material", material.name))
        if self._needs_uvs and not shader.needs.uv_maps:
            shader.needs = replace(shader.needs, uv_maps=("",))
        return shader

    def key_of(self, material: Any) -> int:
        """Translates an evaluated material, or None, at its first use."""
        key = 0 if material is None else int(material.original.session_uid)
        if key not in self._shaders:
            self._shaders[key] = self._translated(material)
        return key

    def shader(self, key: int) -> Shader:
        return self._shaders[key]

    def id_of(self, key: int, use: Use) -> angara.MaterialId | None:
        """None where nothing would show."""
        if (key, use) not in self._ids:
            shader = self._shaders[key]
            name = shader.name if shader.name not in self.named else f"{shader.name} ({len(self.named)})"
            material = _material(shader, use)
            self._ids[key, use] = self._scene.add_material(name, material) if material else None
            self.named[name] = shader
        return self._ids[key, use]

    def update(self, material: Any, surroundings: Surroundings) -> bool:
        """Translates it again. Returns False where its objects must follow."""
        key, self._surroundings = material.original.session_uid, surroundings
        if key not in self._shaders:
            return True
        before, now = self._shaders[key], self._translated(material)
        if (
            before.shapes_geometry
            or now.shapes_geometry
            or not _has_all(before.needs, now.needs)
            or now.surface is None
        ):
            return False
        now.needs, self._shaders[key] = before.needs, now
        for (own, use), material_id in self._ids.items():
            if own == key and material_id is not None:
                self._scene.set_material(material_id, _material(now, use))
        return True


def _has_all(given: Needs, wanted: Needs) -> bool:
    has_maps = given.uv_maps[: len(wanted.uv_maps)] == wanted.uv_maps
    return has_maps and wanted.attributes <= given.attributes and wanted.reads_random <= given.reads_random
