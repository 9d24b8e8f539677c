"""Walks a stage, and gives each prim an object of its name, so that an object's path is its prim's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._arrays import Array
from .._errors import InputError
from .._types import ObjectId
from .animation import MESH_WINDOW, Animator
from .cameras import camera_of, picture_size
from .context import Context, Piece, reading
from .domes import DOME_TYPES, Domes
from .hierarchy import IDENTITY, Placement, children_of, is_invisible, purpose_of
from .instancing import Copies, PointInstancer, Prototypes
from .limits import MOST_LAMPS, check_instances
from .pieces import Pieces
from .shapes import SIZES
from .survey import Survey

# Up to this many prims within instances get objects of their own. Beyond it, instances become arrays.
MOST_INSTANCED_PRIMS = 20_000
# For motion blur, each instance of a point instancer must be an object.
MOST_BLURRED_INSTANCES = 20_000


class Objects:
    def __init__(self, context: Context, survey: Survey, pieces: Pieces, domes: Domes, animator: Animator) -> None:
        self._context, self._scene, self._clock = context, context.scene, context.clock
        self._survey, self._pieces, self._domes, self._animator = survey, pieces, domes, animator
        self._prototypes = Prototypes(context, pieces, animator, survey.purposes)
        self._is_crowded = survey.instanced_prims > MOST_INSTANCED_PRIMS
        self._instances = self._lamps = 0
        # By their prims' paths.
        self.cameras: dict[Any, ObjectId] = {}

    def add_children(self, prim: Any, obj: ObjectId | None, purpose: str, is_visible: bool = True) -> None:
        # By what they hold: the instances that only differ in where they stand.
        crowds: dict[int, tuple[list[Copies], list[Array]]] = {}
        for child in children_of(prim):
            with reading(child):
                shows = is_visible and not is_invisible(child, self._clock)
                # People hide cameras to tidy up their viewports.
                if not shows and child.GetPath() not in self._survey.camera_ways:
                    continue
                own_purpose, kind = purpose_of(child, purpose), child.GetTypeName()
                placement = Placement(child, self._clock, self._pieces.skeletons.skin(child) if kind in SIZES else None)
                is_plain = kind in ("", "Xform") and not (placement.samples or placement.resets)
                if self._is_crowded and shows and is_plain and child.IsInstance():
                    contents = self._prototypes.contents(child, own_purpose)
                    crowds.setdefault(id(contents), (contents, []))[1].append(placement.at(self._clock.now))
                else:
                    self._add(child, obj, placement, own_purpose, shows)
        for contents, matrices in crowds.values():
            stacked = np.array(matrices) if obj is not None else self._context.to_scene @ np.array(matrices)
            self._place_all((each.placed(stacked) for each in contents), obj)

    def _add(self, prim: Any, parent: ObjectId | None, placement: Placement, purpose: str, is_visible: bool) -> None:
        kind, path = prim.GetTypeName(), prim.GetPath()
        parent = None if placement.resets else parent
        outer = IDENTITY if parent is not None else self._context.to_scene
        matrix = outer @ placement.at(self._clock.now)
        if not np.isfinite(matrix).all():
            self._context.report.warn(path, "its transform is not finite, so it is left out")
            return
        obj = self._scene.add_group(prim.GetName(), matrix[:3], parent)
        if placement.samples:
            self._animator.move(obj, path, placement.samples, lambda time: outer @ placement.at(time))
        if kind == "SkelRoot":
            self._pieces.skeletons.enter(prim)

        is_shown = is_visible and purpose in self._survey.purposes
        if kind == "Camera":
            if camera := camera_of(self._context, prim, picture_size(self._context, self._survey.settings)):
                self._scene.set_camera(obj, camera)
                self.cameras[path] = obj
        elif kind == "PointInstancer":
            if is_visible:
                self._add_instancer(prim, obj, purpose)
            return
        elif is_shown and kind in DOME_TYPES:
            self._domes.add(prim)
        elif is_shown and (piece := self._pieces.of(prim)):
            self._show(obj, piece)

        if self._is_crowded and prim.IsInstance():
            self._place_all(self._prototypes.contents(prim, purpose) if is_visible else (), obj)
        else:
            self.add_children(prim, obj, purpose, is_visible)

    def _show(self, obj: ObjectId, piece: Piece) -> None:
        if piece.light:
            self._scene.set_light(obj, piece.light)
            return
        self._scene.set_mesh_parts(obj, piece.parts)
        if piece.visibility:
            self._scene.set_visibility(obj, piece.visibility)
        self._animator.deform(obj, piece)

    def _place_all(self, all_copies: Iterable[Copies], parent: ObjectId | None) -> None:
        for copies in all_copies:
            piece, matrices = copies.piece, copies.matrices[:, :3]
            self._instances += len(matrices)
            check_instances(self._instances)
            if piece.light:
                self._lamps += len(matrices)
                if self._lamps > MOST_LAMPS:
                    raise InputError(f"its instances make more than {MOST_LAMPS:,} lamps")
                for matrix in matrices:
                    self._scene.add_light(piece.path.name, piece.light, matrix, parent)
                continue
            obj = self._scene.add_group(piece.path.name, matrices[0] if len(matrices) == 1 else IDENTITY, parent)
            self._show(obj, piece)
            if len(matrices) > 1:
                self._scene.set_instances(obj, matrices)
            if copies.primvars:
                self._scene.set_attributes(obj, copies.primvars)

    def _add_instancer(self, prim: Any, obj: ObjectId, purpose: str) -> None:
        instancer = PointInstancer(self._context, prim)
        self._clock.needs_each_frame |= instancer.moves
        if not (
            instancer.moves and self._clock.with_motion and self._add_moving_instances(prim, instancer, obj, purpose)
        ):
            self._place_all(self._prototypes.of_instancer(instancer, purpose), obj)

    def _add_moving_instances(self, prim: Any, instancer: PointInstancer, parent: ObjectId, purpose: str) -> bool:
        """Returns false, having added nothing, where they cannot be followed."""
        if instancer.is_shown.sum() > MOST_BLURRED_INSTANCES:
            self._animator.cannot_follow(prim.GetPath(), f"it has more than {MOST_BLURRED_INSTANCES:,} instances")
            return False
        times = self._clock.now + self._clock.step * np.array(MESH_WINDOW)
        now, moments = instancer.matrices_now(), [instancer.matrices(time) for time in times.tolist()]
        if any(each is None for each in moments):
            self._animator.cannot_follow(prim.GetPath(), "its instances come and go, and it has no velocities")
            return False
        paths = np.array(moments).swapaxes(0, 1)
        for prototype, members in instancer.groups():
            contents = self._prototypes.flattened(prototype, purpose, frozenset(instancer.primvars))
            for index in members.tolist():
                obj = self._scene.add_group(str(index), now[index, :3], parent)
                self._animator.follow(obj, prim.GetPath(), times, paths[index])
                primvars = {name: rows[index : index + 1] for name, rows in instancer.primvars.items()}
                self._place_all((each.placed(IDENTITY[None], primvars) for each in contents), obj)
        return True
