# SPDX-License-Identifier: GPL-3.0-or-later
"""What varies over a lamp: its node tree, an IES profile, and a spot's soft rim.

They are evaluated once, into a texture for an area lamp and into a profile for a point or a spot.
"""

from __future__ import annotations

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import angara
import bpy
import numpy as np

from ..axes import Array
from ..shading import expressions as ex
from ..shading.closures import emission_of
from ..shading.material import deep_recursion
from ..shading.tree import Context, Node, Scope, tree_of

TEXTURE_SIZE = 512
# What Cycles multiplies a profile's candela by.
CANDELA = 4 * math.pi / 177.83
# By a profile's type (C, B, A): from the directions of Blender's lamp to those of the engine's. In a scene file, these
# rows go after the lamp's own matrix.
IES_AXES = {
    1: [[0, -1, 0], [-1, 0, 0], [0, 0, 1]],
    2: [[0, 0, 1], [0, 1, 0], [1, 0, 0]],
    3: [[-1, 0, 0], [0, 0, -1], [0, 1, 0]],
}
QUARTER_TURN = [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]
LUMINANCE = (0.2126, 0.7152, 0.0722)


def tree_emission(light: Any, context: Context) -> ex.Expr:
    if not tree_of(light):
        return ex.constant(1)
    with deep_recursion():
        output = Scope.of(light, context).output()
        return ex.maximum(emission_of(output.closure("Surface") if output else None), 0)


def _at(emission: ex.Expr, points: Array) -> Array:
    return angara.evaluate(ex.input_map(emission), points.reshape(-1, 3)).reshape(points.shape)


def area_texture(emission: ex.Expr) -> Array:
    steps = (np.arange(TEXTURE_SIZE) + 0.5) / TEXTURE_SIZE
    u, v = np.meshgrid(steps, steps[::-1])
    return _at(emission, np.dstack([u, v, 0 * u]))


def ies_file(given: Node) -> Path | None:
    own = given.node
    return Path(bpy.path.abspath(own.filepath, library=own.id_data.library)) if own.mode == "EXTERNAL" else None


def _as_in_cycles(text: bytes) -> tuple[Array, float]:
    """The axes and the factor with which the engine's reading of a valid profile becomes Cycles'."""
    numbers = text.partition(b"TILT=")[2].partition(b"\n")[2].replace(b",", b" ").split()
    if b"TILT=INCLUDE" in text:
        numbers = numbers[2 + 2 * int(float(numbers[1])) :]
    verticals, kind, lamp_factor = int(float(numbers[3])), int(float(numbers[5])), float(numbers[11])
    axes = np.array(IES_AXES[kind], np.float64)
    # Cycles counts horizontal angles that begin at 90 degrees from there.
    if kind == 1 and float(numbers[13 + verticals]) == 90:
        axes = axes @ QUARTER_TURN
    # These editions have dropped the ballast-lamp factor, but Cycles applies the number in its place.
    is_dropped = re.search(rb"lm-63-(1995|2)", text.splitlines()[0], re.IGNORECASE)
    return axes, CANDELA * (lamp_factor if is_dropped else 1)


def _measured(given: Node, directions: Array) -> Array:
    """The node's factor in these directions of the lamp."""
    try:
        file = ies_file(given)
        profile = angara.IesProfile.load(file) if file else angara.IesProfile(given.node.ies.as_string())
    except (angara.InputError, AttributeError) as error:
        given.note(f"its profile cannot be read, so it is even: {error}")
        return np.ones(directions.shape[:-1])
    axes, factor = _as_in_cycles(profile.text)
    turned = (directions @ axes).reshape(-1, 3)
    return np.reshape([profile.candela(each) for each in turned.tolist()], directions.shape[:-1]) * factor


def _rim(light: Any, directions: Array) -> Array:
    edge = math.cos(light.spot_size / 2)
    t = np.clip((-directions[..., 2] - edge) / max((1 - edge) * light.spot_blend, 1e-9), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def _ies_text(polar: Array, around: Array, candela: Array) -> str:
    numbers = [1, -1, 1, len(polar), len(around), 1, 2, 0, 0, 0, 1, 1, 0, *polar, *around, *candela.ravel()]
    return "IESNA:LM-63-2002\nTILT=NONE\n" + "\n".join(f"{each:.7g}" for each in numbers) + "\n"


def cone_angle(light: Any, scale: Array) -> float:
    """From the axis to the farthest rim, in degrees. An uneven scale stretches a spot's cone."""
    half = light.spot_size / 2 if light.type == "SPOT" else math.pi
    return math.degrees(math.atan2(math.sin(half) * scale[:2].max(), math.cos(half) * scale[2]))


def profile_of(light: Any, scale: Array, emission: ex.Expr, context: Context) -> tuple[angara.IesProfile, Array]:
    """For a point or a spot: a profile in candela, and the colour that it multiplies."""
    is_round = emission.value is not None and not context.singletons and np.isclose(scale[0], scale[1])
    polar = np.linspace(0, cone_angle(light, scale), 181)
    around = np.linspace(0, 360, 1 if is_round else 73 if emission.value is not None else 361)
    theta, phi = np.meshgrid(np.radians(polar), np.radians(around))
    directions = np.dstack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), -np.cos(theta)]) / scale
    directions /= np.linalg.norm(directions, axis=2, keepdims=True)

    colors = _at(emission, directions)
    if context.singletons:
        dark = _at(tree_emission(light, replace(context, ies_value=0, singletons=[])), directions)
        colors = dark + (colors - dark) * _measured(context.singletons[0], directions)[..., None]
    if light.type == "SPOT":
        colors = colors * _rim(light, directions)[..., None]
    candela = np.maximum(colors @ LUMINANCE, 0)
    color = (colors * np.sin(theta)[..., None]).sum(axis=(0, 1)) / max((candela * np.sin(theta)).sum(), 1e-30)
    if np.abs(colors - candela[..., None] * color).max() > 0.1 * candela.max():
        context.note("its pattern has one colour, the mean")
    return angara.IesProfile(_ies_text(polar, around, np.maximum(candela, 1e-30))), color
