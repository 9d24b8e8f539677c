# SPDX-License-Identifier: GPL-3.0-or-later
"""The rendered viewport. An edit costs what it changed, and the last picture shows until the next is there."""

from __future__ import annotations

from typing import Any

import angara
import numpy as np

from .axes import TO_BLENDER, Array, world_matrix
from .final import exposed
from .properties import chosen_devices
from .translate.cameras import depth_of_field, viewport_camera
from .translate.geometries import Geometries
from .translate.lamps import translate_lamp
from .translate.objects import Group, flags_of, properties_of, state_of
from .translate.scene import Lamp, Request, Store, Translation
from .translate.settings import sampling

# The kinds of ID whose changes come with those of the objects or materials that use them.
FOLLOWED_BY_THEIR_USERS = {"NODETREE", "CAMERA", "SCREEN", "WORKSPACE", "WINDOWMANAGER", "ACTION", "BRUSH", "TEXT"}
LAYER_SWITCHES = ("use_sky", "use_solid", "use_strand", "use_volumes", "material_override", "world_override")


def _contents(depsgraph: Any, space: Any) -> object:
    """What Blender reports only as a change of the scene."""
    layer = depsgraph.view_layer
    objects = [
        (
            each.original.session_uid,
            each.original.holdout_get(view_layer=layer),
            each.original.indirect_only_get(view_layer=layer),
        )
        for each in depsgraph.objects
        if space is None or each.visible_in_viewport_get(space)
    ]
    scene = depsgraph.scene
    return (
        objects,
        [getattr(layer, name) for name in LAYER_SWITCHES],
        scene.frame_current_final,
        scene.world,
        layer.name,
        [properties_of(each) for each in (scene, layer)],
    )


def _has_own_shape(obj: Any) -> bool:
    """Whether it may change while its data does not. Newer Blenders report a new shape after any edit of a material."""
    if obj.type == "MESH":
        return bool(
            len(obj.modifiers) or obj.original.data.shape_keys or obj.original.mode != "OBJECT" or obj.is_instancer
        )
    return obj.type not in ("LIGHT", "CAMERA")


class LiveScene:
    """Keeps a translation in step with the dependency graph."""

    def __init__(self, depsgraph: Any, space: Any, size: tuple[int, int]) -> None:
        self._store, self._request = Store(Geometries(is_final=False)), Request(size, space)
        self._rebuild(depsgraph, None)

    def _rebuild(self, depsgraph: Any, changed: set[int] | None) -> None:
        self.translation = Translation(depsgraph, self._store, self._request, changed)
        self._contents = _contents(depsgraph, self._request.space)
        # By the ID of an object or of an instancer.
        self._placed: dict[int, list[tuple[Group, angara.ObjectId]]] = {}
        for group, made in self.translation.placed:
            self._placed.setdefault(group.key[0], []).append((group, made))
        self._instanced = {
            group.key[1]
            for group, _ in self.translation.placed
            if group.key[1:] != group.key[:1] and group.is_instanced
        }

    def follow(self, depsgraph: Any, space: Any) -> bool:
        """Returns whether the picture may have changed."""
        updates = [each for each in depsgraph.updates if each.id.id_type not in FOLLOWED_BY_THEIR_USERS]
        edits = [each for each in updates if each.id.id_type not in ("SCENE", "COLLECTION")]
        self._request = Request(self._request.size, space)
        is_same = self._frame_and_objects_stay(depsgraph, edits)
        if not is_same or not all(self._edit(depsgraph, each) for each in edits):
            self._rebuild(depsgraph, {each.id.original.session_uid for each in updates if each.is_updated_geometry})
        return bool(edits) or not is_same

    def _frame_and_objects_stay(self, depsgraph: Any, edits: list[Any]) -> bool:
        # A drag must not look at every object.
        is_drag = (
            edits and all(each.is_updated_transform for each in edits) and not depsgraph.id_type_updated("COLLECTION")
        )
        if is_drag and depsgraph.scene.frame_current_final == self.translation.frame:
            return True
        return _contents(depsgraph, self._request.space) == self._contents

    def _edit(self, depsgraph: Any, update: Any) -> bool:
        """Returns False where the scene must be built anew."""
        changed, translation = update.id, self.translation
        if changed.id_type == "WORLD":
            translation.set_world(depsgraph)
            return True
        if changed.id_type == "MATERIAL":
            return translation.materials.update(changed, translation.look_around(depsgraph))
        if changed.id_type == "LIGHT":
            users = [each for each in depsgraph.objects if each.data and each.data.original == changed.original]
            return bool(users) and all(self._edit_object(depsgraph, each) for each in users)
        if changed.id_type != "OBJECT":
            return not update.is_updated_geometry and changed.id_type != "IMAGE"
        return not (update.is_updated_geometry and _has_own_shape(changed)) and self._edit_object(depsgraph, changed)

    def _edit_object(self, depsgraph: Any, obj: Any) -> bool:
        key, scene = obj.original.session_uid, self.translation.scene
        if key in self._instanced or ((obj.type == "LIGHT" or obj.is_instancer) and key not in self._placed):
            return False
        matrix = np.array(obj.matrix_world, np.float64)
        for group, made in self._placed.get(key, []):
            is_lamp = isinstance(group.content, Lamp)
            if group.is_instanced if is_lamp else group.owner_state != state_of(obj, depsgraph.view_layer):
                return False
            if is_lamp:
                note = self.translation.report.about("Object", obj.name)
                light, size = translate_lamp(
                    obj,
                    matrix,
                    flags_of(obj, None, depsgraph.view_layer),
                    self.translation.look_around(depsgraph),
                    note,
                )
                if light is None:
                    return False
                scene.set_light(made, light)
                scene.set_transform(made, world_matrix(matrix) * [*size, 1])
            elif not self._move(group, made, matrix):
                return False
        return True

    def _move(self, group: Group, made: angara.ObjectId, matrix: Array) -> bool:
        """Instances move with their instancer, as one."""
        if group.parent_matrix is not None:
            if abs(np.linalg.det(group.parent_matrix)) < 1e-20:
                return False
            first = np.array(group.matrices[0]) if len(group.matrices) == 1 else TO_BLENDER
            matrix = matrix @ np.linalg.inv(group.parent_matrix) @ first
        self.translation.scene.set_transform(made, world_matrix(matrix))
        return True


class Viewport:
    """`update` and `look` start a frame, and return at once."""

    def __init__(self) -> None:
        self._devices = chosen_devices()
        self.session = angara.Session(self._devices, "interactive")
        self.live: LiveScene | None = None
        self._started: object = None
        self._shown: object = None

    def update(self, depsgraph: Any, space: Any, size: tuple[int, int]) -> None:
        if self._devices != chosen_devices():
            self._devices, self._started = chosen_devices(), None
            self.session = angara.Session(self._devices, "interactive")
        if self.live is None:
            self.live = LiveScene(depsgraph, space, size)
        elif self.live.follow(depsgraph, space):
            self._started = None

    def look(self, scene: Any, view: Any, size: tuple[int, int], camera: Any = None) -> None:
        """`view` has a viewport's two matrices. `camera` is the one that it looks through."""
        if self.live is None:
            return
        lens, to_world = viewport_camera(view.view_matrix, view.window_matrix, size[0] / size[1])
        if camera is not None and camera.type == "CAMERA" and lens.projection == "perspective":
            lens = lens.replace(**depth_of_field(camera))
        own = scene.angara
        settings = sampling(scene, size).replace(
            samples=min(own.preview_samples or 1 << 20, 1 << 20), denoiser="regression" if own.preview_denoise else None
        )
        if (wanted := (lens, to_world.tolist(), settings)) == self._started:
            return
        made = self.live.translation.scene
        if made.view is None:
            made.add_camera("Viewport's view", lens)
        eye: Any = made.view
        made.set_camera(eye, lens)
        made.set_transform(eye, world_matrix(to_world))
        self.session.restart(made, settings)
        self._started = wanted

    def _latest(self) -> tuple[angara.Snapshot | None, object]:
        snapshot = self.session.snapshot()
        return snapshot, snapshot and (
            snapshot.frame,
            snapshot.reduction,
            snapshot.image.samples_per_pixel,
            snapshot.is_finished,
        )

    @property
    def has_new_picture(self) -> bool:
        return self._latest()[1] != self._shown

    def take_picture(self, scene: Any) -> Array | None:
        """Linear RGBA from the bottom, where there is a new one. It may be smaller than the viewport."""
        snapshot, identity = self._latest()
        if snapshot is None or identity == self._shown:
            return None
        self._shown = identity
        return np.ascontiguousarray(exposed(snapshot.image, scene)[::-1])

    @property
    def status(self) -> str:
        snapshot, lines = self.session.snapshot(), self.live.translation.report.lines if self.live else []
        if error := self.session.error:
            return error
        if snapshot is None:
            return "Loading kernels and the scene"
        text = "Rendering done" if snapshot.is_finished else f"Sample {snapshot.image.samples_per_pixel}"
        return text + (f" | {lines[0]}" if lines else "") + (f" (and {len(lines) - 1} more)" if len(lines) > 1 else "")
