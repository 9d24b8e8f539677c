"""What each kind of prim shows."""

from __future__ import annotations

from typing import Any

from pxr import Usd, UsdGeom, UsdLux

from .._mesh import Mesh
from .._records import MeshPart
from .context import Context, Deformation, Piece, shared_path
from .curves import build_curves, build_points
from .images import Images
from .lights import LAMP_TYPES, Lamps, glow_of
from .materials import Look, Materials
from .meshes import MeshBuilder, material_subsets
from .moving_points import MovingPoints
from .primvars import Primvar, Primvars
from .shapes import SIZES, build_patch, build_shape
from .skeletons import Skeletons, Skin
from .volumes import Volumes

MESH_TYPES = ("Mesh", "TetMesh")
CURVE_TYPES = ("BasisCurves", "NurbsCurves", "HermiteCurves")
POINT_TYPES = (*MESH_TYPES, *CURVE_TYPES, "Points")


def _is_foreign_object(prim: Any) -> bool:
    """Whether it has a type from a renderer's plug-in, and would show or shine there."""
    kind = prim.GetTypeName()
    if not kind or Usd.SchemaRegistry.IsConcrete(kind):
        return False
    is_placed = any(map(prim.HasAttribute, ("xformOpOrder", "extent", "points")))
    return is_placed or any(word in kind for word in ("Light", "Procedural", "Volume"))


class _MeanPrimvars(Primvars):
    """For a shape whose faces USD does not define."""

    def get(self, name: str) -> Primvar | None:
        primvar = super().get(name)
        return primvar and Primvar(name, primvar.values.mean(axis=0, keepdims=True), "constant")


class Pieces:
    def __init__(self, context: Context, images: Images, lamps: Lamps, finest_level: int) -> None:
        self._context, self._lamps, self._finest_level = context, lamps, finest_level
        self._materials, self._volumes = Materials(context, images), Volumes(context)
        self.skeletons = Skeletons(context)
        self._geometry: dict[object, tuple[list[Mesh | None], Deformation | None]] = {}
        self._volume_parts: dict[Any, MeshPart | None] = {}

    def of(self, prim: Any, per_instance: frozenset[str] = frozenset()) -> Piece | None:
        """`per_instance` names the primvars of the point instancers above it."""
        kind = prim.GetTypeName()
        if kind in POINT_TYPES or kind in SIZES or kind == "NurbsPatch":
            return self._surface(prim, per_instance)
        if kind in LAMP_TYPES:
            return self._lamps.piece(prim)
        if kind == "Volume":
            if shared_path(prim) not in self._volume_parts:
                self._volume_parts[shared_path(prim)] = self._volumes.part(prim)
            part = self._volume_parts[shared_path(prim)]
            return Piece(prim.GetPath(), [part]) if part else None
        # A portal only guides the sampling of a dome.
        is_light = prim.HasAPI(UsdLux.LightAPI) and kind != "PortalLight"
        if is_light or prim.IsA(UsdGeom.Gprim) or kind == "GenerativeProcedural" or _is_foreign_object(prim):
            self._context.report.ignore(f"prims of the type {kind}")
        return None

    def _surface(self, prim: Any, per_instance: frozenset[str]) -> Piece | None:
        kind = prim.GetTypeName()
        primvars = (Primvars if kind in POINT_TYPES else _MeanPrimvars)(self._context, prim)
        glow = glow_of(self._context, prim)
        owners = [prim, *(material_subsets(prim) if kind in MESH_TYPES else ())]
        looks = [self._materials.look(each, primvars, per_instance, glow) for each in owners]
        skin = self.skeletons.skin(prim) if kind in POINT_TYPES else None
        # Instances share their meshes, unless their skeletons or their materials need other vertices.
        needs = tuple((look.needs, look.displacement and look.material) for look in looks)
        key = prim.GetPath() if skin else shared_path(prim), needs
        if key not in self._geometry:
            self._geometry[key] = self._build(primvars, looks, skin)
        meshes, deformation = self._geometry[key]
        used = [(mesh, look) for mesh, look in zip(meshes, looks, strict=False) if mesh is not None]
        if not used:
            return None
        return Piece(
            prim.GetPath(),
            [MeshPart(mesh, look.material) for mesh, look in used],
            deformation,
            instance_primvars=frozenset(name for _, look in used for name in look.instance_primvars),
        )

    def _build(
        self, primvars: Primvars, looks: list[Look], skin: Skin | None
    ) -> tuple[list[Mesh | None], Deformation | None]:
        context, prim = self._context, primvars.prim
        kind = prim.GetTypeName()
        if kind not in POINT_TYPES:
            return [build_shape(context, prim) if kind in SIZES else build_patch(context, prim)], None
        points = MovingPoints(context, prim, skin)
        if kind in MESH_TYPES:
            return MeshBuilder.build(context, primvars, points, looks, self._finest_level)
        if kind in CURVE_TYPES:
            return build_curves(context, primvars, points, looks[0].needs)
        return build_points(context, primvars, points, looks[0].needs)
