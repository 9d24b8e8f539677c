# SPDX-License-Identifier: GPL-3.0-or-later
"""Builds the scene. It is built anew for each frame, from meshes and bitmaps that are kept while they do not change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import angara
import numpy as np

from ..axes import Array, world_matrix
from ..report import Note, Report, reason
from ..shading.tree import Surroundings, tree_of
from .cameras import translate_camera
from .geometries import GEOMETRY_TYPES, Geometries, Piece
from .images import Images
from .lamps import translate_lamp
from .materials import Materials, Use
from .motion import Motion, blurs
from .objects import RAY_KINDS, Group, gather, matrix_array, read_attributes
from .settings import report_settings, set_look
from .world import translate_world

OWNERS_OF_TREES = {"MATERIAL", "WORLD", "LIGHT"}


class Cancelled(Exception):
    """The user has pressed Esc."""


@dataclass
class Body:
    """The geometry of a group, with only the parts that show."""

    pieces: list[Piece]
    parts: list[angara.MeshPart]


@dataclass
class Lamp:
    light: angara.Light
    # What its object's axes are multiplied by.
    size: Array


@dataclass
class Store:
    """What outlasts a translation."""

    geometries: Geometries
    images: Images = field(default_factory=Images)


@dataclass(frozen=True)
class Request:
    """What a translation is for."""

    size: tuple[int, int]
    # A viewport's, or None.
    space: Any = None
    motion: Motion | None = None
    needs_uvs: bool = False
    is_cancelled: Callable[[], bool] = lambda: False


class Translation:
    """`scene` has all but a camera."""

    def __init__(self, depsgraph: Any, store: Store, request: Request, changed: set[int] | None = None) -> None:
        """`changed` are the IDs whose geometry is new since the store's last use, where Blender tells."""
        self.scene, self.report = angara.Scene(), Report()
        self.store, self.request, self._depsgraph = store, request, depsgraph
        # The objects that each group has become.
        self.placed: list[tuple[Group, angara.ObjectId]] = []
        self.has_catcher = False
        self._names: set[str] = set()
        self.surroundings = self.look_around(depsgraph)
        self.materials = Materials(self.scene, self.surroundings, self.report, request.needs_uvs)

        self.frame = self.surroundings.scene.frame_current_final
        store.images.begin(self.surroundings.scene.frame_current)
        store.images.prefetch(tree_of(each) for each in depsgraph.ids if each.id_type in OWNERS_OF_TREES)
        store.geometries.begin(changed)
        for group in gather(depsgraph, request.space, self._prepare):
            self._guarded(group.name, self._place, group)
        store.geometries.end()
        self.set_world(depsgraph)
        report_settings(self.surroundings.scene, self.report)
        set_look(self.scene, self.surroundings.scene)

    @property
    def files(self) -> list[Path]:
        """Those that it has read, besides the .blend files."""
        return self.store.images.files + self.store.geometries.files

    def look_around(self, depsgraph: Any) -> Surroundings:
        return Surroundings(self.store.images, depsgraph.scene_eval, depsgraph.view_layer_eval, self.request.size[1])

    def set_world(self, depsgraph: Any) -> None:
        around = self.look_around(depsgraph)
        world = around.view_layer.world_override or around.scene.world
        world = world and world.evaluated_get(depsgraph)
        self.scene.sky, self.scene.fog = translate_world(
            world, around, self.report.about("World", world and world.name)
        )

    def add_camera(self, obj: Any, is_view: bool = True) -> None:
        """The last one is the view, and only that one is reported on."""
        width, height = self.request.size
        camera = translate_camera(obj, width / height, (self.report if is_view else Report()).about("Camera", obj.name))
        made = self.scene.add_camera(self._unique(obj.name), camera, world_matrix(obj.matrix_world))
        motion = self.request.motion
        if motion and (path := motion.path(((obj.original.session_uid,), ()), obj.matrix_world)):
            motion.move(made, path)

    def _guarded(self, name: str, action: Callable[..., None], *arguments: object) -> None:
        if self.request.is_cancelled():
            raise Cancelled
        try:
            action(*arguments)
        except Exception as error:
            self.report.about("Object", name)(f"it is left out: {reason(error)}")

    def _unique(self, name: str) -> str:
        name = name if name not in self._names else f"{name} ({len(self._names)})"
        self._names.add(name)
        return name

    def _prepare(self, instance: Any, group: Group) -> None:
        obj, note = instance.object, self.report.about("Object", group.name)
        if obj.type == "LIGHT" and instance.show_self:
            self._guarded(group.name, self._prepare_lamp, instance, group, note)
        elif obj.type in GEOMETRY_TYPES:
            self._guarded(group.name, self._prepare_body, instance, group, note)
        else:
            return
        if obj.visible_diffuse and not obj.visible_volume_scatter:
            note("volumes see it all the same")
        linking = obj.light_linking
        if linking.receiver_collection or linking.blocker_collection:
            note("its light and shadow linking is not applied")
        group.tracks_motion = self.request.motion is not None and all(
            blurs(each) for each in (obj, instance.parent) if each
        )

    def _prepare_lamp(self, instance: Any, group: Group, note: Note) -> None:
        light, size = translate_lamp(
            instance.object, np.array(instance.matrix_world), group.flags, self.surroundings, note
        )
        group.content = light and Lamp(light, size)

    def _prepare_body(self, instance: Any, group: Group, note: Note) -> None:
        obj, view_layer, flags = instance.object, self.surroundings.view_layer, group.flags
        given = [slot.material for slot in obj.material_slots] or [None]
        keys = [self.materials.key_of(view_layer.material_override or each) for each in given]
        shaders = [self.materials.shader(key) for key in keys]
        use = Use(flags.holdout, flags.shadow_catcher, flags.light_group)
        space = obj.data.render.space.lower() if obj.type == "VOLUME" else "world"
        body = Body([], [])
        for piece in self.store.geometries.pieces(instance, shaders, self.surroundings, note):
            kept = []
            for part in piece.parts:
                is_surface = not part.is_volume and part.mesh.radii is None
                if not (view_layer.use_volumes if part.is_volume else view_layer.use_solid or not is_surface):
                    continue
                own = replace(use, grids=part.grids, space=space) if part.is_volume else use
                if (material := self.materials.id_of(keys[part.slot], own)) is not None:
                    kept.append(part)
                    body.parts.append(angara.MeshPart(part.mesh, material))
            body.pieces.append(replace(piece, parts=kept))
        if not body.parts:
            return
        group.content, self.has_catcher = body, self.has_catcher or flags.shadow_catcher
        names = {name for each in shaders for name in each.needs.attributes}
        names |= {"random"} if any(each.needs.reads_random for each in shaders) else set()
        read_attributes(self._depsgraph, instance, group, names)

    def _place(self, group: Group) -> None:
        for name in [name for name, values in group.stored.items() if len(values) != len(group.matrices)]:
            self.report.about("Object", group.name)(f'its instances cannot be matched with their "{name}", which is 0')
            del group.stored[name]
        motion = self.request.motion if group.tracks_motion else None
        paths: list[Any] = [None] * len(group.matrices)
        if motion:
            keys = [(group.key, each) for each in group.ids]
            paths = [motion.path(key, matrix) for key, matrix in zip(keys, group.matrices, strict=True)]
        matrices = world_matrix(matrix_array(group.matrices))
        is_lamp = isinstance(group.content, Lamp)
        together = [] if is_lamp else [i for i, path in enumerate(paths) if path is None]
        for rows in [together] * bool(together) + [[i] for i, path in enumerate(paths) if is_lamp or path]:
            made = self._add_lamp(group, matrices[rows[0]]) if is_lamp else self._add_body(group, matrices, rows)
            self.placed.append((group, made))
            if motion and (path := paths[rows[0]]):
                shear = motion.move(made, path, group.content.size if is_lamp else (1, 1, 1))
                if shear is not None and not is_lamp:
                    self.scene.set_instances(made, [shear])
            if motion and not is_lamp:
                motion.deform(self.scene, made, keys[0], group.content.pieces, self.report.about("Object", group.name))

    def _add_lamp(self, group: Group, matrix: Array) -> angara.ObjectId:
        return self.scene.add_light(self._unique(group.name), group.content.light, matrix * [*group.content.size, 1])

    def _add_body(self, group: Group, matrices: Array, rows: list[int]) -> angara.ObjectId:
        scene = self.scene
        made = scene.add_group(self._unique(group.name), matrices[rows[0]] if len(rows) == 1 else np.eye(4))
        scene.set_mesh_parts(made, group.content.parts)
        if group.may_change:
            scene.set_moving(made)
        if len(rows) > 1:
            scene.set_instances(made, matrices[rows])
        if not all(group.flags.visibility):
            scene.set_visibility(
                made, angara.RayVisibility(**dict(zip(RAY_KINDS, group.flags.visibility, strict=True)))
            )
        if group.attributes or group.stored:
            of_instances = {name: np.array(group.attributes[name], np.float32) for name in group.readers} | group.stored
            of_rows = {
                name: np.nan_to_num(values[rows]).reshape(len(rows), -1) for name, values in of_instances.items()
            }
            scene.set_attributes(made, group.attributes | of_rows)
        return made
