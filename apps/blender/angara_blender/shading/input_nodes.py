# SPDX-License-Identifier: GPL-3.0-or-later
"""Nodes that read the surface, the object or the ray, and those that make normals and displacements.

An attribute's name on a mesh or an object begins with its source, so that none of Blender's clashes with the engine's.
"""

import bpy
import numpy as np

from . import expressions as ex
from .expressions import Expr, Type, constant, node
from .spaces import engine_direction, from_engine
from .tree import Context, Node, translates

# Of a geometry's own attributes, and of what is computed from it.
GEOMETRY, ACTIVE_COLOR, POINTINESS, ISLAND = "geometry:", "active color", "pointiness", "island"
# Of an object's properties; of those of its instancer, or else its own; and of its particle's.
OBJECT, INSTANCER, PARTICLE = "object:", "instancer:", "particle:"
# Whether the geometry is made of strands, and a point's own position.
STRAND, CENTRE = "is strand", "centre"

ATTRIBUTE_OUTPUTS: dict[str, tuple[str, Type]] = {
    "Color": ("color", "color"),
    "Vector": ("vector", "vector"),
    "Fac": ("factor", "float"),
    "Alpha": ("alpha", "float"),
}
RAY_KINDS = {f"Is {kind.title()} Ray": kind for kind in ("camera", "shadow", "diffuse", "glossy", "singular")}
RAY_KINDS |= {"Is Reflection Ray": "reflection", "Is Transmission Ray": "transmission"}
RAY_KINDS |= {"Ray Length": "length", "Ray Depth": "depth"}


def attribute(name: str, output: str = "Fac") -> Expr:
    choice, result = ATTRIBUTE_OUTPUTS[output]
    return node("attribute", result, {"attribute": name, "output": choice})


def _ray(output: str) -> Expr:
    return node("light_path", "float", {"output": output})


def _instead(given: Node, text: str, value: ex.Operand) -> Expr:
    given.note(text)
    return constant(value)


@translates("Attribute")
def named_attribute(given: Node, output: str) -> Expr:
    kind, name = given.node.attribute_type, given.node.attribute_name
    if kind == "VIEW_LAYER":
        around = given.context.surroundings
        found = property_of([around.view_layer, around.scene, around.scene.world], name) or (0, 0, 0, 0)
        return constant(
            {"Alpha": found[3], "Fac": sum(found[:3]) / 3}.get(output, found[:3]), ATTRIBUTE_OUTPUTS[output][1]
        )
    if given.context.purpose in ("world", "lamp") or kind not in ("GEOMETRY", "OBJECT", "INSTANCER"):
        return _instead(given, "it has no attribute to read here, so it gives 0", 0)
    if (kind, name, given.context.purpose) == ("GEOMETRY", "N", "surface") and output in ("Color", "Vector"):
        # Cycles has moved it from the object's space to the world's.
        return given.space.geometry("normal") if bpy.app.version >= (5, 1) else given.space.coordinates("normal")
    if kind == "GEOMETRY":
        return (
            attribute(name if given.context.purpose == "volume" else GEOMETRY + name, output) if name else constant(0)
        )
    return attribute((OBJECT if kind == "OBJECT" else INSTANCER) + name, output)


def property_of(owners: list[object], name: str) -> tuple[float, ...] | None:
    """As RGBA: the first custom property or path of this name that holds one to four numbers."""
    for owner in filter(None, owners):
        try:
            value = owner[name] if name in owner.keys() else owner.path_resolve(name)  # type: ignore[index,attr-defined]  # noqa: SIM118
            numbers = np.array(value, np.float64).ravel().tolist()
        except (ValueError, TypeError):
            continue
        if 1 <= len(numbers) <= 4:
            return tuple(numbers * 3 + [1] if len(numbers) == 1 else numbers + [0, 0, 0, 1][len(numbers) :])
    return None


@translates("VertexColor")
def color_attribute(given: Node, output: str) -> Expr:
    name = given.node.layer_name
    return attribute(GEOMETRY + name if name else ACTIVE_COLOR, output)


@translates("UVMap")
def uv_map(given: Node, output: str) -> Expr:
    if given.node.from_instancer:
        return attribute(INSTANCER + ".uv", "Vector")
    return given.space.uv(given.node.uv_map)


@translates("TexCoord")
def coordinates(given: Node, output: str) -> Expr:
    own, space = given.node, given.space
    if own.from_instancer and output in ("UV", "Generated"):
        return attribute(f"{INSTANCER}.{output.lower()}", "Vector")
    if output == "Object" and own.object:
        return ex.transformed(space.geometry("position"), np.array(own.object.matrix_world.inverted_safe())[:3])
    return space.uv() if output == "UV" else space.coordinates(output.lower())


@translates("NewGeometry")
def geometry(given: Node, output: str) -> Expr:
    if output == "Backfacing":
        return node("geometry", "float", {"output": "backfacing"})
    if output == "Tangent":
        return given.space.radial_tangent()
    if output == "Pointiness":
        return attribute(POINTINESS)
    if output == "Random Per Island":
        given.note("each island gets another random number than in Cycles")
        return attribute(ISLAND)
    if output == "Parametric":
        if given.context.purpose != "lamp":
            given.note("its parametric coordinates are the UVs")
        return given.space.uv()
    return given.space.geometry(output.lower().replace(" ", "_"))


@translates("Tangent")
def tangent(given: Node, output: str) -> Expr:
    if given.node.direction_type == "RADIAL":
        return given.space.radial_tangent("XYZ".index(given.node.axis))
    _use_tangents(given)
    return given.space.tangent(given.space.transform(given.space.geometry("tangent"), "vector", "world", "object"))


def _use_tangents(given: Node) -> None:
    maps, name = given.context.tangent_maps, getattr(given.node, "uv_map", "")
    # An empty name is nearly always the same map as a named one.
    if name and maps and maps[0] not in ("", name):
        given.note(f'a material has the tangents of one UV map, so it takes those of "{maps[0]}"')
    maps.append(name)


@translates("ObjectInfo")
def object_info(given: Node, output: str) -> Expr:
    if output == "Random":
        return node("object_info", "float", {"output": "random"})
    if output == "Location":
        return given.space.transform(constant((0, 0, 0), "vector"), "point", "object", "world")
    if output in ("Color", "Alpha"):
        return attribute(OBJECT + ".color", output)
    return attribute(OBJECT + ".index") if output == "Object Index" else constant(given.context.pass_index)


@translates("ParticleInfo")
def particle_info(given: Node, output: str) -> Expr:
    is_vector = output in ("Location", "Velocity", "Angular Velocity")
    return attribute(PARTICLE + output, "Vector" if is_vector else "Fac")


@translates("HairInfo")
def curves_info(given: Node, output: str) -> Expr:
    if output == "Tangent Normal":
        along, towards = given.space.geometry("tangent"), given.space.geometry("incoming")
        return ex.normalize(towards - along * ex.dot(along, towards)) * attribute(STRAND)
    if output == "Thickness":
        return 2 * attribute("radius") * attribute(OBJECT + ".scale")
    return attribute(STRAND if output == "Is Strand" else f"curve_{output.lower()}")


@translates("PointInfo")
def point_info(given: Node, output: str) -> Expr:
    if output == "Position":
        return given.space.transform(attribute(CENTRE, "Vector"), "point", "object", "world")
    return attribute("curve_random") if output == "Random" else attribute("radius") * attribute(OBJECT + ".scale")


@translates("VolumeInfo")
def volume_info(given: Node, output: str) -> Expr:
    return attribute(output.lower(), "Color" if output == "Color" else "Fac")


@translates("CameraData")
def camera_data(given: Node, output: str) -> Expr:
    if output == "View Vector":
        return node("camera_data", "vector", {"output": "direction"})
    return node("camera_data", "float", {"output": "depth" if output == "View Z Depth" else "distance"})


@translates("LightPath")
def light_path(given: Node, output: str) -> Expr:
    if given.context.purpose == "lamp":
        return _instead(given, "a lamp shines alike for all rays, so it gives 0", 0)
    if output in RAY_KINDS:
        return _ray(RAY_KINDS[output])
    if output == "Is Volume Scatter Ray":
        return _instead(given, "no ray counts as scattered by a volume", 0)
    if output in ("Transparent Depth", "Portal Depth"):
        return _instead(given, f"its {output} is 0", 0)
    kind = output.split()[0].lower()
    given.note(f"its {output} counts all bounces before a {kind} ray, and is 0 for other rays")
    return _ray("depth") * _ray(kind)


@translates("LightFalloff")
def light_falloff(given: Node, output: str) -> Expr:
    strength, smooth = given["Strength"], given["Smooth"]
    if given.context.purpose in ("lamp", "world"):
        if output != "Quadratic" or not smooth.equals(0):
            given.note("a lamp's light always falls with the square of the distance")
        return strength
    length = _ray("length")
    if not smooth.equals(0):
        strength *= length * length / (smooth + length * length)
    return strength * {"Quadratic": constant(1), "Linear": length, "Constant": length * length}[output]


def _normal_operand(given: Node) -> dict[str, Expr]:
    normal = given.linked("Normal") or (None if given.context.in_bump else given.context.normal)
    return {"normal": engine_direction(normal)} if normal else {}


@translates("Fresnel")
def fresnel(given: Node, output: str) -> Expr:
    return node("fresnel", "float", ior=given["IOR"], **_normal_operand(given))


@translates("LayerWeight")
def layer_weight(given: Node, output: str) -> Expr:
    return node("layer_weight", "float", {"output": output}, blend=given["Blend"], **_normal_operand(given))


def bump_step(context: Context, pixels: float = 0.1) -> Expr:
    """The engine's footprint is a ten-thousandth of the view's height."""
    share = max(pixels, 0.01) / context.surroundings.height
    return node("camera_data", "float", {"output": "footprint"}) * max(share * 1e4, 0.5)


@translates("Bump")
def bump(given: Node, output: str) -> Expr:
    strength, is_flat = given["Strength"], given.context.in_bump or given.context.purpose != "surface"
    height = constant(0) if is_flat or strength.equals(0) else given.height(lambda: given["Height"])
    if height.value is not None:
        return given.linked("Normal") or given.space.geometry("normal")
    step = bump_step(given.context, given["Filter Width"].number or 0)
    values = {"height": height, "strength": strength, "distance": given["Distance"], **_normal_operand(given)}
    return from_engine(node("bump_map", "vector", {"invert": given.node.invert}, step=step, **values))


@translates("NormalMap")
def normal_map(given: Node, output: str) -> Expr:
    color, space = given["Color"], given.node.space
    if space.startswith("BLENDER_"):
        color = color * (1, -1, -1) + (0, 1, 1)
    if space == "TANGENT":
        _use_tangents(given)
        if getattr(given.node, "convention", "") == "DIRECTX":
            color = color * (1, -1, 1) + (0, 1, 0)
    if space.endswith("WORLD"):
        color = ex.transformed(color, [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 1]])
    keys = {"space": space.removeprefix("BLENDER_").lower()}
    return from_engine(node("normal_map", "vector", keys, color=color, strength=given["Strength"]))


@translates("Displacement")
def displacement(given: Node, output: str) -> Expr:
    space, normal = given.space, given.linked("Normal") or given.space.geometry("normal")
    height = (given["Height"] - given["Midlevel"]) * given["Scale"]
    if given.node.space == "WORLD":
        return normal * height
    return space.transform(space.transform(normal, "normal", "world", "object"), "vector", "object", "world") * height


@translates("VectorDisplacement")
def vector_displacement(given: Node, output: str) -> Expr:
    space, offset = given.space, (ex.retyped(given["Vector"], "vector") - given["Midlevel"]) * given["Scale"]
    if given.node.space == "WORLD":
        return offset
    if given.node.space == "TANGENT":
        _use_tangents(given)
        normal = space.coordinates("normal")
        along = ex.normalize(space.transform(space.geometry("tangent"), "vector", "world", "object"))
        axes = along, normal, ex.normalize(ex.cross(normal, along))
        offset = sum((axis * ex.component(offset, i) for i, axis in enumerate(axes)), constant((0, 0, 0), "vector"))
    return space.transform(offset, "vector", "object", "world")


@translates("AmbientOcclusion")
def ambient_occlusion(given: Node, output: str) -> Expr:
    return _instead(given, "nothing counts as occluded", given["Color"] if output == "Color" else 1)


@translates("Bevel")
def bevel(given: Node, output: str) -> Expr:
    return _instead(given, "edges stay sharp", given.linked("Normal") or given.space.geometry("normal"))
