# SPDX-License-Identifier: GPL-3.0-or-later
"""Hair curves, point clouds and the hair of particle systems."""

from __future__ import annotations

from typing import Any

import angara
import bpy
import numpy as np

from ..axes import Array
from ..report import Note
from ..shading.input_nodes import ACTIVE_COLOR, CENTRE, GEOMETRY, STRAND
from ..shading.material import Needs
from .arrays import attribute_values, indices, positions_of
from .parts import Part, Reading, Shape, vertex_lists, wanted_names

# In Blender's attribute "curve_type".
POLY, BEZIER, NURBS = 1, 2, 3


def _radii(geometry: Any, count: int, usual: float) -> Array:
    radii = attribute_values(geometry.attributes.get("radius"))
    return np.asarray(np.full(count, usual) if radii is None else np.abs(radii[:, 0]), np.float32)


def _stored(geometry: Any, needs: Needs) -> dict[str, Array]:
    """For each point, or for each strand."""
    found = {}
    for name in wanted_names(needs):
        own = name.partition(":")[2] if name.startswith((GEOMETRY, "uv:")) else None
        if name == "uv:":
            own = next((each.name for each in geometry.attributes if each.data_type == "FLOAT2"), None)
        elif name == ACTIVE_COLOR:
            own = next((each.name for each in geometry.attributes if each.data_type.endswith("_COLOR")), None)
        if own and (values := attribute_values(geometry.attributes.get(own))) is not None:
            found[name] = values
    return found


def _keys(rows: Array) -> Any:
    return lambda shape: angara.Mesh.points(shape.positions[rows], 1)


def _strands(shape: Shape, radii: Array, sizes: Array, named: dict[str, Array], needs: Needs, **more: Any) -> Reading:
    """A strand of one point is left out."""
    starts = np.cumsum(sizes) - sizes
    if "generated" in needs.attributes and len(shape.positions):
        named.setdefault("generated", shape.positions[np.minimum(starts, len(shape.positions) - 1)])
    if STRAND in needs.attributes:
        named[STRAND] = np.ones((len(sizes), 1), np.float32)

    def make_parts() -> list[Part]:
        is_kept = sizes > 1
        rows = np.flatnonzero(is_kept.repeat(sizes))
        if len(rows) == 0:
            return []
        kept = {name: each[is_kept] if len(each) == len(sizes) else each[rows] for name, each in named.items()}
        widths = radii[is_kept] if len(radii) == len(sizes) else radii[rows]
        lists = vertex_lists(len(rows), needs, kept.get)
        mesh = angara.Mesh.curves(shape.positions[rows], widths, sizes[is_kept], more["basis"], **lists)
        return [Part(mesh, more["slot"], reshaped=_keys(rows))]

    return Reading(
        {"positions": shape.positions, "radii": radii, "sizes": sizes, **named}, make_parts, (needs, *more.values())
    )


def _basis(scene: Any) -> str:
    is_linear = getattr(getattr(scene, "cycles_curves", None), "shape", "") == "THICK_LINEAR"
    return "linear" if is_linear else "catmull_rom"


def read_curves(curves: Any, needs: Needs, scene: Any, note: Note) -> Reading:
    positions, types = positions_of(curves), attribute_values(curves.attributes.get("curve_type"))
    if types is not None and np.isin(types, (BEZIER, NURBS)).any():
        note("its Bezier and NURBS curves pass through their control points; resample them for their true shape")
    sizes = np.diff(indices(curves.curve_offset_data)) if len(positions) else np.empty(0, np.int32)
    radii = _radii(curves, len(positions), 0.005)
    is_straight = bpy.app.version >= (5, 0) and types is not None and (types == POLY).all()
    basis = "linear" if is_straight else _basis(scene)
    return _strands(Shape(positions), radii, sizes, _stored(curves, needs), needs, basis=basis, slot=0)


def read_points(cloud: Any, needs: Needs) -> Reading:
    positions, named = positions_of(cloud), _stored(cloud, needs)
    radii = _radii(cloud, len(positions), 0.01)
    if CENTRE in needs.attributes:
        named[CENTRE] = positions

    def make_parts() -> list[Part]:
        if len(positions) == 0:
            return []
        mesh = angara.Mesh.points(positions, radii, **vertex_lists(len(positions), needs, named.get))
        return [Part(mesh, 0, reshaped=_keys(np.arange(len(positions))))]

    return Reading({"positions": positions, "radii": radii, **named}, make_parts, needs)


def hair_modifiers(obj: Any, is_final: bool) -> list[Any]:
    """Those of its particle systems that show as strands."""
    return [
        each
        for each in obj.modifiers
        if each.type == "PARTICLE_SYSTEM"
        and (each.show_render if is_final else each.show_viewport)
        and (each.particle_system.settings.type, each.particle_system.settings.render_type) == ("HAIR", "PATH")
    ]


def _hair_numbers(system: Any) -> range:
    """Where there are children, their parents show only if that is asked for."""
    parents, children = len(system.particles), len(system.child_particles)
    has_children = system.settings.child_type != "NONE" and children > 0
    return (
        range(0 if system.settings.use_parent_particles else parents, parents + children)
        if has_children
        else range(parents)
    )


def hair_shape(obj: Any, modifier: Any, is_final: bool) -> Shape:
    """Blender hands these out only point by point."""
    system = modifier.particle_system
    steps = range((1 << (system.settings.render_step if is_final else system.settings.display_step)) + 1)
    at = system.co_hair
    flat = [x for number in _hair_numbers(system) for step in steps for x in at(obj, particle_no=number, step=step)]
    points = np.nan_to_num(np.array(flat, np.float32)).reshape(-1, len(steps), 3)
    # A strand that ends early has zeros after its end.
    for step in steps[1:]:
        has_ended = ~points[:, step].any(axis=1)
        points[has_ended, step] = points[has_ended, step - 1]
    to_object = np.array(obj.matrix_world.inverted_safe(), np.float32)
    return Shape(points.reshape(-1, 3) @ to_object[:3, :3].T + to_object[:3, 3])


def _hair_radii(settings: Any, points: Array) -> Array:
    lengths = np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2).cumsum(axis=1)
    left = np.maximum(1 - lengths / np.maximum(lengths[:, -1:], 1e-20), 0)
    shape = min(settings.shape, 0.999)
    left **= 1 + shape if shape < 0 else 1 / (1 - shape)
    radii = (settings.tip_radius + left * (settings.root_radius - settings.tip_radius)) * (settings.radius_scale / 2)
    radii[:, -1] *= not settings.use_close_tip
    return np.asarray(radii.ravel(), np.float32)


def _at_roots(obj: Any, modifier: Any, needs: Needs) -> dict[str, Array]:
    """The emitter's UVs, and its colours of bytes on corners, which are the only ones that Blender hands out."""
    system, mesh, found = modifier.particle_system, obj.data, {}
    parents = system.particles

    def of_each(read: Any, **layer: int) -> Array:
        values = [
            read(modifier, particle=parents[min(n, len(parents) - 1)], particle_no=n, **layer)[:]
            for n in _hair_numbers(system)
        ]
        return np.nan_to_num(np.array(values, np.float32))

    for name in needs.uv_maps:
        layers = mesh.uv_layers
        layer = layers.find(name) if name else next((i for i, each in enumerate(layers) if each.active_render), -1)
        if layer >= 0:
            found[f"uv:{name}"] = of_each(system.uv_on_emitter, uv_no=layer)
    colors = [each.name for each in mesh.color_attributes if (each.domain, each.data_type) == ("CORNER", "BYTE_COLOR")]
    for name in needs.attributes:
        own = mesh.attributes.default_color_name if name == ACTIVE_COLOR else name.removeprefix(GEOMETRY)
        if own in colors:
            encoded = of_each(system.mcol_on_emitter, vcol_no=colors.index(own))
            found[name] = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    return found


def read_hair(obj: Any, modifier: Any, needs: list[Needs], scene: Any, is_final: bool) -> Reading:
    settings, count = modifier.particle_system.settings, len(_hair_numbers(modifier.particle_system))
    if count == 0:
        return Reading({}, list)
    slot, shape = min(max(settings.material - 1, 0), len(needs) - 1), hair_shape(obj, modifier, is_final)
    points = shape.positions.reshape(count, -1, 3)
    sizes, named = np.full(count, points.shape[1]), _at_roots(obj, modifier, needs[slot])
    if "generated" in needs[slot].attributes:
        named["generated"] = (points[:, 0] - obj.data.texspace_location) / np.array(obj.data.texspace_size) / 2 + 0.5
    return _strands(shape, _hair_radii(settings, points), sizes, named, needs[slot], basis=_basis(scene), slot=slot)
