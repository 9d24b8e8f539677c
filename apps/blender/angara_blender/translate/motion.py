# SPDX-License-Identifier: GPL-3.0-or-later
"""Where things are at other times of a frame, for motion blur and for the Vector pass."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import angara
import mathutils
import numpy as np

from ..axes import TO_ANGARA, Array
from ..report import Note
from .geometries import GEOMETRY_TYPES, Piece, shapes_of
from .objects import group_key, persistent_id
from .parts import Shape

ANIMATION = "motion"
# In frames, from a frame to the middle of its shutter, for a shutter of 1.
SHUTTER_CENTRES = {"START": 0.5, "CENTER": 0.0, "END": -0.5}
MOST_STEPS = 4


@dataclass
class Moment:
    """By a group's key and an instance's persistent ID."""

    matrices: dict[object, Any] = field(default_factory=dict)
    shapes: dict[object, dict[str, Shape]] = field(default_factory=dict)


def _may_deform(instance: Any) -> bool:
    owners = [each.original for each in (instance.object, instance.parent) if each]
    return any(len(each.modifiers) or each.type != "MESH" or each.data.shape_keys for each in owners if each.data)


def blurs(obj: Any, what: str = "use_motion_blur") -> bool:
    return not hasattr(obj, "cycles") or (obj.cycles.use_motion_blur and bool(getattr(obj.cycles, what)))


def _look(depsgraph: Any) -> Moment:
    moment, seen = Moment(), set()
    for instance in depsgraph.object_instances:
        obj = instance.object
        key = group_key(instance), persistent_id(instance)
        moment.matrices[key] = instance.matrix_world.copy()
        if obj.type in GEOMETRY_TYPES and (user := (key[0], obj.data.as_pointer())) not in seen:
            seen.add(user)
            if _may_deform(instance) and blurs(obj, "use_deform_motion"):
                moment.shapes[key] = shapes_of(obj, is_final=True)
    return moment


class Motion:
    """Times are in frames from the frame that is rendered, and a frame takes a second."""

    def __init__(self, depsgraph: Any, set_frame: Callable[[int, float], None], for_vectors: bool) -> None:
        """Looks at the other times, and leaves the dependency graph at the middle one."""
        scene = depsgraph.scene_eval
        self._shutter = 0 if for_vectors else scene.render.motion_blur_shutter
        centre = SHUTTER_CENTRES[scene.render.motion_blur_position] * self._shutter
        steps = max((each.cycles.motion_steps for each in depsgraph.objects if hasattr(each, "cycles")), default=1)
        reach, count = (1, 3) if for_vectors else (self._shutter / 2, 1 + 2 ** min(steps, MOST_STEPS))
        self.times: list[float] = np.linspace(-reach, reach, count).tolist()
        self._moments: list[Moment | None] = []
        self._channels: list[angara.AnimationChannel] = []
        self._frame = scene.frame_current_final
        self._set_frame = set_frame
        for time in self.times:
            if time != 0:
                self._go(centre + time)
            self._moments.append(_look(depsgraph) if time != 0 else None)
        self._go(centre)

    def _go(self, offset: float) -> None:
        time = self._frame + offset
        self._set_frame(math.floor(time), time - math.floor(time))

    def return_to_frame(self) -> None:
        self._go(0)

    def animate(self, scene: angara.Scene) -> None:
        """Call it once all has been moved."""
        if self._channels:
            scene.add_animation(angara.Animation(ANIMATION, self._channels))
        if scene.animations:
            scene.pose = angara.Pose(0, ANIMATION, self._shutter, fps=1)

    def path(self, key: object, now: Any) -> list[Any] | None:
        """An instance's matrices at all times, or None where it stands still."""
        matrices = [each.matrices.get(key, now) if each else now for each in self._moments]
        return matrices if any(each != now for each in matrices) else None

    def move(self, obj: angara.ObjectId, matrices: Sequence[Any], size: Any = (1, 1, 1)) -> Array | None:
        """Returns the shear of the middle one where it has any, which no track holds. `size` multiplies the scale."""
        turn = mathutils.Matrix(TO_ANGARA.tolist())
        tracks: dict[Any, list[float]] = {"translation": [], "rotation": [], "scale": []}
        before, shears = None, []
        for matrix in (np.array(turn @ each) for each in matrices):
            axes, upper = np.linalg.qr(matrix[:3, :3])
            signs = np.where(np.diag(upper) < 0, -1.0, 1.0)
            signs[0] *= np.sign(np.linalg.det(axes * signs))
            scale = np.diag(upper) * signs
            rotation = mathutils.Matrix((axes * signs).tolist()).to_quaternion()
            before = rotation = -rotation if before is not None and before.dot(rotation) < 0 else rotation
            shears.append(upper / np.where(np.diag(upper) == 0, 1, np.diag(upper))[:, None])
            tracks["translation"] += matrix[:3, 3].tolist()
            tracks["rotation"] += [*rotation[1:], rotation[0]]
            tracks["scale"] += (scale * size).tolist()
        self._channels += [
            angara.AnimationChannel(what, obj, angara.Track(self.times, each)) for what, each in tracks.items()
        ]
        shear = shears[len(shears) // 2]
        return np.column_stack([shear, np.zeros(3)]) if np.abs(np.triu(shear, 1)).max() > 1e-4 else None

    def deform(
        self, scene: angara.Scene, obj: angara.ObjectId, key: object, pieces: Sequence[Piece], note: Note
    ) -> None:
        """`pieces` hold the object's parts."""
        keys, moves = [], False
        for piece in pieces:
            shapes = [each and each.shapes.get(key, {}).get(piece.name) for each in self._moments]
            known = [each for each in shapes if each]
            is_still = all(np.array_equal(each.positions, piece.positions) for each in known)
            fits = all(len(each.positions) == len(piece.positions) for each in known)
            if not is_still and not (fits and all(part.reshaped for part in piece.parts)):
                note("its change of shape is not blurred, since it is displaced or its number of points changes")
                return
            moves |= not is_still
            for part in piece.parts:
                keys += [
                    part.reshaped(each) if each and part.reshaped and not is_still else part.mesh for each in shapes
                ]
        if moves and keys:
            scene.add_mesh_keys(obj, self.times, keys, ANIMATION)
