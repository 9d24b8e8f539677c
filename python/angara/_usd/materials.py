"""The scene's materials. One of USD's may become several, since the primvars of its prim have a say."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pxr import UsdShade

from .._graph import node
from .._material import Material
from .._records import InputMap
from .._types import MaterialId
from .context import Context, reading, shared_path
from .images import Images
from .networks import DEFAULTS, Image, Lookup, Networks, Numbers, Source, Surface, has_preview_surface
from .primvars import Primvars
from .textures import graph_of, input_of, is_opaque_alpha, shows_border

INPUT_NAMES = {
    "diffuseColor": "base_color",
    "emissiveColor": "emission",
    "specularColor": "specular_color",
    "normal": "normal",
    "metallic": "metallic",
    "roughness": "roughness",
    "clearcoat": "clearcoat",
    "clearcoatRoughness": "clearcoat_roughness",
    "opacity": "opacity",
    "ior": "ior",
}
DISPLAY = Surface(
    {**DEFAULTS, "diffuseColor": Lookup("displayColor", (0.5, 0.5, 0.5)), "opacity": Lookup("displayOpacity", (1,))},
    is_presence=True,
)
DISPLAY_PRIMVARS = ("displayColor", "displayOpacity")
# A rougher sheet would blur what lies behind it, which a preview surface never does.
ROUGHEST_GLASS = 0.3


@dataclass(frozen=True)
class Needs:
    """The primvars that a material reads from its mesh's vertices, by where it expects them."""

    uv_sets: tuple[str, ...] = ()
    color: str | None = None
    alpha: str | None = None
    attributes: frozenset[str] = frozenset()


@dataclass
class Look:
    material: MaterialId
    needs: Needs
    instance_primvars: frozenset[str] = frozenset()
    displacement: InputMap | None = None


@dataclass
class _Wiring:
    """How a surface meets one prim. Each input is a constant, the name of an attribute, or a `_Placed` image."""

    inputs: dict[str, Any] = field(default_factory=dict)
    uv_sets: list[str] = field(default_factory=list)
    vertex_colors: dict[str, str] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    instance_primvars: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Placed:
    uv_set: int
    has_border: bool


@dataclass(frozen=True)
class Glow:
    """Of a prim that is a lamp. Where it `is_tinted`, the material's own emission multiplies the radiance."""

    radiance: Numbers
    is_tinted: bool


def bound_material(prim: Any) -> Any:
    """The one for final pictures, unless only the one for previews can be read. None without any."""
    binding = UsdShade.MaterialBindingAPI(prim)
    full, preview = (binding.ComputeBoundMaterial(purpose)[0].GetPrim() for purpose in ("full", "preview"))
    if full and (full == preview or not preview or has_preview_surface(full)):
        return full
    return preview or None


class Materials:
    def __init__(self, context: Context, images: Images) -> None:
        self._context = context
        self._networks = Networks(context, images)
        self._surfaces: dict[Any, Surface | None] = {}
        self._looks: dict[object, Look] = {}
        self._lost: dict[Any, Any] = {}

    def look(self, prim: Any, primvars: Primvars, per_instance: frozenset[str], glow: Glow | None = None) -> Look:
        """Of a prim or one of its subsets. `per_instance` names the primvars of the instancers above it."""
        material = bound_material(prim)
        if not material and (lost := self._lost_material(prim)):
            self._context.report.warn(prim.GetPath(), f"its material {lost} is missing, or is no Material")
        path = shared_path(material) if material else None
        if material and path not in self._surfaces:
            with reading(material):
                self._surfaces[path] = self._networks.surface(material)
        surface = self._surfaces.get(path)
        if not (material or glow or any(primvars.get(name) or name in per_instance for name in DISPLAY_PRIMVARS)):
            return Look(MaterialId(0), Needs())
        wiring = self._wire(surface or DISPLAY, primvars, per_instance)
        is_double_sided = bool(self._context.clock.value(primvars.prim, "doubleSided", False))
        is_double_sided &= glow is not None or wiring.inputs["emissiveColor"] != (0, 0, 0)
        needs = Needs(
            tuple(wiring.uv_sets),
            wiring.vertex_colors.get("diffuseColor"),
            wiring.vertex_colors.get("opacity"),
            frozenset(wiring.attributes),
        )
        key = path, tuple(wiring.inputs.values()), needs.alpha, is_double_sided, glow
        if key not in self._looks:
            made = _material(surface or DISPLAY, wiring, glow).replace(double_sided=is_double_sided)
            name = material.GetName() if material else "displayColor"
            self._looks[key] = Look(
                self._context.scene.add_material(name, made), needs, displacement=_displacement(surface, wiring)
            )
        known = self._looks[key]
        return Look(known.material, needs, frozenset(wiring.instance_primvars), known.displacement)

    def _lost_material(self, prim: Any) -> Any:
        """For a prim without a material: the path that it or the nearest prim above it binds, if any."""
        if prim.IsPseudoRoot():
            return None
        if (binding := prim.GetRelationship("material:binding")) and (targets := binding.GetTargets()):
            return targets[0]
        parent = prim.GetParent()
        if parent not in self._lost:
            self._lost[parent] = self._lost_material(parent)
        return self._lost[parent]

    def _wire(self, surface: Surface, primvars: Primvars, per_instance: frozenset[str]) -> _Wiring:
        wiring = _Wiring()
        for name, source in surface.inputs.items():
            if isinstance(source, Image):
                wiring.inputs[name] = (1,) if is_opaque_alpha(source) else self._place(source, primvars, wiring)
            elif not isinstance(source, Lookup):
                wiring.inputs[name] = source
            elif (primvar := primvars.get(source.name)) is None:
                wiring.inputs[name] = source.name if source.name in per_instance else source.fallback
                wiring.instance_primvars |= {source.name} & per_instance
            elif len(primvar.values) == 1:
                wiring.inputs[name] = tuple(primvar.widened(len(source.fallback))[0].tolist())
            elif name in ("diffuseColor", "opacity"):
                wiring.inputs[name] = (1,) * len(source.fallback)
                wiring.vertex_colors[name] = source.name
            else:
                wiring.inputs[name] = source.name
                wiring.attributes.add(source.name)
        return wiring

    def _place(self, image: Image, primvars: Primvars, wiring: _Wiring) -> _Placed:
        uvs = primvars.get(image.uvs or "") or primvars.get(primvars.usual_uvs() or "")
        if uvs is None:
            return _Placed(0, has_border=False)
        if uvs.name not in wiring.uv_sets:
            if len(wiring.uv_sets) == 2:
                self._context.report.ignore("a third UV set in one material")
                return _Placed(0, has_border=False)
            wiring.uv_sets.append(uvs.name)
        return _Placed(wiring.uv_sets.index(uvs.name), "black" in image.wraps and shows_border(image, uvs.widened(2)))


def _clamped(name: str, numbers: Numbers) -> Any:
    if name == "normal":
        return numbers if any(numbers) else DEFAULTS[name]
    clamped = np.clip(numbers, 0, 1e30 if name in ("emissiveColor", "ior") else 1).tolist()
    return clamped[0] if len(clamped) == 1 else tuple(clamped)


def _input(name: str, source: Source, wired: Any) -> Any:
    if isinstance(wired, _Placed) and isinstance(source, Image):
        return input_of(source, wired.uv_set, wired.has_border, name)
    return node("attribute", name=wired) if isinstance(wired, str) else _clamped(name, wired)


def _displacement(surface: Surface | None, wiring: _Wiring) -> InputMap | None:
    wired = wiring.inputs["displacement"]
    if surface and isinstance(wired, _Placed) and isinstance(image := surface.inputs["displacement"], Image):
        return graph_of(image, wired.uv_set, wired.has_border)
    if isinstance(wired, str):
        return node("attribute", name=wired)
    return node("constant", value=wired[0]) if wired != (0,) else None


def _material(surface: Surface, wiring: _Wiring, glow: Glow | None) -> Material:
    values = {own: _input(name, surface.inputs[name], wiring.inputs[name]) for name, own in INPUT_NAMES.items()}
    if surface.has_specular_workflow:
        # An index of 0 makes the specular colour the reflectance.
        values |= {"metallic": 0, "ior": 0}
    else:
        del values["specular_color"]
    # Naming a layer at all selects a larger kernel.
    if values["clearcoat"] == 0:
        del values["clearcoat"], values["clearcoat_roughness"]
    if values["normal"] == (0, 0, 1):
        del values["normal"]
    _apply_opacity(values, surface, has_vertex_alpha="opacity" in wiring.vertex_colors)

    material = Material(**values)
    if glow and glow.is_tinted and values["emission"] != (0, 0, 0) and not isinstance(values["emission"], InputMap):
        material.multiply("emission", glow.radiance)
    elif glow:
        material.set("emission", glow.radiance)
    return material


def _apply_opacity(values: dict[str, Any], surface: Surface, has_vertex_alpha: bool) -> None:
    opacity, color, roughness = values["opacity"], values["base_color"], values["roughness"]
    is_smooth = isinstance(roughness, float) and roughness <= ROUGHEST_GLASS
    is_even_dielectric = isinstance(opacity, float) and isinstance(color, tuple) and values["metallic"] == 0
    if opacity == 1 and not has_vertex_alpha:
        del values["opacity"]
    elif surface.opacity_threshold > 0:
        values["alpha_cutoff"] = min(surface.opacity_threshold, 1)
    elif is_smooth and is_even_dielectric and not (surface.is_presence or has_vertex_alpha):
        # Reflections keep their strength, so it is a thin sheet. Its one colour covers both the diffuse light and
        # that which passes, and the strongest channel gets each of them exactly.
        both = [opacity * each + 1 - opacity for each in color]
        values |= {"base_color": tuple(both), "transmission": min((1 - opacity) / max(both), 1)}
        del values["opacity"]
    else:
        values["alpha_mode"] = "blend"
