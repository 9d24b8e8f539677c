# SPDX-License-Identifier: GPL-3.0-or-later
"""Gathers the objects of a dependency graph. All instances of one thing become one object."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..axes import Array
from ..shading.input_nodes import INSTANCER, OBJECT, PARTICLE, property_of
from .instance_attributes import stored_on_instances
from .light_groups import light_group_name

RAY_KINDS = ("camera", "shadow", "diffuse", "glossy", "transmission")
ANIMATING_MODIFIERS = {"ARMATURE", "CLOTH", "FLUID", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "OCEAN", "SOFT_BODY", "WAVE"}
PARTICLE_MEMBERS = {"Lifetime": "lifetime", "Location": "location", "Size": "size", "Velocity": "velocity"}
PARTICLE_MEMBERS |= {"Angular Velocity": "angular_velocity"}


@dataclass(frozen=True)
class Flags:
    """An object's switches, with those of its instancer."""

    visibility: tuple[bool, ...]
    holdout: bool
    shadow_catcher: bool
    light_group: str
    pass_index: int
    color: tuple[float, ...]


def flags_of(obj: Any, parent: Any, view_layer: Any) -> Flags:
    both, top = [each for each in (obj, parent) if each], (parent or obj).original
    seen = {kind: all(getattr(each, f"visible_{kind}") for each in both) for kind in RAY_KINDS}
    holdout = obj.is_holdout or top.holdout_get(view_layer=view_layer)
    seen["camera"] &= holdout or not top.indirect_only_get(view_layer=view_layer)
    group = light_group_name(obj.lightgroup or top.lightgroup)
    catches = any(each.is_shadow_catcher for each in both)
    return Flags(tuple(seen.values()), holdout, catches, group, obj.pass_index, tuple((parent or obj).color))


def properties_of(owner: Any) -> object:
    """Its custom properties that an Attribute node can read."""
    return [(name, property_of([owner], name)) for name, value in owner.items() if not hasattr(value, "keys")]


def state_of(obj: Any, view_layer: Any) -> object:
    used = [
        each and each.session_uid
        for each in (obj.original.data, *(slot.material for slot in obj.original.material_slots))
    ]
    return flags_of(obj, None, view_layer), properties_of(obj), used, len(obj.modifiers), obj.instance_type


def group_key(instance: Any) -> tuple[int, ...]:
    """The same for an object, or the instances that one instancer makes of one thing, at every time of a frame."""
    obj = instance.object
    if not instance.is_instance:
        return (obj.original.session_uid,)
    return instance.parent.original.session_uid, instance.instance_object.original.session_uid


def persistent_id(instance: Any) -> tuple[int, ...]:
    """Its ID at each level of instancing, from the innermost, up to Blender's end mark."""
    return tuple(itertools.takewhile((2**31 - 1).__ne__, instance.persistent_id)) if instance.is_instance else ()


@dataclass
class Group:
    """An object, or the instances of one thing."""

    name: str
    # Its topmost parent's.
    asset: str
    key: tuple[int, ...]
    flags: Flags
    # What `prepare` made of its first instance.
    content: Any = None
    # In Blender's world, and for instances their persistent IDs.
    matrices: list[Any] = field(default_factory=list)
    ids: list[tuple[int, ...]] = field(default_factory=list)
    # By the attributes' names: what gives an instance's value, and those values.
    readers: dict[str, Callable[[Any], Any]] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    # Those that geometry nodes have stored, with a row for each instance.
    stored: dict[str, Array] = field(default_factory=dict)
    # Of the object, or of its instancer: all that an edit may change without moving or shaping it.
    owner_state: object = None
    # The matrix of its instancer.
    parent_matrix: Array | None = None
    tracks_motion: bool = False
    # Then it has a tree of its own, so that a change to it does not rebuild that of all that stands still.
    may_change: bool = False

    @property
    def is_instanced(self) -> bool:
        return len(self.key) > 1


def matrix_array(matrices: list[Any]) -> Array:
    """Reading them column by column is three times as fast as numpy's own way."""
    columns = np.fromiter((x for matrix in matrices for column in matrix.col for x in column[:]), np.float64)
    return np.nan_to_num(columns.reshape(-1, 4, 4).transpose(0, 2, 1), posinf=0, neginf=0)


def _is_animated(obj: Any) -> bool:
    own = obj.original
    has_shapes = getattr(own.data, "shape_keys", None) or any(
        each.type in ANIMATING_MODIFIERS for each in own.modifiers
    )
    return bool(own.animation_data or len(own.constraints) or own.rigid_body or has_shapes)


def _new_group(instance: Any, view_layer: Any, is_live: bool) -> Group:
    obj, parent = instance.object, instance.parent if instance.is_instance else None
    ancestry = [obj]
    while ancestry[-1].parent:
        ancestry.append(ancestry[-1].parent)
    group = Group(obj.name, ancestry[-1].name, group_key(instance), flags_of(obj, parent, view_layer))
    group.may_change = is_live or any(_is_animated(each) for each in [*ancestry, parent] if each)
    group.owner_state = state_of(parent or obj, view_layer) if is_live else None
    group.parent_matrix = parent and np.array(parent.matrix_world, np.float64)
    return group


def gather(depsgraph: Any, space: Any, prepare: Callable[[Any, Group], None]) -> list[Group]:
    """`prepare` is called with the first instance of each group. `space` is a viewport's, or None."""
    groups: dict[object, Group] = {}
    view_layer = depsgraph.view_layer
    for instance in depsgraph.object_instances:
        obj = instance.object
        data = obj.data
        if data is None:
            continue
        is_instance = instance.is_instance
        key = (instance.parent, instance.instance_object, data.as_pointer()) if is_instance else obj
        group = groups.get(key)
        if group is None:
            group = groups[key] = _new_group(instance, view_layer, depsgraph.mode == "VIEWPORT")
            if space is None or (instance.parent if is_instance else obj).visible_in_viewport_get(space):
                prepare(instance, group)
        if group.content is None:
            continue
        group.matrices.append(instance.matrix_world.copy())
        if group.tracks_motion:
            group.ids.append(persistent_id(instance))
        for name, reader in group.readers.items():
            group.attributes[name].append(reader(instance))
    return [group for group in groups.values() if group.content is not None]


def _particle_reader(output: str, frame: float) -> Callable[[Any], Any]:
    def value(instance: Any) -> Any:
        index, particles = instance.persistent_id[0], instance.particle_system.particles
        if index >= len(particles):
            return (0, 0, 0) if output in ("Location", "Velocity", "Angular Velocity") else 0
        if output in PARTICLE_MEMBERS:
            return np.array(getattr(particles[index], PARTICLE_MEMBERS[output]))
        if output == "Random":
            return instance.random_id % 2**32 / 2**32
        return index if output == "Index" else frame - particles[index].birth_time

    return value


def _reader(name: str, instance: Any, frame: float) -> Callable[[Any], Any] | None:
    if name == f"{INSTANCER}.uv":
        return lambda each: each.uv[:]
    if name == f"{INSTANCER}.generated":
        return lambda each: (0.5 * np.array(each.orco) - 0.5).tolist()
    if name == f"{OBJECT}.scale":
        return lambda each: abs(each.matrix_world.median_scale)
    if name.startswith(PARTICLE) and instance.particle_system:
        return _particle_reader(name.removeprefix(PARTICLE), frame)
    return None


def read_attributes(depsgraph: Any, instance: Any, group: Group, names: set[str]) -> None:
    """Gives the group the values of those names that its objects have, or what reads them from each instance."""
    obj, frame = instance.object, depsgraph.scene_eval.frame_current_final
    own = {f"{OBJECT}.color": group.flags.color, f"{OBJECT}.index": group.flags.pass_index}
    own[f"{OBJECT}.scale"] = abs(instance.matrix_world.median_scale)
    for name in sorted(names):
        source, _, member = name.partition(":")
        if group.is_instanced and name == "random":
            group.readers[name] = lambda each: each.random_id % 2**32 / 2**32
        elif group.is_instanced and (reader := _reader(name, instance, frame)):
            group.readers[name] = reader
        elif name in own:
            group.attributes[name] = own[name]
        elif f"{source}:" in (OBJECT, INSTANCER):
            system = instance.particle_system
            instancers = [system and system.settings, instance.parent] if f"{source}:" == INSTANCER else []
            found = property_of([*instancers, obj, obj.data], member)
            if (
                instancers
                and group.is_instanced
                and (stored := stored_on_instances(depsgraph, instance, member)) is not None
            ):
                group.stored[name] = np.where(np.isnan(stored), found or 0, stored)
            elif found is not None:
                group.attributes[name] = found
    group.attributes |= {name: [] for name in group.readers}
