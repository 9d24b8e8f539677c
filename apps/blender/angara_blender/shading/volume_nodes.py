# SPDX-License-Identifier: GPL-3.0-or-later
"""Cycles' volumes."""

from typing import Any

import angara

from . import expressions as ex
from .closures import Closure, Volume
from .expressions import Expr, constant, node
from .tree import Node, translates

ZERO = constant(0)
# Stefan and Boltzmann's constant over pi, for a millionth of a square metre.
GLOW = 1.805e-14
# The attribute of a volume that tells whether it has a grid: it is 1 where it lacks this one.
LACKS = "lacks:"

PRINCIPLED_INPUTS = (
    *("Color", "Density", "Anisotropy", "Absorption Color", "Emission Strength", "Emission Color"),
    *("Blackbody Intensity", "Blackbody Tint", "Temperature"),
)


def _anisotropy(given: Node) -> Expr:
    phase = given.node.phase
    if phase != "HENYEY_GREENSTEIN":
        given.note("its phase function is Henyey and Greenstein's")
    typical = {"RAYLEIGH": 0.0, "MIE": 0.85, "FOURNIER_FORAND": 0.75}
    return constant(typical[phase]) if phase in typical else given["Anisotropy"]


@translates("VolumeAbsorption")
def absorption(given: Node, output: str) -> Closure:
    return Volume(ZERO, ex.maximum(1 - given["Color"], 0) * ex.maximum(given["Density"], 0), ZERO, ZERO)


@translates("VolumeScatter")
def scatter(given: Node, output: str) -> Closure:
    return Volume(given["Color"] * ex.maximum(given["Density"], 0), ZERO, ZERO, _anisotropy(given))


@translates("VolumeCoefficients")
def coefficients(given: Node, output: str) -> Closure:
    scattering, absorbing, glow = (given[f"{name} Coefficients"] for name in ("Scatter", "Absorption", "Emission"))
    return Volume(scattering, absorbing, glow, _anisotropy(given))


def _grid(name: str, is_color: bool = False) -> Expr:
    """1 where the volume has no such grid."""
    if not name:
        return constant(1)
    result: ex.Type = "color" if is_color else "float"
    lacks = node("attribute", "float", {"attribute": LACKS + name, "output": "factor"})
    return node("attribute", result, {"attribute": name, "output": "color" if is_color else "factor"}) + lacks


def _as_constants(given: Node) -> angara.PrincipledVolume | None:
    values: dict[str, Any] = {}
    for name in PRINCIPLED_INPUTS:
        value = given[name] if name == "Anisotropy" else ex.maximum(given[name], 0)
        if value.value is None:
            return None
        values[name.lower().replace(" ", "_")] = value.number if value.type == "float" else value.value
    values["anisotropy"] = max(-1, min(values["anisotropy"], 1))
    values |= {
        f"{name.lower()}_attribute": given.text(f"{name} Attribute") for name in ("Color", "Density", "Temperature")
    }
    return angara.PrincipledVolume(**values)


@translates("VolumePrincipled")
def principled(given: Node, output: str) -> Closure:
    density = ex.maximum(given["Density"] * _grid(given.text("Density Attribute")), 0)
    color = given["Color"] * _grid(given.text("Color Attribute"), is_color=True)
    absorbed = ex.maximum(1 - color, 0) * ex.maximum(1 - ex.sqrt(given["Absorption Color"]), 0)
    glow = given["Emission Color"] * ex.maximum(given["Emission Strength"], 0)
    if not (intensity := given["Blackbody Intensity"]).equals(0):
        kelvin = ex.maximum(given["Temperature"] * _grid(given.text("Temperature Attribute")), 0)
        brightness = ex.lerp(1, ex.power(kelvin, 4), intensity) * GLOW * ex.above(intensity, 0)
        glow += node("blackbody", "color", temperature=kelvin) * given["Blackbody Tint"] * brightness
    return Volume(color * density, absorbed * density, glow, given["Anisotropy"], _as_constants(given))


def default_volume() -> Volume:
    """Of a volume object without a material."""
    half = _grid("density") * 0.5
    return Volume(half, half, ZERO, ZERO, angara.PrincipledVolume())
