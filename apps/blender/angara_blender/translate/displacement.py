# SPDX-License-Identifier: GPL-3.0-or-later
"""True displacement, which moves the vertices of a mesh before it is placed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import angara
import numpy as np

from ..shading.expressions import Expr, input_map, walk
from .parts import Part

# Of a mesh that is cut finer for its displacement.
MOST_TRIANGLES = 4_000_000


@dataclass(frozen=True)
class Move:
    """The displacement of one material slot."""

    slot: int
    offset: Expr
    kind: Any
    uv_maps: tuple[str, ...]

    def identity(self) -> object:
        """Equal for moves that give the same vertices."""
        places = {each: i for i, each in enumerate(walk([self.offset]))}
        nodes = [
            (
                each.kind,
                each.value,
                [places[operand] for operand in each.operands.values()],
                _without_bitmaps(each.keys),
            )
            for each in places
        ]
        bitmaps = tuple(each.keys["texture"].bitmap for each in places if "texture" in each.keys)
        return self.slot, self.kind, repr(nodes), bitmaps


def _without_bitmaps(keys: Any) -> dict[str, object]:
    return {key: np.asarray(value).tolist() if key == "matrix" else value for key, value in keys.items()}


def dicing_length(obj: Any, scene: Any, height: int) -> float | None:
    """With Cycles' adaptive subdivision: about how long an edge should be, in the mesh's units."""
    last, cycles = obj.modifiers[-1] if len(obj.modifiers) else None, getattr(scene, "cycles", None)
    if last is None or last.type != "SUBSURF" or cycles is None:
        return None
    if hasattr(last, "use_adaptive_subdivision"):
        is_adaptive, pixels = last.use_adaptive_subdivision, last.adaptive_pixel_size
        if is_adaptive and last.adaptive_space == "OBJECT":
            return float(last.adaptive_object_edge_length * cycles.dicing_rate)
    else:
        is_adaptive = cycles.feature_set == "EXPERIMENTAL" and obj.cycles.use_adaptive_subdivision
        pixels = obj.cycles.dicing_rate
    camera = cycles.dicing_camera or scene.camera
    if not is_adaptive or camera is None or camera.type != "CAMERA":
        return None
    distance = max((camera.matrix_world.translation - obj.matrix_world.translation).length, obj.dimensions.length / 4)
    view = camera.data.ortho_scale if camera.data.type == "ORTHO" else 2 * distance * math.tan(camera.data.angle_y / 2)
    length = view / height * pixels * cycles.dicing_rate / max(np.abs(obj.matrix_world.to_scale()).max(), 1e-9)
    # In steps, so that a camera that moves does not cut the mesh anew in each frame.
    return float(2 ** round(math.log2(max(length, 1e-9))))


def _subdivision(parts: Sequence[Part], length: float | None) -> angara.Subdivision | None:
    if length is None:
        return None
    count = sum(len(part.mesh.triangles) for part in parts)
    corners = np.concatenate([part.mesh.positions[part.mesh.triangles[:: count // 1000 + 1]] for part in parts])
    edge = float(np.median(np.linalg.norm(corners[:, 1] - corners[:, 0], axis=1)))
    levels = min(
        math.ceil(math.log2(max(edge / length, 1))), int(math.log(max(MOST_TRIANGLES / 1.5 / count, 1), 4)), 12
    )
    return angara.Subdivision(levels, "linear") if levels > 0 else None


def displaced(parts: Sequence[Part], moves: Sequence[Move], length: float | None) -> list[Part]:
    """The parts move as one surface, so that no crack opens between them."""
    displacements = [
        angara.Displacement(input_map(move.offset, move.uv_maps), move.kind, midlevel=0, parts=[index])
        for move in moves
        for index, part in enumerate(parts)
        if part.slot == move.slot
    ]
    if not displacements:
        return list(parts)
    scene = angara.Scene()
    obj = scene.add_group("displaced")
    scene.set_mesh_parts(obj, [angara.MeshPart(part.mesh) for part in parts])
    scene.refine(obj, _subdivision(parts, length), displacements)
    return [Part(made.mesh, part.slot) for made, part in zip(scene.mesh_parts(obj), parts, strict=True)]
