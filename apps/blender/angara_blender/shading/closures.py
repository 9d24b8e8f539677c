# SPDX-License-Identifier: GPL-3.0-or-later
"""What shader sockets carry: surfaces, light and volumes, mixed and added."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import angara

from .expressions import Expr, Triple, constant, node, saturate, walk


@dataclass(frozen=True)
class Surface:
    """The inputs of Angara's material."""

    inputs: Mapping[str, Expr]
    refracts: bool = False
    subsurface_radius: Triple | None = None
    # Of a sum of glasses: the index of refraction in each channel.
    indices: Expr | None = None

    def with_inputs(self, **changes: Expr) -> Surface:
        return replace(self, inputs={**self.inputs, **changes})


@dataclass(frozen=True)
class Emission:
    radiance: Expr


@dataclass(frozen=True)
class Transparent:
    color: Expr


@dataclass(frozen=True)
class Holdout:
    pass


@dataclass(frozen=True)
class Volume:
    """Coefficients for a unit of length."""

    scattering: Expr
    absorption: Expr
    emission: Expr
    anisotropy: Expr
    # The same, where a Principled Volume has only constants.
    principled: angara.PrincipledVolume | None = None


@dataclass(frozen=True)
class Mix:
    factor: Expr
    a: Closure
    b: Closure


@dataclass(frozen=True)
class Add:
    a: Closure
    b: Closure


Leaf: TypeAlias = Surface | Emission | Transparent | Holdout | Volume
Closure: TypeAlias = Leaf | Mix | Add | None

BLACK = Surface({"base_color": constant(0), "specular": constant(0)})


def leaves(closure: Closure, weight: Expr | None = None) -> Iterator[tuple[Expr, Leaf]]:
    """Each with its weight."""
    weight = weight or constant(1)
    if isinstance(closure, Mix):
        factor = saturate(closure.factor)
        yield from leaves(closure.a, weight * (1 - factor))
        yield from leaves(closure.b, weight * factor)
    elif isinstance(closure, Add):
        yield from leaves(closure.a, weight)
        yield from leaves(closure.b, weight)
    elif closure is not None:
        yield weight, closure


def emission_of(closure: Closure) -> Expr:
    radiance = constant(0)
    for weight, leaf in leaves(closure):
        if isinstance(leaf, Emission):
            radiance += weight * leaf.radiance
        elif isinstance(leaf, Surface) and "emission" in leaf.inputs:
            radiance += weight * leaf.inputs["emission"]
    return radiance


def volume_of(closure: Closure) -> Volume | None:
    """The sum. Its anisotropy is the mean by scattering."""
    if isinstance(closure, Volume):
        return closure
    scattering = absorption = anisotropy = weights = constant(0)
    emission = emission_of(closure)
    for weight, leaf in leaves(closure):
        if isinstance(leaf, Volume):
            scattering += weight * leaf.scattering
            absorption += weight * leaf.absorption
            emission += weight * leaf.emission
            share = node("dot", "float", a=weight * leaf.scattering, b=1)
            anisotropy, weights = anisotropy + share * leaf.anisotropy, weights + share
    if all(each.equals(0) for each in (scattering, absorption, emission)):
        return None
    return Volume(scattering, absorption, emission, anisotropy if anisotropy.equals(0) else anisotropy / weights)


def _reads_rays(value: Expr) -> bool:
    return any(each.kind == "light_path" for each in walk([value]))


def _is_clear(closure: Closure) -> bool:
    return isinstance(closure, Transparent) and closure.color.equals(1)


def simplified(closure: Closure) -> Closure:
    """Makes one surface of what a single material can hold, which renders sooner than a mix."""
    if isinstance(closure, Emission):
        return BLACK.with_inputs(emission=closure.radiance)
    if isinstance(closure, Add):
        for glow, other in (closure.a, closure.b), (closure.b, closure.a):
            if not isinstance(glow, Emission):
                continue
            if isinstance(surface := simplified(other), Surface) and "opacity" not in surface.inputs:
                return surface.with_inputs(emission=glow.radiance + surface.inputs.get("emission", 0))
            return Add(surface, glow)
        return Add(simplified(closure.a), simplified(closure.b))
    if not isinstance(closure, Mix):
        return closure if isinstance(closure, Surface | Transparent) else BLACK
    if isinstance(closure.a, Emission) and isinstance(closure.b, Emission):
        return BLACK.with_inputs(emission=emission_of(closure))
    a, b = simplified(closure.a), simplified(closure.b)
    for clear, other, share in (a, b, closure.factor), (b, a, 1 - closure.factor):
        if _is_clear(clear) and isinstance(other, Surface) and not other.refracts and not _reads_rays(share):
            opacity = other.inputs.get("opacity")
            return other.with_inputs(opacity=share if opacity is None else saturate(share) * saturate(opacity))
    return Mix(closure.factor, a, b)


def surface_graph(closure: Closure) -> Expr:
    """Of a simplified closure."""
    if isinstance(closure, Mix):
        return node(
            "mix_surface", "color", factor=closure.factor, a=surface_graph(closure.a), b=surface_graph(closure.b)
        )
    if isinstance(closure, Add):
        return node("add_surface", "color", a=surface_graph(closure.a), b=surface_graph(closure.b))
    if isinstance(closure, Transparent):
        return node("transparent", "color", color=closure.color)
    if isinstance(closure, Emission):
        return node("emission", "color", color=closure.radiance)
    return node("principled", "color", **(closure if isinstance(closure, Surface) else BLACK).inputs)
