# SPDX-License-Identifier: GPL-3.0-or-later
"""The world: its sky, and the volume that fills it."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import angara
import numpy as np

from ..report import Note, reason
from ..shading import expressions as ex
from ..shading.closures import emission_of, volume_of
from ..shading.material import deep_recursion, homogeneous_medium
from ..shading.tree import Context, Scope, Surroundings, tree_of
from .light_groups import light_group_name


def _atmosphere(own: Any) -> angara.Atmosphere:
    fields = {
        name: getattr(own, name) for name in ("sun_disc", "sun_intensity", "altitude", "air_density", "ozone_density")
    }
    fields |= {name: math.degrees(getattr(own, name)) for name in ("sun_elevation", "sun_rotation", "sun_size")}
    fields["aerosol_density"] = own.aerosol_density if hasattr(own, "aerosol_density") else own.dust_density
    return angara.Atmosphere(multiple_scattering=own.sky_type == "MULTIPLE_SCATTERING", **fields)


def _turn(vector: ex.Expr) -> float | None:
    """In degrees, where it is the direction turned about Z."""
    if vector.kind == "coordinates" and vector.keys["output"] in ("generated", "object"):
        return 0
    if vector.kind != "mapping" or vector.keys["type"] == "NORMAL" or _turn(vector.operands["vector"]) != 0:
        return None
    rotation, operands = vector.operands["rotation"].value, vector.operands
    if rotation is None or any(rotation[:2]) or not operands["location"].equals(0) or not operands["scale"].equals(1):
        return None
    return math.degrees(rotation[2]) * (1 if vector.keys["type"] == "TEXTURE" else -1)


def _plain_sky(radiance: ex.Expr) -> dict[str, Any] | None:
    """Where it is a colour, or one map or sky times a colour, which needs no graph."""
    color = np.ones(3)
    while radiance.kind == "multiply" and (factor := radiance.operands["b"].value) is not None:
        radiance, color = radiance.operands["a"], color * factor
    if radiance.value is not None:
        return {"color": np.maximum(radiance.value, 0)}
    if radiance.kind not in ("sky", "environment_texture") or (rotation := _turn(radiance.operands["vector"])) is None:
        return None
    fields = {"color": np.maximum(color, 0), "rotation": rotation}
    if radiance.kind == "sky":
        return fields
    texture = radiance.keys["texture"]
    is_usual = (
        radiance.keys["projection"] == "equirectangular" and texture.filter == "linear" and not texture.bitmap.tiles
    )
    return (
        fields | {"map": texture.bitmap}
        if is_usual and texture.srgb != (texture.bitmap.samples.dtype.kind == "f")
        else None
    )


def _visibility(world: Any) -> ex.Expr:
    seen, share = getattr(world, "cycles_visibility", None), ex.constant(1)
    rays = {
        kind: ex.node("light_path", "float", {"output": kind})
        for kind in ("camera", "diffuse", "glossy", "transmission")
    }
    for kind, is_of_kind in rays.items() if seen else ():
        if not getattr(seen, kind):
            share *= 1 - (is_of_kind * (1 - rays["transmission"]) if kind in ("diffuse", "glossy") else is_of_kind)
    return share


def _sky(radiance: ex.Expr, context: Context) -> angara.Sky:
    own: dict[str, Any] = {}
    if any(each.kind == "sky" for each in ex.walk([radiance])):
        own["atmosphere"] = _atmosphere(context.singletons[0].node)
    return angara.Sky(**own, **(_plain_sky(radiance) or {"graph": ex.input_map(radiance)}))


def _fog(world: Any, context: Context) -> angara.Fog | None:
    output = Scope.of(world, replace(context, purpose="volume")).output()
    volume = volume_of(output.closure("Volume")) if output else None
    medium = homogeneous_medium(volume) if volume else None
    if volume and not medium:
        context.note("its volume varies or glows, and is left out; put it in a box")
    return angara.Fog(medium) if medium else None


def translate_world(world: Any, surroundings: Surroundings, note: Note) -> tuple[angara.Sky, angara.Fog | None]:
    """There is always a sky, since a file without one would get the studio."""
    if world is None or not surroundings.view_layer.use_sky:
        return angara.Sky(0), None
    plain = angara.Sky(np.maximum(world.color, 0).tolist(), light_group=light_group_name(world.lightgroup))
    if not tree_of(world):
        return plain, None
    context = Context(surroundings, note, "world")
    try:
        with deep_recursion():
            output = Scope.of(world, context).output()
            radiance = emission_of(output.closure("Surface") if output else None) * _visibility(world)
            fog = _fog(world, context) if surroundings.view_layer.use_volumes else None
            return _sky(radiance, context).replace(light_group=light_group_name(world.lightgroup)), fog
    except Exception as error:
        note(f"it has only its viewport colour, since its nodes cannot be rendered: {reason(error)}")
        return plain, None
