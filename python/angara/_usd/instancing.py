"""Prototypes, flattened into pieces that each have an array of matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pxr import UsdGeom, UsdSkel

from .._arrays import Array
from .._errors import InputError
from .animation import Animator
from .clock import varies
from .context import Context, Piece, matrix_of, reading
from .hierarchy import IDENTITY, Placement, children_of, is_invisible, purpose_of
from .limits import MOST_DEPTH, check_instances
from .materials import bound_material
from .pieces import Pieces
from .primvars import Primvars

MOVING_ATTRIBUTES = ("positions", "orientations", "orientationsf", "scales")
RATES = ("velocities", "angularVelocities")


@dataclass
class Copies:
    piece: Piece
    # Of (N, 4, 4), and for each of the piece's `instance_primvars` that is known so far, N rows.
    matrices: Array
    primvars: dict[str, Array] = field(default_factory=dict)

    def placed(self, matrices: Array, primvars: dict[str, Array] | None = None) -> Copies:
        """All of them once for each of these matrices, which may have a row of each primvar."""
        count = len(self.matrices)
        check_instances(count * len(matrices))
        rows = {name: np.tile(values, (len(matrices), 1)) for name, values in self.primvars.items()}
        for name in self.piece.instance_primvars.intersection(primvars or ()).difference(rows):
            rows[name] = np.repeat((primvars or {})[name], count, axis=0)
        if count == 1 and np.array_equal(self.matrices[0], IDENTITY):
            return Copies(self.piece, matrices, rows)
        return Copies(self.piece, (matrices[:, None] @ self.matrices).reshape(-1, 4, 4), rows)


def merged(all_copies: Iterable[Copies]) -> list[Copies]:
    """With each piece once."""
    groups: dict[object, list[Copies]] = {}
    total = 0
    for copies in all_copies:
        total += len(copies.matrices)
        check_instances(total)
        shapes = tuple(sorted((name, rows.shape[1]) for name, rows in copies.primvars.items()))
        groups.setdefault((copies.piece, shapes), []).append(copies)
    return [
        Copies(
            group[0].piece,
            np.concatenate([each.matrices for each in group]),
            {name: np.concatenate([each.primvars[name] for each in group]) for name in group[0].primvars},
        )
        if len(group) > 1
        else group[0]
        for group in groups.values()
    ]


class PointInstancer:
    def __init__(self, context: Context, prim: Any) -> None:
        self._context, self._schema = context, UsdGeom.PointInstancer(prim)
        clock = context.clock
        self.prototypes = [context.stage.GetPrimAtPath(path) for path in self._schema.GetPrototypesRel().GetTargets()]
        self.indices = np.asarray(clock.value(prim, "protoIndices", ()), np.int64)
        check_instances(len(self.indices))
        for index in (self.indices.min(), self.indices.max()) if len(self.indices) else ():
            if not 0 <= index < len(self.prototypes):
                raise InputError(f"its protoIndices name prototype {index}, and it has {len(self.prototypes)}")
        self.moves = any(each and varies(each) for each in map(prim.GetAttribute, MOVING_ATTRIBUTES))
        self.moves |= any(np.any(np.asarray(clock.value(prim, name, ()))) for name in RATES)
        self.is_shown = np.ones(len(self.indices), bool)
        if clock.value(prim, "invisibleIds") or prim.HasAuthoredMetadata("inactiveIds"):
            mask = self._schema.ComputeMaskAtTime(clock.now)
            self.is_shown &= np.array(mask, bool) if len(mask) == len(self.indices) else True

        primvars = Primvars(context, prim)
        names = [each.GetPrimvarName() for each in UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues()]
        self.primvars = {
            name: primvar.values
            for name in names
            if (primvar := primvars.get(name))
            and primvar.interpolation != "constant"
            and len(primvar.values) == len(self.indices)
        }

    def matrices(self, time: float) -> Array | None:
        """Without the prototypes' own. None where the instances at that time are not those of the present."""
        schema, prim, now = self._schema, self._schema.GetPrim(), self._context.clock.now
        if len(self.indices) == 0:
            return np.empty((0, 4, 4))
        has_rates = any(prim.GetAttribute(name).HasAuthoredValue() for name in RATES)
        if time != now and not has_rates and schema.GetIdsAttr().Get(time) != schema.GetIdsAttr().Get(now):
            return None
        # Velocities carry the present's instances to that time. Without them, USD would take only the present's sample.
        found = schema.ComputeInstanceTransformsAtTime(
            time, now if has_rates else time, schema.ExcludeProtoXform, schema.IgnoreMask
        )
        return matrix_of(found) if len(found) == len(self.indices) else None

    def matrices_now(self) -> Array:
        matrices = self.matrices(self._context.clock.now)
        if matrices is None:
            raise InputError(f"its positions, orientations and scales do not fit its {len(self.indices)} protoIndices")
        is_finite = np.isfinite(matrices.sum(axis=(1, 2)))
        if not is_finite.all():
            self._context.report.warn(self._schema.GetPath(), "the instances that are not finite are left out")
            self.is_shown &= is_finite
        return matrices

    def groups(self) -> Iterator[tuple[Any, Array]]:
        """Each prototype in use, with the numbers of its instances."""
        shown = np.flatnonzero(self.is_shown)
        shown = shown[np.argsort(self.indices[shown], kind="stable")]
        counts = np.bincount(self.indices[shown], minlength=len(self.prototypes))
        for prototype, members in zip(self.prototypes, np.split(shown, np.cumsum(counts)[:-1]), strict=False):
            if len(members) and not prototype:
                self._context.report.warn(self._schema.GetPath(), "one of its prototypes does not exist")
            elif len(members) and prototype.IsActive():
                yield prototype, members


class Prototypes:
    """`purpose` is the one that a prim inherits, and `per_instance` names the primvars of the instancers above it."""

    def __init__(self, context: Context, pieces: Pieces, animator: Animator, purposes: set[str]) -> None:
        self._context, self._pieces, self._animator, self._purposes = context, pieces, animator, purposes
        self._contents: dict[object, list[Copies]] = {}
        self._flattened: dict[object, list[Copies] | None] = {}
        self._depth = 0

    def flattened(self, prim: Any, purpose: str, per_instance: frozenset[str]) -> list[Copies]:
        """A prim and all below it, in its parent's space."""
        key = prim.GetPath(), purpose, per_instance
        if key not in self._flattened:
            self._flattened[key] = None
            self._depth += 1
            with reading(prim):
                if self._depth > MOST_DEPTH:
                    raise InputError(f"prototypes are nested more than {MOST_DEPTH} deep")
                self._flattened[key] = self._flatten(prim, purpose_of(prim, purpose), per_instance)
            self._depth -= 1
        if (copies := self._flattened[key]) is None:
            raise InputError(f"its prototype {prim.GetPath()} holds the instancer itself")
        return copies

    def _flatten(self, prim: Any, purpose: str, per_instance: frozenset[str]) -> list[Copies]:
        clock = self._context.clock
        if is_invisible(prim, clock):
            return []
        placement = Placement(prim, clock)
        if placement.resets:
            self._context.report.warn(prim.GetPath(), "resetXformStack is not applied within a prototype")
        if placement.samples:
            self._animator.cannot_follow(prim.GetPath(), "it moves within a prototype")
        if prim.GetTypeName() == "SkelRoot":
            self._pieces.skeletons.enter(prim)
        if prim.GetTypeName() == "PointInstancer":
            instancer = PointInstancer(self._context, prim)
            if instancer.moves:
                self._animator.cannot_follow(prim.GetPath(), "it moves within a prototype")
            found = self.of_instancer(instancer, purpose, per_instance)
        else:
            piece = self._pieces.of(prim, per_instance) if purpose in self._purposes else None
            found = ([Copies(piece, IDENTITY[None])] if piece else []) + self.contents(prim, purpose, per_instance)
        matrix = placement.at(clock.now)
        return found if np.array_equal(matrix, IDENTITY) else [each.placed(matrix[None]) for each in found]

    def contents(self, prim: Any, purpose: str, per_instance: frozenset[str] = frozenset()) -> list[Copies]:
        """What lies below a prim, in its own space. Instances that look alike get the same list."""
        key = (_look_of_instance(self._context, prim) if prim.IsInstance() else prim.GetPath()), purpose, per_instance
        if key not in self._contents:
            below = (self.flattened(child, purpose, per_instance) for child in children_of(prim))
            self._contents[key] = merged(copies for each in below for copies in each)
        return self._contents[key]

    def of_instancer(
        self, instancer: PointInstancer, purpose: str, per_instance: frozenset[str] = frozenset()
    ) -> list[Copies]:
        matrices = instancer.matrices_now()

        def all_copies() -> Iterator[Copies]:
            for prototype, members in instancer.groups():
                chosen: Any = slice(None) if len(members) == len(matrices) else members
                primvars = {name: rows[chosen] for name, rows in instancer.primvars.items()}
                own = matrices[chosen]
                for copies in self.flattened(prototype, purpose, per_instance.union(primvars)):
                    yield copies.placed(own, primvars)

        return merged(all_copies())


def _look_of_instance(context: Context, prim: Any) -> object:
    """Its prototype, and what the prims in it inherit from outside. A skeleton outside may pose each in its own way."""
    if UsdSkel.Root.Find(prim.GetParent()):
        return prim.GetPath()
    material = bound_material(prim)
    primvars = tuple(
        (each.GetName(), str(context.clock.read(each.GetAttr())))
        for each in UsdGeom.PrimvarsAPI(prim).FindInheritablePrimvars()
    )
    animation = prim.GetRelationship("skel:animationSource")
    poses = tuple(animation.GetTargets()) if animation else ()
    return prim.GetPrototype().GetPath(), material and material.GetPath(), primvars, poses
