"""UsdSkel. USD itself blends and skins the points, so every method and in-between shape works as it defines them."""

from __future__ import annotations

from typing import Any

import numpy as np
from pxr import UsdGeom, UsdSkel, Vt

from .._arrays import Array
from .._errors import InputError
from .context import DRAWN, Context, matrix_of, unit_rows


class Skin:
    """What a skeleton does to one prim. Results are in that prim's own space."""

    def __init__(self, context: Context, skeleton: Any, skinning: Any) -> None:
        self._skeleton, self._skinning = skeleton, skinning
        self._prim = skinning.GetPrim()
        animation = skeleton.GetAnimQuery()
        self._animation = animation if animation else None
        self._shapes = None
        if skinning.HasBlendShapes() and animation:
            self._shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(self._prim))
            self._offsets = self._shapes.ComputeBlendShapePointIndices(), self._shapes.ComputeSubShapePointOffsets()
        self.has_shapes = self._shapes is not None
        self.has_joints: bool = skinning.HasJointInfluences()

        attributes = list(animation.GetPrim().GetAttributes()) if animation else []
        if self.has_joints:
            # The skeleton places the points, so whatever moves only one of the two prims moves them in this one.
            shared = self._prim.GetPath().GetCommonPrefix(skeleton.GetPrim().GetPath())
            for prim in (self._prim, skeleton.GetPrim()):
                while prim.GetPath() != shared:
                    attributes += [each.GetAttr() for each in UsdGeom.Xformable(prim).GetOrderedXformOps()]
                    prim = prim.GetParent()
        self.samples = context.clock.samples(attributes)

    def _to_prim(self, time: float) -> Array:
        """From the skeleton's space."""
        cache = UsdGeom.XformCache(time)
        own, skeleton = (
            matrix_of(cache.GetLocalToWorldTransform(each)) for each in (self._prim, self._skeleton.GetPrim())
        )
        return np.linalg.pinv(own) @ skeleton

    def blended(self, points: Array, time: float) -> Array:
        if not self._shapes or not self._animation:
            return points
        weights = self._animation.ComputeBlendShapeWeights(time)
        known = dict(zip(self._animation.GetBlendShapeOrder(), weights or (), strict=False))
        own = Vt.FloatArray([known.get(name, 0) for name in self._skinning.GetBlendShapeOrder()])
        moved = Vt.Vec3fArray.FromNumpy(points)
        if not self._shapes.ComputeDeformedPoints(*self._shapes.ComputeSubShapeWeights(own), *self._offsets, moved):
            raise InputError("its blend shapes do not fit its points")
        return np.asarray(moved)

    def _skinned(self, point_sets: list[Array], time: float) -> list[Array]:
        joints, matrix = self._skeleton.ComputeSkinningTransforms(time), self._to_prim(time)
        results = []
        for points in point_sets:
            moved = Vt.Vec3fArray.FromNumpy(points)
            if not joints or not self._skinning.ComputeSkinnedPoints(joints, moved, time):
                raise InputError("its joint indices and weights do not fit its points and its skeleton")
            results.append((np.asarray(moved) @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32))
        return results

    def posed(self, points: Array, time: float) -> Array:
        points = self.blended(points, time)
        return self._skinned([points], time)[0] if self.has_joints else points

    def turned(self, normals: Array, owners: Array, point_count: int, time: float) -> Array:
        """Normals after skinning. `owners` gives the point of each."""
        if not self.has_joints:
            return normals
        # Each point moves by an affine map, which four points reveal. They are far apart, against rounding.
        corners = np.vstack([np.zeros(3), 1000 * np.eye(3)]).astype(np.float32)
        origin, *ends = self._skinned([np.tile(each, (point_count, 1)) for each in corners], time)
        x, y, z = (each - origin for each in ends)
        cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=1)
        return unit_rows(np.einsum("ni,nij->nj", normals, cofactors[owners]))

    def rigid_matrix(self, time: float) -> Array:
        """For a prim without points."""
        matrix = self._skinning.ComputeSkinnedTransform(self._skeleton.ComputeSkinningTransforms(time), time)
        return self._to_prim(time) @ matrix_of(matrix)


class Skeletons:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cache = UsdSkel.Cache()
        self._bound: dict[Any, tuple[Any, Any]] = {}

    def enter(self, root: Any) -> None:
        """Call it for a SkelRoot before the prims below it."""
        self._cache.Populate(UsdSkel.Root(root), DRAWN)
        for binding in self._cache.ComputeSkelBindings(UsdSkel.Root(root), DRAWN):
            skeleton = self._cache.GetSkelQuery(binding.GetSkeleton())
            for skinning in binding.GetSkinningTargets():
                self._bound[skinning.GetPrim().GetPath()] = skeleton, skinning

    def skin(self, prim: Any) -> Skin | None:
        skeleton, skinning = self._bound.get(prim.GetPath(), (None, None))
        if skeleton is None or skinning is None:
            return None
        if not skeleton or (
            skinning.HasJointInfluences() and not skeleton.ComputeSkinningTransforms(self._context.clock.now)
        ):
            self._context.report.warn(prim.GetPath(), "its skeleton is broken, so it is not posed")
            return None
        return Skin(self._context, skeleton, skinning)
