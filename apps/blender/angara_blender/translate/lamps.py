# SPDX-License-Identifier: GPL-3.0-or-later
"""Lamps, in Blender's units: watts, and a sun's irradiance."""

from __future__ import annotations

import math
from typing import Any

import angara
import numpy as np

from ..axes import Array
from ..report import Note
from ..shading import expressions as ex
from ..shading.spaces import LampSpace
from ..shading.tree import Context, Surroundings
from .lamp_patterns import area_texture, cone_angle, profile_of, tree_emission
from .objects import RAY_KINDS, Flags


def _area(light: Any, scale: Array, emission: ex.Expr) -> tuple[dict[str, Any], Array]:
    """Also what its object's axes are multiplied by."""
    width, height = light.size, light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size
    is_round = light.shape in ("DISK", "ELLIPSE")
    # A lamp without an area still shines in Cycles.
    size = np.maximum(np.array([width, height]) * scale[:2], 1e-4)
    area = size.prod() * (math.pi / 4 if is_round else 1)
    fields: dict[str, Any] = {"type": "disc", "radius": 0.5} if is_round else {"type": "rectangle", "size": (1, 1)}
    fields |= {
        "intensity": 1 / (math.pi * (area if light.normalize else 1)),
        "spread": min(math.degrees(light.spread), 180),
    }
    fields["color" if emission.value else "texture"] = emission.value or area_texture(emission)
    return fields, np.array([*size, 1])


def _point(light: Any, scale: Array, emission: ex.Expr, context: Context) -> dict[str, Any]:
    radius = light.shadow_soft_size
    area = 4 * math.pi * radius**2 if radius > 0 and not light.normalize else 1
    fields = {"type": light.type.lower(), "radius": radius, "intensity": area / (4 * math.pi)}
    fields["soft_falloff"] = light.use_soft_falloff
    if light.type == "SPOT":
        fields["inner_angle"] = fields["outer_angle"] = cone_angle(light, scale)
    has_plain_rim = light.type != "SPOT" or (light.spot_blend == 0 and np.isclose(scale[0], scale[1]))
    if emission.value and has_plain_rim and not context.singletons:
        return fields | {"color": emission.value}
    profile, color = profile_of(light, scale, emission, context)
    return fields | {"ies": profile, "ies_in_candela": True, "color": color}


def _sun(light: Any, emission: ex.Expr, note: Note) -> dict[str, Any]:
    if emission.value is None:
        note("a sun has no pattern, so it has the colour at its centre")
    color = emission.value or angara.evaluate(ex.input_map(emission), [(0, 0, -1)])[0]
    area = 1 if light.normalize or light.angle == 0 else math.pi * math.sin(light.angle / 2) ** 2
    return {"type": "sun", "angle": min(math.degrees(light.angle), 180), "color": color, "intensity": area}


def translate_lamp(
    obj: Any, matrix: Array, flags: Flags, surroundings: Surroundings, note: Note
) -> tuple[angara.Light | None, Array]:
    """With the matrix that its object needs. There is no lamp for one that gives no light."""
    light, scale = obj.data, np.maximum(np.linalg.norm(matrix[:3, :3], axis=0), 1e-12)
    cycles = getattr(light, "cycles", None)
    strength = np.array(light.color) * light.energy * 2**light.exposure
    strength *= np.array(light.temperature_color) if light.use_temperature else 1
    if (strength < 0).any():
        note("its negative light is left out")
    if not (strength > 0).any() or (light.type == "AREA" and cycles and cycles.is_portal):
        return None, np.ones(3)

    if cycles and cycles.max_bounces < surroundings.scene.angara.max_bounces:
        note("its light bounces as often as any other")
    context = Context(surroundings, note, "lamp", LampSpace(light, matrix))
    emission, size = tree_emission(light, context), np.ones(3)
    if context.singletons and light.type not in ("POINT", "SPOT"):
        context.singletons[0].note("a profile works only in a point or spot lamp, so it is even")
    if light.type == "AREA":
        fields, size = _area(light, scale, emission)
    else:
        fields = _sun(light, emission, note) if light.type == "SUN" else _point(light, scale, emission, context)
    fields["color"] = np.maximum(strength * fields.get("color", 1), 0)
    seen = dict(zip(RAY_KINDS, flags.visibility, strict=True))
    fields |= {"visible": seen["camera"] and light.type != "SUN", "casts_shadows": light.use_shadow}
    fields |= {f"visible_to_{kind}": seen[kind] for kind in ("diffuse", "glossy", "transmission")}
    return angara.Light(light_group=flags.light_group, **fields), size / scale
