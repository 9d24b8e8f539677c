# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's materials."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import angara

from ..report import Note, reason
from . import bsdf_nodes, texture_nodes, value_nodes, volume_nodes  # noqa: F401 (they register their nodes)
from . import expressions as ex
from .closures import Closure, Holdout, Surface, Transparent, Volume, leaves, simplified, surface_graph, volume_of
from .expressions import Expr, constant, input_map, node
from .input_nodes import attribute, bump_step
from .spaces import REST_NORMAL, OwnSpace, engine_direction, from_engine
from .textures import as_mask, as_normal_texture, as_texture
from .tree import Context, Node, Scope, Surroundings, tree_of
from .volume_nodes import LACKS

# Cycles' name for the material of what has none.
DEFAULT_NAME = "default_surface"
INPUTS = {each.name: each for each in angara.list_material_inputs()}
UNBOUNDED = {"specular_color", "ior", "emission", "iridescence_ior", "iridescence_thickness"}
UNBOUNDED |= {"clearcoat_ior", "dispersion", "hair_absorption", "hair_ior"}
# The boundary of a medium that has no surface.
NO_SURFACE = Surface({name: constant(1) for name in ("base_color", "transmission", "ior")} | {"roughness": constant(0)})


@dataclass(frozen=True)
class Needs:
    """What a material reads of geometries and objects."""

    # The first two are a mesh's UV sets, and the first has the tangents.
    uv_maps: tuple[str, ...] = ()
    attributes: frozenset[str] = frozenset()
    reads_random: bool = False


@dataclass
class Shader:
    """A translated material."""

    name: str
    # None where only a volume that varies, or glows, fills the mesh.
    surface: angara.Material | None
    needs: Needs = field(default_factory=Needs)
    volume: Volume | None = None
    # Whether the volume is the surface's interior, and so needs no grid in a mesh.
    is_homogeneous: bool = True
    # Blender's evaluated material, where it moves vertices.
    displacing: Any = None
    pass_index: int = 0
    is_default: bool = False

    @property
    def shapes_geometry(self) -> bool:
        return self.displacing is not None or self.volume is not None


@contextlib.contextmanager
def deep_recursion() -> Iterator[None]:
    """Each node of a chain takes a few frames."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def _needs(values: Iterable[Expr], tangent_maps: list[str]) -> Needs:
    nodes = list(ex.walk(values))
    maps = sorted({each.keys["name"] for each in nodes if each.kind == "uv_map"})
    names = {each.keys["attribute"] for each in nodes if each.kind == "attribute"}
    if any(each.kind == "coordinates" and each.keys["output"] == "generated" for each in nodes):
        names.add("generated")
    reads_random = any(each.kind == "object_info" for each in nodes)
    return Needs(tuple(dict.fromkeys(tangent_maps[:1] + maps)), frozenset(names), reads_random)


def _input(name: str, value: Expr, uv_maps: tuple[str, ...]) -> Any:
    kind = INPUTS[name].kind
    if kind == "vector":
        return as_normal_texture(value, uv_maps) or input_map(engine_direction(from_engine(value)), uv_maps)
    if value.value is None:
        return as_texture(value, uv_maps) or input_map(value, uv_maps)
    if name not in ("anisotropy_rotation", "hair_offset"):
        value = ex.maximum(value, 0) if name in UNBOUNDED else ex.saturate(value)
    return value.number if kind == "scalar" else value.value


def _single_surface(surface: Surface, uv_maps: tuple[str, ...]) -> angara.Material:
    inputs = dict(surface.inputs)
    fields: dict[str, Any] = {}
    if "opacity" in inputs and (mask := as_mask(inputs["opacity"])):
        inputs["opacity"], fields["alpha_cutoff"] = mask
    values: dict[str, Any] = {name: _input(name, value, uv_maps) for name, value in inputs.items()}
    return angara.Material(**values, **fields)


def _surface_material(closure: Closure, uv_maps: tuple[str, ...], medium: angara.Medium | None) -> angara.Material:
    if isinstance(closure, Surface):
        material = _single_surface(closure, uv_maps)
    else:
        material = angara.Material(surface=input_map(surface_graph(closure), uv_maps))
    surfaces = [leaf for _, leaf in leaves(closure) if isinstance(leaf, Surface)]
    if medium or any(each.refracts for each in surfaces):
        # Clear glass gives way to any volume around it.
        material.interior, material.priority = (medium, 0) if medium else (angara.Medium(), -1)
        material.refracts_alone = True
    if radius := next((each.subsurface_radius for each in surfaces if each.subsurface_radius), None):
        material.subsurface_radius = radius
    material.double_sided, material.shadows_bumps = True, any("normal" in each.inputs for each in surfaces)
    return material


def homogeneous_medium(volume: Volume) -> angara.Medium | None:
    """Where nothing varies or glows in a space that has no grids."""
    values = [volume.absorption, volume.scattering, volume.anisotropy, volume.emission]
    sources = {each for each in ex.walk(values) if each.kind in ex.READ_THE_SCENE}
    names = {each.keys.get("attribute", "") for each in sources}
    if any(not name.startswith(LACKS) and LACKS + name not in names for name in names):
        return None
    known = {each: constant(int(each.keys["attribute"].startswith(LACKS))) for each in sources}
    absorption, scattering, anisotropy, emission = (ex.substituted(each, known) for each in values)
    if not emission.equals(0):
        return None
    forwardness = max(-0.99, min(anisotropy.number or 0, 0.99))
    return angara.Medium(ex.maximum(absorption, 0).value or 0, ex.maximum(scattering, 0).value or 0, forwardness)


def _encloses(closure: Closure) -> bool:
    """Whether it can hold a medium, which rays enter by refraction, and not where they pass by transparency."""
    kinds = [leaf for _, leaf in leaves(closure)]
    refracts = any(isinstance(leaf, Surface) and leaf.refracts for leaf in kinds)
    return refracts or not any(isinstance(leaf, Transparent) for leaf in kinds)


def _displacement_bump(output: Node, is_displaced: bool) -> Expr | None:
    """The normal that a material's displacement gives as a bump."""
    space, source = output.space, output.source("Displacement")
    offset = output.height(lambda: output["Displacement"])
    if source is None or offset.value is not None:
        return None
    normal = space.geometry("normal")
    values = {"height": ex.dot(offset, normal), "step": bump_step(output.context)}
    if is_displaced:
        rest = space.transform(attribute(REST_NORMAL, "Vector"), "normal", "object", "world")
        values["normal"] = engine_direction(rest * (1 - 2 * node("geometry", "float", {"output": "backfacing"})))
    return from_engine(node("bump_map", "vector", distance=1, **values))


def displacement_of(material: Any, context: Context) -> tuple[Expr, Any]:
    """The graph that moves a mesh's vertices, and its kind of `angara.Displacement`. The space is an `OwnSpace`."""
    output = Scope.of(material, replace(context, in_bump=True)).output()
    source = output and output.source("Displacement")
    if output is None or source is None:
        return constant(0), "height"
    if (
        source.node.bl_idname == "ShaderNodeDisplacement"
        and source.node.space == "OBJECT"
        and not source.source("Normal")
    ):
        return (source["Height"] - source["Midlevel"]) * source["Scale"], "height"
    if source.node.bl_idname == "ShaderNodeVectorDisplacement" and source.node.space != "WORLD":
        return (source["Vector"] - source["Midlevel"]) * source["Scale"], f"{source.node.space.lower()}_vector"
    return context.space.transform(output["Displacement"], "vector", "world", "object"), "object_vector"


def _translated(material: Any, context: Context) -> Shader:
    output = Scope.of(material, context).output()
    if output is None:
        return Shader(material.name, _surface_material(simplified(None), (), None))
    method, read = material.displacement_method, []
    displaces = method != "BUMP" and output.source("Displacement") is not None
    if displaces:
        read.append(displacement_of(material, replace(context, space=OwnSpace(angara.Transform().matrix)))[0])
    if method != "DISPLACEMENT":
        context.normal = _displacement_bump(output, displaces)
    closure = output.closure("Surface")
    filling = Scope.of(material, replace(context, purpose="volume", normal=None)).output()
    volume = volume_of(filling.closure("Volume")) if filling and filling.source("Volume") else None
    if isinstance(closure, Transparent) and closure.color.equals(1) and volume:
        closure = None
    medium = homogeneous_medium(volume) if volume and _encloses(closure) else None

    holdouts = [isinstance(leaf, Holdout) for _, leaf in leaves(closure)]
    if any(holdouts) and not all(holdouts):
        context.note("a holdout that is mixed with other shaders is black")
    has_no_surface = closure is None and filling is not None and filling.source("Volume") is not None
    closure = NO_SURFACE if has_no_surface else simplified(closure)
    read.append(surface_graph(closure))
    if volume:
        read += [volume.scattering, volume.absorption, volume.emission, volume.anisotropy]
    needs = _needs(read, context.tangent_maps)
    surface = None if has_no_surface and not medium else _surface_material(closure, needs.uv_maps, medium)
    if surface and holdouts and all(holdouts):
        surface.holdout = True
    return Shader(
        material.name, surface, needs, volume, volume is None or medium is not None, material if displaces else None
    )


def _plain(material: Any) -> Shader:
    """What Cycles makes of a material without nodes."""
    color = ex.saturate(constant(material.diffuse_color)).value or 0
    return Shader(material.name, angara.Material(base_color=color, specular=0))


def default_shader() -> Shader:
    """Of surfaces without a material."""
    return Shader(DEFAULT_NAME, angara.Material(base_color=0.8, roughness=0.5, double_sided=True), is_default=True)


def translate_material(material: Any, surroundings: Surroundings, note: Note) -> Shader:
    try:
        with deep_recursion():
            shader = (
                _translated(material, Context(surroundings, note, pass_index=material.pass_index))
                if tree_of(material)
                else _plain(material)
            )
    except Exception as error:
        note(f"it has only its viewport colour, since its nodes cannot be rendered: {reason(error)}")
        shader = _plain(material)
    shader.pass_index = material.pass_index
    return shader
