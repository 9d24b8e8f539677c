# SPDX-License-Identifier: GPL-3.0-or-later
"""Procedural textures, images, the sky and IES profiles."""

from collections.abc import Callable
from typing import Any

import angara
import bpy

from . import expressions as ex
from .expressions import Expr, Type, constant, node
from .preetham import preetham_sky
from .tree import Node, translates
from .value_nodes import mapped

# What Cycles shows for an image that it cannot read.
MAGENTA = (1, 0, 1)
# With their radiance, as a share of that of Preetham's sky.
OLDER_SKIES = {"PREETHAM": 1, "HOSEK_WILKIE": 0.2}
WRAPS = {"REPEAT": "repeat", "EXTEND": "clamp", "CLIP": "clamp", "MIRROR": "mirror"}


def texture_vector(given: Node, fallback: Expr | None = None) -> Expr:
    """The input, with the mapping of the node's own side panel."""
    vector = given.linked("Vector") or fallback or given.space.coordinates("generated")
    own = given.node.texture_mapping
    axes = [own.mapping_x, own.mapping_y, own.mapping_z]
    if axes != list("XYZ"):
        vector = ex.transformed(vector, [[float(axis == each) for each in "XYZW"] for axis in axes])
    return mapped(vector, own.vector_type, own.translation, own.rotation, own.scale)


def _procedural(given: Node, kind: str, result: Type, keys: dict[str, Any], **properties: float) -> Expr:
    """Its other operands have the names of the inputs."""
    names = [each.identifier for each in given.node.inputs if each.enabled and each.identifier != "Vector"]
    values = {name.lower().replace(" ", "_"): given[name] for name in names}
    return node(kind, result, keys, vector=texture_vector(given), **values, **properties)


def _color_or_factor(output: str) -> tuple[Type, dict[str, Any]]:
    if output == "Color":
        return "color", {"output": "color"}
    return "float", {"output": "factor"}


@translates("TexNoise")
def noise(given: Node, output: str) -> Expr:
    own, (result, keys) = given.node, _color_or_factor(output)
    keys |= {"dimensions": own.noise_dimensions, "type": own.noise_type, "normalize": own.normalize}
    return _procedural(given, "noise_texture", result, keys)


@translates("TexVoronoi")
def voronoi(given: Node, output: str) -> Expr:
    own = given.node
    keys = {"dimensions": own.voronoi_dimensions, "feature": own.feature, "metric": own.distance}
    keys |= {"normalize": own.normalize, "hash": "blender_5" if bpy.app.version >= (5, 0) else "blender_4"}
    keys["output"] = "distance" if output == "Radius" else output
    result: Type = "color" if output == "Color" else "vector" if output == "Position" else "float"
    return _procedural(given, "voronoi_texture", result, keys)


@translates("TexWhiteNoise")
def white_noise(given: Node, output: str) -> Expr:
    keys = {"output": output, "dimensions": given.node.noise_dimensions}
    result: Type = "color" if output == "Color" else "float"
    return node("white_noise_texture", result, keys, vector=given["Vector"], w=given["W"])


@translates("TexGabor")
def gabor(given: Node, output: str) -> Expr:
    return _procedural(given, "gabor_texture", "float", {"output": output, "type": given.node.gabor_type})


@translates("TexWave")
def wave(given: Node, output: str) -> Expr:
    own = given.node
    direction = own.bands_direction if own.wave_type == "BANDS" else own.rings_direction
    keys = {
        "type": own.wave_type,
        "direction": direction if len(direction) == 1 else "all",
        "profile": own.wave_profile,
    }
    return _procedural(given, "wave_texture", "float", keys)


@translates("TexBrick")
def brick(given: Node, output: str) -> Expr:
    rows = {name: getattr(given.node, name) for name in ("offset", "offset_frequency", "squash", "squash_frequency")}
    return _procedural(given, "brick_texture", *_color_or_factor(output), **rows)


@translates("TexChecker")
def checker(given: Node, output: str) -> Expr:
    return _procedural(given, "checker_texture", *_color_or_factor(output))


@translates("TexGradient")
def gradient(given: Node, output: str) -> Expr:
    return _procedural(given, "gradient_texture", "float", {"type": given.node.gradient_type})


@translates("TexMagic")
def magic(given: Node, output: str) -> Expr:
    return _procedural(given, "magic_texture", *_color_or_factor(output), depth=given.node.turbulence_depth)


def _cubic(look_up: Callable[[Expr], Expr], uv: Expr, size: tuple[int, int, int]) -> Expr:
    """The B-spline over 4 x 4 texels, from four linear look-ups (Sigg and Hadwiger 2005)."""
    place = uv * size - 0.5
    texel = node("floor", "vector", a=place)
    past, before = place - texel, 1 + texel - place
    first, last = before * before * before / 6, past * past * past / 6
    high_share = last + 2 / 3 - before * before + 3 * first
    low, high = (texel + 0.5 - first / (1 - high_share)) / size, (texel + 1.5 + last / high_share) / size
    across, up = ex.component(high_share, 0), ex.component(high_share, 1)

    def row(v: Expr) -> Expr:
        left, right = (look_up(node("shuffle", "vector", {"shuffle": (0, 4, 2)}, a=u, b=v)) for u in (low, high))
        return ex.lerp(left, right, across)

    return ex.lerp(row(low), row(high), up)


def _image_node(given: Node, kind: str, result: Type, keys: dict[str, Any], vector: Expr, **values: float) -> Expr:
    own, images = given.node, given.context.surroundings.images
    # Cycles leaves the colour multiplied by alpha unless that is read too.
    is_straight = kind == "image_texture" and given.output_is_used("Alpha")
    picture = own.image and images.picture(own.image, own.image_user, is_straight, given.note)
    if picture is None:
        return constant(MAGENTA if result == "color" else 1)
    wrap: Any = WRAPS[getattr(own, "extension", "REPEAT")]
    texture = angara.Texture(picture.bitmap, wrap_u=wrap, wrap_v=wrap, decode_first=False)
    texture.filter = "nearest" if own.interpolation == "Closest" else "linear"

    is_cubic, bitmap = own.interpolation in ("Cubic", "Smart"), picture.bitmap
    if is_cubic and (own.projection != "FLAT" or bitmap.tiles):
        given.note("its cubic filter is a linear one")
        is_cubic = False
    # Cycles decodes after all blending.
    decodes_late = picture.is_srgb and result == "color" and is_cubic
    texture.srgb = picture.is_srgb and not decodes_late

    def look_up(at: Expr) -> Expr:
        return node(kind, result, keys | {"texture": texture}, vector=at, **values)

    texel = _cubic(look_up, vector, (bitmap.width, bitmap.height, 1)) if is_cubic else look_up(vector)
    if decodes_late:
        texel = node(
            "select", "color", a=texel / 12.92, b=ex.power((texel + 0.055) / 1.055, 2.4), t=texel, threshold=0.04045
        )
    return texel + picture.offset if result == "color" else texel


@translates("TexImage")
def image(given: Node, output: str) -> Expr:
    own = given.node
    if output == "Alpha" and own.image and own.image.alpha_mode == "NONE":
        return constant(1)
    keys = {"output": output.lower(), "projection": own.projection.lower(), "clip": own.extension == "CLIP"}
    vector, result = texture_vector(given, given.space.uv()), _color_or_factor(output)[0]
    return _image_node(given, "image_texture", result, keys, vector=vector, blend=own.projection_blend)


@translates("TexEnvironment")
def environment(given: Node, output: str) -> Expr:
    space = given.space
    direction = space.coordinates("generated") if given.context.purpose == "world" else space.geometry("position")
    keys = {"projection": given.node.projection.lower()}
    return _image_node(given, "environment_texture", "color", keys, vector=texture_vector(given, direction))


def _claim(given: Node, what: str) -> None:
    others = given.context.singletons
    if others and others[0].node != given.node:
        given.note(f'a tree has only one {what}, so it shows that of "{others[0].node.name}"')
    others.append(given)


@translates("TexSky")
def sky(given: Node, output: str) -> Expr:
    own = given.node
    if own.sky_type in OLDER_SKIES:
        if own.sky_type != "PREETHAM":
            given.note("it is Preetham's sky, at about this model's brightness")
        sun = own.sun_direction.normalized()[:]
        return preetham_sky(ex.normalize(texture_vector(given)), sun, own.turbidity) * OLDER_SKIES[own.sky_type]
    if given.context.purpose != "world":
        given.note("a physical sky works only in the world, so it is white")
        return constant(1)
    _claim(given, "sky")
    if own.sun_disc:
        # Blender hides the input then.
        return node("sky", "color", vector=given.space.coordinates("generated"))
    return node("sky", "color", vector=texture_vector(given))


@translates("TexIES")
def ies(given: Node, output: str) -> Expr:
    if given.context.purpose != "lamp":
        given.note("a profile works only in a point or spot lamp, so it is even")
        return given["Strength"]
    if given.source("Vector"):
        given.note("the profile turns with its lamp, and not with its input")
    _claim(given, "IES profile")
    return given["Strength"] * given.context.ies_value
