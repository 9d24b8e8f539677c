# SPDX-License-Identifier: GPL-3.0-or-later
"""Cycles' surfaces, as inputs of Angara's one material."""

import math
from dataclasses import replace

from . import expressions as ex
from .closures import BLACK, Add, Closure, Emission, Holdout, Mix, Surface, Transparent
from .expressions import Expr, Triple, constant, node
from .input_nodes import attribute
from .spaces import engine_direction
from .tree import Node, translates

# Below this roughness, the microfacet distributions and their energy differ too little to show.
SMOOTH = 0.2
# Stands for a texture, where one colour is needed.
SKIN = (0.65, 0.42, 0.32)


def _surface(given: Node, inputs: dict[str, ex.Operand], *, refracts: bool = False) -> Surface:
    """With the node's normal."""
    values = {name: constant(value) for name, value in inputs.items()}
    if normal := given.linked("Normal") or given.context.normal:
        values["normal"] = engine_direction(normal)
    return Surface(values, refracts)


def _if_used(weight: str, inputs: dict[str, ex.Operand]) -> dict[str, ex.Operand]:
    """Naming a layer's inputs selects a larger kernel, even where its weight is 0."""
    return {} if constant(inputs[weight]).equals(0) else inputs


def _film(given: Node) -> dict[str, ex.Operand]:
    thickness = given.get("Thin Film Thickness", 0)
    if thickness.equals(0):
        return {}
    return {"iridescence": 1, "iridescence_thickness": thickness, "iridescence_ior": given["Thin Film IOR"]}


def _one_bounce(roughness: Expr) -> Expr:
    """The share of the light that GGX reflects without further bounces between its facets, for a typical view."""
    return 1 / (1 + 1.6 * ex.power(ex.saturate(roughness), 3.6))


def _kept_energy(given: Node, stretch: Expr, multiple_color: ex.Operand = 1) -> Expr:
    """The share of the light that the node's distribution reflects. Angara's loses none.

    Multiscatter GGX gives back what an isotropic surface loses, and each further bounce takes `multiple_color`.
    """
    roughness, distribution = given["Roughness"], given.node.distribution
    if roughness.number is not None and roughness.number < SMOOTH:
        return constant(1)
    if "GGX" not in distribution:
        given.note("its distribution is GGX")
        return constant(1)
    kept, is_multiple = _one_bounce(roughness), distribution == "MULTI_GGX"
    if stretch.equals(1):
        once = kept
    else:
        once = ex.sqrt(_one_bounce(roughness * ex.sqrt(stretch)) * _one_bounce(roughness / ex.sqrt(stretch)))
    if is_multiple and once is kept and constant(multiple_color).equals(1):
        return constant(1)
    return once / (1 - (1 - kept) * multiple_color) if is_multiple else once


def _edge_tinted(given: Node, color: Expr, tint: Expr) -> Expr:
    """Cycles dims a metal by the tint at 82 degrees (Kutz et al. 2021). The view's angle stands for the facets'."""
    if tint.equals(1):
        return color
    slant = node("layer_weight", "float", {"output": "facing"}, blend=0.5)
    dip = ex.lerp(color, 1, constant((6 / 7) ** 5)) * (1 - tint) * (7 / (6 / 7) ** 6)
    shape = (1 - slant) * ex.power(slant, 6) / (1 - ex.power(slant, 5))
    return ex.maximum(color - dip * shape * (1 - ex.saturate(given["Roughness"])), 0)


def _darkened(color: Expr, kept: Expr) -> Expr:
    """The colour of a metal that reflects as much in all bounces as `color` does in one."""
    if kept.equals(1):
        return color
    return 2 * color * kept / (kept + ex.sqrt(kept * (kept + 4 * (1 - kept) * color)))


def _anisotropic(given: Node, stretch: Expr, turns: Expr) -> dict[str, ex.Operand]:
    """Cycles multiplies alpha by `stretch` along the tangent, and divides it across."""
    roughness = ex.saturate(given["Roughness"])
    if stretch.equals(1):
        return {"roughness": given["Roughness"]}
    alpha, ratio = roughness * roughness, ex.maximum(stretch, 1 / stretch)
    narrow, wide = alpha / ratio, ex.minimum(alpha * ratio, 1)
    direction = given.linked("Tangent") or given.space.radial_tangent()
    return {
        "roughness": ex.sqrt(narrow),
        "anisotropy": ex.sqrt((wide - narrow) / (1 - narrow)),
        "anisotropy_direction": engine_direction(direction),
        "anisotropy_rotation": (turns + 0.25 * (1 - ex.above(stretch, 1))) * (2 * math.pi),
    }


def _disney_stretch(anisotropy: Expr) -> Expr:
    return constant(1) if anisotropy.equals(0) else 1 / ex.sqrt(1 - 0.9 * ex.saturate(anisotropy))


def _with_sheen(inputs: dict[str, ex.Operand], color: Expr, roughness: Expr) -> dict[str, ex.Operand]:
    """Angara's sheen has another shape, and is fainter where it is rough. This fit gives the albedo of Cycles'."""
    if color.equals(0):
        return inputs
    rough, base = ex.saturate(roughness), constant(inputs["base_color"])
    return inputs | {
        "sheen_color": color * ex.minimum(1.25 * ex.power(rough, 1.15), 1),
        "sheen_roughness": rough,
        "base_color": ex.lerp(base, 1, ex.saturate(color) * (0.2 * ex.power(rough, 4))),
    }


def _mean_free_path(given: Node, radius: Expr, method: str) -> Triple:
    if radius.value is None:
        given.note("its subsurface radius does not vary")
        radius = constant((0.05, 0.01, 0.005))
    # Each of Cycles' methods shortens the radius in its own way. The first two are fitted to its pictures.
    methods = given.node.bl_rna.properties["falloff" if given.has("Scale") else "subsurface_method"].enum_items
    if method == "RANDOM_WALK_SKIN":
        color = given["Color" if given.has("Scale") else "Base Color"]
        radius *= 0.8 * ex.power(1 - ex.saturate(constant(color.value or SKIN)), 1.55)
    else:
        radius *= 0.6 if method == "RANDOM_WALK" and "RANDOM_WALK_LEGACY" in methods else 0.25 / math.pi
    return ex.maximum(radius, 1e-6).value or (1, 1, 1)


def _specular(given: Node) -> dict[str, ex.Operand]:
    """Cycles' level lowers the index, so that at 0 even grazing light is not reflected."""
    ior, gain = given["IOR"], 2 * ex.maximum(given["Specular IOR Level"], 0)
    head_on = ex.power((ior - 1) / (ior + 1), 2) * gain
    grazing = ex.minimum(ex.power(head_on / 0.02, 0.25), 1)
    return {"ior": ior, "specular": grazing, "specular_color": given["Specular Tint"] * gain / grazing}


def _layers(given: Node, color: Expr) -> dict[str, ex.Operand]:
    """What the opaque and the transmissive part of a Principled BSDF share."""
    inputs = _anisotropic(given, _disney_stretch(given["Anisotropic"]), given["Anisotropic Rotation"]) | _film(given)
    inputs["base_color"] = color
    if not (strength := given["Emission Strength"]).equals(0):
        inputs |= _if_used("emission", {"emission": given["Emission Color"] * strength})
    if not (sheen := given["Sheen Weight"]).equals(0):
        inputs = _with_sheen(inputs, given["Sheen Tint"] * sheen, given["Sheen Roughness"])
    if not (coat := given["Coat Weight"]).equals(0):
        inputs |= {"clearcoat": coat, "clearcoat_roughness": given["Coat Roughness"]}
        inputs |= {"clearcoat_ior": given["Coat IOR"], "clearcoat_tint": given["Coat Tint"]}
        if normal := given.linked("Coat Normal") or given.linked("Normal") or given.context.normal:
            inputs["clearcoat_normal"] = engine_direction(normal)
    return inputs


def _diffuse_share(given: Node) -> float:
    """With plain GGX, Cycles takes from the diffuse light what the reflection then loses between its facets."""
    if given.node.distribution != "GGX" or given["Specular IOR Level"].equals(0) or not given["Metallic"].equals(0):
        return 1
    roughness = given["Roughness"].number
    return 1 - min(0.08 * (1 - (_one_bounce(constant(0.5 if roughness is None else roughness)).number or 1)), 0.026)


def _opaque_part(given: Node, metallic: Expr) -> Surface:
    color = given["Base Color"] * _diffuse_share(given)
    if not metallic.equals(0):
        kept = _kept_energy(given, _disney_stretch(given["Anisotropic"]))
        color = ex.lerp(
            color, _darkened(_edge_tinted(given, given["Base Color"], given["Specular Tint"]), kept), metallic
        )
    inputs = _layers(given, color) | _specular(given) | {"metallic": metallic}
    inputs |= _if_used("diffuse_roughness", {"diffuse_roughness": given["Diffuse Roughness"]})
    weight = given["Subsurface Weight"]
    if weight.equals(0) or (radius := given["Subsurface Radius"] * given["Subsurface Scale"]).equals(0):
        return _surface(given, inputs)
    values = _surface(given, inputs | {"subsurface": weight}).inputs
    return Surface(values, subsurface_radius=_mean_free_path(given, radius, given.node.subsurface_method))


def _glass_part(given: Node) -> Surface:
    is_thin = given.get("Thin Wall", 0).equals(1)
    # Light crosses a solid's surface twice.
    color = given["Base Color"] if is_thin else ex.sqrt(given["Base Color"])
    inputs = _layers(given, color)
    inputs |= {"transmission": 1, "ior": given["IOR"], "specular_color": given["Specular Tint"]}
    dispersion = (
        20 * given.get("Transmission Dispersion Scale", 0) / given.get("Transmission Dispersion Abbe Number", 20)
    )
    return _surface(given, inputs | _if_used("dispersion", {"dispersion": dispersion}), refracts=not is_thin)


@translates("BsdfPrincipled")
def principled(given: Node, output: str) -> Closure:
    metallic, transmission = given["Metallic"], given["Transmission Weight"]
    glass = constant(0) if transmission.equals(0) else ex.saturate(transmission) * (1 - ex.saturate(metallic))
    surface: Closure
    if glass.equals(0):
        surface = _opaque_part(given, metallic)
    elif glass.equals(1):
        surface = _glass_part(given)
    else:
        surface = Mix(glass, _opaque_part(given, metallic / (1 - glass)), _glass_part(given))
    alpha = given["Alpha"]
    return surface if alpha.equals(1) else Mix(alpha, Transparent(constant(1)), surface)


@translates("BsdfDiffuse")
def diffuse(given: Node, output: str) -> Closure:
    rough = _if_used("diffuse_roughness", {"diffuse_roughness": given["Roughness"]})
    return _surface(given, {"base_color": given["Color"], "specular": 0, **rough})


def _mirror(color: Expr) -> dict[str, ex.Operand]:
    """Without Fresnel's rise: an index of 0 makes `specular_color` the reflectance, and `specular` scales it all."""
    return {"base_color": 0, "ior": 0, "specular": ex.greatest(color), "specular_color": color / ex.greatest(color)}


@translates("BsdfAnisotropic")
def glossy(given: Node, output: str) -> Closure:
    anisotropy = ex.maximum(ex.minimum(given["Anisotropy"], 0.99), -0.99)
    stretch = (1 - ex.maximum(anisotropy, 0)) / (1 + ex.minimum(anisotropy, 0))
    color = given["Color"] * _kept_energy(given, stretch, ex.saturate(ex.greatest(given["Color"])))
    return _surface(given, _mirror(color) | _anisotropic(given, stretch, given["Rotation"]))


@translates("BsdfMetallic")
def metal(given: Node, output: str) -> Closure:
    color = _edge_tinted(given, given["Base Color"], given["Edge Tint"])
    if given.node.fresnel_type == "PHYSICAL_CONDUCTOR":
        n, k = given["IOR"], given["Extinction"]
        color = ((n - 1) * (n - 1) + k * k) / ((n + 1) * (n + 1) + k * k)
    stretch = _disney_stretch(given["Anisotropy"])
    inputs = _anisotropic(given, stretch, given["Rotation"]) | _film(given)
    return _surface(given, inputs | {"base_color": _darkened(color, _kept_energy(given, stretch)), "metallic": 1})


@translates("BsdfGlass", "BsdfRefraction")
def glass(given: Node, output: str) -> Closure:
    color = given["Color"]
    inputs: dict[str, ex.Operand] = {
        "base_color": color,
        "transmission": 1,
        "roughness": given["Roughness"],
        "ior": given["IOR"],
        **_film(given),
    }
    reflection = {"specular_color": color} if given.node.bl_idname.endswith("Glass") else {"specular": constant(0)}
    if not _kept_energy(given, constant(1)).equals(1):
        given.note("it is brighter, since it loses no light between its facets")
    return _surface(given, {**inputs, **reflection}, refracts=True)


@translates("BsdfTranslucent")
def translucent(given: Node, output: str) -> Closure:
    return _surface(given, {**BLACK.inputs, "diffuse_transmission": 1, "diffuse_transmission_color": given["Color"]})


@translates("BsdfSheen")
def sheen(given: Node, output: str) -> Closure:
    return _surface(given, _with_sheen({**BLACK.inputs}, given["Color"], given["Roughness"]))


@translates("SubsurfaceScattering")
def subsurface(given: Node, output: str) -> Closure:
    values = _surface(given, {"base_color": given["Color"], "specular": 0, "subsurface": 1}).inputs
    return Surface(
        values, subsurface_radius=_mean_free_path(given, given["Radius"] * given["Scale"], given.node.falloff)
    )


@translates("BsdfToon")
def toon(given: Node, output: str) -> Closure:
    given.note("it is shaded smoothly")
    if given.node.component == "DIFFUSE":
        return _surface(given, {"base_color": given["Color"], "specular": 0})
    return _surface(given, _mirror(given["Color"]) | {"roughness": ex.sqrt(given["Size"] * 0.5)})


@translates("BsdfHairPrincipled")
def principled_hair(given: Node, output: str) -> Closure:
    if given.node.model != "CHIANG":
        given.note("it follows Chiang's model")

    def varied(name: str, by: str) -> Expr:
        random = given.linked("Random") or attribute("curve_random")
        return given[name] * (1 + (2 * random - 1) * given[by])

    inputs = {"hair": constant(1), "hair_coat": given["Coat"], "hair_ior": given["IOR"], "hair_offset": given["Offset"]}
    inputs["hair_roughness"] = varied("Roughness", "Random Roughness")
    inputs["hair_radial_roughness"] = varied("Radial Roughness", "Random Roughness")
    if given.node.parametrization == "MELANIN":
        inputs |= {"hair_melanin": varied("Melanin", "Random Color"), "hair_redness": given["Melanin Redness"]}
        return Surface(inputs | {"hair_color": given["Tint"]})
    if given.node.parametrization == "COLOR":
        return Surface(inputs | {"hair_color": given["Color"]})
    return Surface(inputs | {"hair_absorption": given["Absorption Coefficient"]})


@translates("BsdfHair")
def hair(given: Node, output: str) -> Closure:
    given.note("it is a Principled Hair of this colour")
    inputs = {"hair": constant(1), "hair_color": given["Color"], "hair_roughness": ex.sqrt(given["RoughnessU"])}
    return Surface(inputs)


@translates("BsdfTransparent", "BsdfRayPortal")
def transparent(given: Node, output: str) -> Closure:
    if given.has("Direction"):
        given.note("rays go straight on")
    return Transparent(given["Color"])


@translates("Emission", "Background")
def emission(given: Node, output: str) -> Closure:
    strength = given["Strength"]
    return None if strength.equals(0) else Emission(given["Color"] * strength)


@translates("Holdout")
def holdout(given: Node, output: str) -> Closure:
    return Holdout()


@translates("MixShader")
def mix_shader(given: Node, output: str) -> Closure:
    factor = given["Fac"]
    if factor.number is not None and not 0 < factor.number < 1:
        return given.closure("Shader" if factor.number <= 0 else "Shader_001")
    return Mix(factor, given.closure("Shader"), given.closure("Shader_001"))


def _dispersive(a: Surface, b: Surface) -> Surface:
    """Artists add a red, a green and a blue glass for dispersion. One glass does that with less noise."""
    color = a.inputs["base_color"] + b.inputs["base_color"]
    first, second = (each.inputs["base_color"] * (each.indices or each.inputs["ior"]) for each in (a, b))
    by_channel, ior = (first + second) / color, ex.dot(first + second, 1) / ex.dot(color, 1)
    red, blue = (ex.component(by_channel, i) for i in (0, 2))
    spread = ex.maximum(blue - red, 0) * ex.above(red, 0) * (20 / ex.maximum(ior - 1, 0.01))
    merged = a.with_inputs(base_color=color, ior=ior, **({} if spread.equals(0) else {"dispersion": spread}))
    if "specular_color" in a.inputs:
        merged = merged.with_inputs(specular_color=a.inputs["specular_color"] + b.inputs.get("specular_color", 0))
    return replace(merged, indices=by_channel)


@translates("AddShader")
def add_shader(given: Node, output: str) -> Closure:
    a, b = given.closure("Shader"), given.closure("Shader_001")
    if a is None or b is None:
        return a or b
    if isinstance(a, Surface) and isinstance(b, Surface) and a.refracts and b.refracts:
        return _dispersive(a, b)
    return Add(a, b)
