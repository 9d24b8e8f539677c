# SPDX-License-Identifier: GPL-3.0-or-later
"""Nodes that compute: colours, numbers, vectors, ramps and curves."""

from collections.abc import Mapping
from typing import Any

from . import expressions as ex
from .expressions import Expr, Type, constant, node
from .tree import Node, translates

HANDLES = {"AUTO": 0, "AUTO_CLAMPED": 1, "VECTOR": 2}
ARITHMETIC = {"ADD": "add", "SUBTRACT": "subtract", "MULTIPLY": "multiply", "DIVIDE": "divide"}

# Those that are one of Angara's nodes: its kind and its type, and its operands by Blender's inputs.
PLAIN: dict[str, tuple[str, Type, dict[str, str]]] = {
    "Blackbody": ("blackbody", "color", {"Temperature": "temperature"}),
    "BrightContrast": ("bright_contrast", "color", {"Color": "color", "Bright": "brightness", "Contrast": "contrast"}),
    "CombineXYZ": ("combine_xyz", "vector", {"X": "x", "Y": "y", "Z": "z"}),
    "CombineRGB": ("combine_color", "color", {"R": "red", "G": "green", "B": "blue"}),
    "Gamma": ("gamma", "color", {"Color": "color", "Gamma": "gamma"}),
    "HueSaturation": (
        "hue_saturation",
        "color",
        {"Color": "color", "Hue": "hue", "Saturation": "saturation", "Value": "value", "Fac": "factor"},
    ),
    "RGBToBW": ("rgb_to_bw", "float", {"Color": "color"}),
    "Wavelength": ("wavelength", "color", {"Wavelength": "wavelength"}),
}


def operands(given: Node, names: Mapping[str, str]) -> dict[str, Expr]:
    return {name: given[socket] for socket, name in names.items()}


@translates(*PLAIN)
def plain(given: Node, output: str) -> Expr:
    kind, result, names = PLAIN[given.node.bl_idname.removeprefix("ShaderNode")]
    return node(kind, result, **operands(given, names))


@translates("RGB", "Value")
def given_value(given: Node, output: str) -> Expr:
    return constant(given.node.outputs[0].default_value)


@translates("Invert")
def invert(given: Node, output: str) -> Expr:
    color = given["Color"]
    return ex.lerp(color, 1 - color, given["Fac"])


@translates("SeparateXYZ", "SeparateColor", "SeparateRGB", "SeparateHSV")
def separate(given: Node, output: str) -> Expr:
    index = [each.identifier for each in given.node.outputs].index(output)
    value = given[given.node.inputs[0].identifier]
    mode = getattr(given.node, "mode", "HSV" if given.node.bl_idname.endswith("HSV") else "RGB")
    if mode == "RGB":
        return ex.component(value, index)
    return node("separate_color", "float", {"mode": mode, "output": ("red", "green", "blue")[index]}, color=value)


@translates("CombineColor", "CombineHSV")
def combine_color(given: Node, output: str) -> Expr:
    red, green, blue = (given[each.identifier] for each in given.node.inputs)
    return node("combine_color", "color", {"mode": getattr(given.node, "mode", "HSV")}, red=red, green=green, blue=blue)


def _used_inputs(given: Node) -> dict[str, Expr]:
    """Of the two Math nodes, whose unused inputs may still have links."""
    names = zip(given.node.inputs, ("a", "b", "c", "scale"), strict=False)
    return {name: given[socket.identifier] for socket, name in names if socket.enabled}


@translates("Math")
def math(given: Node, output: str) -> Expr:
    operation, values = given.node.operation, _used_inputs(given)
    if operation in ARITHMETIC:
        result = ex.arithmetic(ARITHMETIC[operation], values["a"], values["b"])
    else:
        result = node("math", "float", {"operation": operation}, **values)
    return ex.saturate(result) if given.node.use_clamp else result


@translates("VectorMath")
def vector_math(given: Node, output: str) -> Expr:
    operation, values = given.node.operation, _used_inputs(given)
    if operation in ARITHMETIC:
        return ex.arithmetic(ARITHMETIC[operation], values["a"], values["b"])
    if operation == "SCALE":
        return values["a"] * values["scale"]
    if operation == "ROUND":
        return node("floor", "vector", a=values["a"] + 0.5)
    return node("vector_math", "float" if output == "Value" else "vector", {"operation": operation}, **values)


def _mix_colors(given: Node, factor: Expr, first: str, second: str, clamps: bool) -> Expr:
    """A side that a constant factor leaves out is not translated."""
    blend = given.node.blend_type
    if blend == "MIX" and factor.equals(1):
        result = given[second]
    elif factor.equals(0) and blend in ("MIX", "MULTIPLY", "ADD"):
        result = given[first]
    elif blend == "MULTIPLY":
        result = given[first] * ex.lerp(1, given[second], factor)
    else:
        keys = {"blend": blend, "clamp_factor": False}
        result = node("mix_color", "color", keys, factor=factor, a=given[first], b=given[second])
    return ex.saturate(result) if clamps else result


@translates("MixRGB")
def mix_rgb(given: Node, output: str) -> Expr:
    return _mix_colors(given, ex.saturate(given["Fac"]), "Color1", "Color2", given.node.use_clamp)


@translates("Mix")
def mix(given: Node, output: str) -> Expr:
    kind = given.node.data_type
    factor = given["Factor_Vector" if kind == "VECTOR" and given.node.factor_mode != "UNIFORM" else "Factor_Float"]
    factor = ex.saturate(factor) if given.node.clamp_factor else factor
    if kind == "RGBA":
        return _mix_colors(given, factor, "A_Color", "B_Color", given.node.clamp_result)
    return ex.lerp(given[f"A_{kind.title()}"], given[f"B_{kind.title()}"], factor)


@translates("MapRange")
def map_range(given: Node, output: str) -> Expr:
    keys = {"interpolation": given.node.interpolation_type, "clamp": given.node.clamp}
    limits = ("From Min", "From Max", "To Min", "To Max", "Steps")
    is_float = given.node.data_type == "FLOAT"
    values = {
        name.lower().replace(" ", "_"): given[name if is_float else f"{name.replace(' ', '_')}_FLOAT3"]
        for name in limits
    }
    if is_float:
        return node("map_range", "float", keys, value=given["Value"], **values)
    return node("map_range_vector", "vector", keys, vector=given["Vector"], **values)


@translates("Clamp")
def clamp(given: Node, output: str) -> Expr:
    values = operands(given, {"Value": "value", "Min": "min", "Max": "max"})
    return node("clamp", "float", {"type": given.node.clamp_type}, **values)


def mapped(vector: Expr, kind: str, location: ex.Operand, rotation: ex.Operand, scale: ex.Operand) -> Expr:
    offset, turn, size = constant(location), constant(rotation), constant(scale)
    if kind != "NORMAL" and offset.equals(0) and turn.equals(0) and size.equals(1):
        return vector
    return node("mapping", "vector", {"type": kind}, vector=vector, location=offset, rotation=turn, scale=size)


@translates("Mapping")
def mapping(given: Node, output: str) -> Expr:
    return mapped(given["Vector"], given.node.vector_type, given["Location"], given["Rotation"], given["Scale"])


@translates("VectorRotate")
def vector_rotate(given: Node, output: str) -> Expr:
    values = {name.lower(): given[name] for name in ("Vector", "Center", "Axis", "Angle", "Rotation")}
    return node("vector_rotate", "vector", {"type": given.node.rotation_type, "invert": given.node.invert}, **values)


@translates("VectorTransform")
def vector_transform(given: Node, output: str) -> Expr:
    own = given.node
    return given.space.transform(
        given["Vector"], own.vector_type.lower(), own.convert_from.lower(), own.convert_to.lower()
    )


@translates("Normal")
def normal(given: Node, output: str) -> Expr:
    direction = ex.normalize(constant(given.node.outputs[0].default_value, "vector"))
    return direction if output == "Normal" else ex.dot(direction, ex.normalize(given["Normal"]))


@translates("ValToRGB")
def color_ramp(given: Node, output: str) -> Expr:
    ramp = given.node.color_ramp
    keys = {name: getattr(ramp, name) for name in ("interpolation", "color_mode", "hue_interpolation")}
    keys |= {"output": output, "stops": [[stop.position, *stop.color] for stop in ramp.elements]}
    return node("color_ramp", "color" if output == "Color" else "float", keys, factor=given["Fac"])


def _curves(given: Node, *names: str) -> dict[str, Any]:
    curves = zip(names, given.node.mapping.curves, strict=True)
    points = {name: [[*point.location, HANDLES[point.handle_type]] for point in curve.points] for name, curve in curves}
    return {"extend": given.node.mapping.extend, **points}


@translates("FloatCurve")
def float_curve(given: Node, output: str) -> Expr:
    return node("float_curve", "float", _curves(given, "points"), value=given["Value"], factor=given["Factor"])


@translates("RGBCurve")
def rgb_curves(given: Node, output: str) -> Expr:
    keys = _curves(given, "red", "green", "blue", "combined")
    return node("rgb_curves", "color", keys, color=given["Color"], factor=given["Fac"])


@translates("VectorCurve")
def vector_curves(given: Node, output: str) -> Expr:
    return node("vector_curves", "vector", _curves(given, *"xyz"), vector=given["Vector"], factor=given["Fac"])
