# SPDX-License-Identifier: GPL-3.0-or-later
"""The values of a shader, as expressions in Angara's nodes.

What is constant is computed at once, so that a material with plain numbers needs no graph on a device.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import angara

Type = Literal["float", "color", "vector"]
Triple = tuple[float, float, float]

# Engine values stop here.
LARGEST = 1e18
# The members of an `angara.MapNode` that are neither options nor lists.
PARAMETERS = {"texture", "uv_set", "space", "shuffle", "matrix", "attribute"}
# The kinds whose value depends on more than their operands.
READ_THE_SCENE = {
    *("attribute", "bump_map", "camera_data", "coordinates", "environment_texture", "fresnel", "geometry"),
    *("image_texture", "layer_weight", "light_path", "normal_map", "object_info", "position", "sky", "uv_map"),
    *("vector_transform", "principled", "emission", "transparent", "mix_surface", "add_surface"),
}
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": lambda a, b: a / b if b else 0,
    "min": min,
    "max": max,
}


@dataclass(frozen=True, eq=False)
class Expr:
    """A node with all that it depends on. Besides Angara's kinds there is "uv_map", which has a map's `name`."""

    kind: str
    type: Type
    operands: Mapping[str, Expr] = field(default_factory=dict)
    keys: Mapping[str, Any] = field(default_factory=dict)
    value: Triple | None = None

    def equals(self, number: float) -> bool:
        return self.value == (number,) * 3

    @property
    def number(self) -> float | None:
        return None if self.value is None else self.value[0]

    def __add__(self, other: Operand) -> Expr:
        return arithmetic("add", self, other)

    def __sub__(self, other: Operand) -> Expr:
        return arithmetic("subtract", self, other)

    def __rsub__(self, other: Operand) -> Expr:
        return arithmetic("subtract", other, self)

    def __mul__(self, other: Operand) -> Expr:
        return arithmetic("multiply", self, other)

    def __truediv__(self, other: Operand) -> Expr:
        return arithmetic("divide", self, other)

    def __rtruediv__(self, other: Operand) -> Expr:
        return arithmetic("divide", other, self)

    __radd__ = __add__
    __rmul__ = __mul__


Operand: TypeAlias = Expr | float | Sequence[float]


def constant(value: Operand, kind: Type = "color") -> Expr:
    """One number is a float, whatever `kind`. An expression stays as it is."""
    if isinstance(value, Expr):
        return value
    is_number = isinstance(value, int | float)
    given = (value,) * 3 if isinstance(value, int | float) else tuple(value)
    x, y, z = (0.0 if math.isnan(each) else max(-LARGEST, min(float(each), LARGEST)) for each in (*given, 0)[:3])
    return Expr("constant", "float" if is_number else kind, value=(x, y, z))


def node(kind: str, result: Type, keys: Mapping[str, Any] | None = None, /, **operands: Operand) -> Expr:
    made = Expr(kind, result, {name: constant(value) for name, value in operands.items()}, keys or {})
    if kind in READ_THE_SCENE or any(operand.value is None for operand in made.operands.values()):
        return made
    return retyped(constant(angara.evaluate(input_map(made))[0].tolist()), result)


def retyped(value: Expr, kind: Type) -> Expr:
    return value if value.type == kind else Expr(value.kind, kind, value.operands, value.keys, value.value)


def _wider(a: Expr, b: Expr) -> Type:
    return b.type if a.type == "float" else a.type


def arithmetic(kind: str, first: Operand, second: Operand) -> Expr:
    a, b = constant(first), constant(second)
    result = _wider(a, b)
    if a.value is not None and b.value is not None:
        return retyped(constant(list(map(ARITHMETIC[kind], a.value, b.value))), result)
    if a.value is not None and kind in ("add", "multiply"):
        a, b = b, a
    if b.equals(0) and kind in ("multiply", "divide"):
        return retyped(b, result)
    if b.equals({"add": 0, "subtract": 0, "multiply": 1, "divide": 1}.get(kind, math.nan)):
        return a
    return Expr(kind, result, {"a": a, "b": b})


def minimum(a: Operand, b: Operand) -> Expr:
    return arithmetic("min", a, b)


def maximum(a: Operand, b: Operand) -> Expr:
    return arithmetic("max", a, b)


def saturate(value: Expr) -> Expr:
    return minimum(maximum(value, 0), 1)


def power(base: Operand, exponent: Operand) -> Expr:
    return node("power", constant(base).type, a=base, b=exponent)


def sqrt(value: Expr) -> Expr:
    return power(maximum(value, 0), 0.5)


def lerp(first: Operand, second: Operand, t: Expr) -> Expr:
    a, b = constant(first), constant(second)
    if t.equals(0) or t.equals(1) or a is b or (a.value is not None and a.value == b.value):
        return b if t.equals(1) else a
    return node("lerp", _wider(a, b), a=a, b=b, t=t)


def above(value: Expr, threshold: Operand) -> Expr:
    """1 where it is, and else 0."""
    return node("select", "float", a=0, b=1, t=value, threshold=threshold)


def dot(a: Operand, b: Operand) -> Expr:
    return node("dot", "float", a=a, b=b)


def cross(a: Operand, b: Operand) -> Expr:
    return node("cross", "vector", a=a, b=b)


def normalize(vector: Expr) -> Expr:
    # Unlike the untyped node, this one tells a material that the vector is in world space.
    return node("vector_math", "vector", {"operation": "normalize"}, a=vector)


def component(value: Expr, index: int) -> Expr:
    if value.value is not None:
        return constant(value.value[index])
    return value if value.type == "float" else node("shuffle", "float", {"shuffle": (index,) * 3}, a=value)


def greatest(color: Expr) -> Expr:
    return maximum(component(color, 0), maximum(component(color, 1), component(color, 2)))


def transformed(vector: Expr, matrix: Any) -> Expr:
    return node("matrix_multiply", "vector", {"matrix": matrix}, a=vector)


def converted(value: Expr, kind: Type) -> Expr:
    """As a link between two kinds of socket does."""
    if kind != "float" or value.type == "float":
        return value if value.type == "float" else retyped(value, kind)
    return node("rgb_to_bw", "float", color=value) if value.type == "color" else dot(value, 1 / 3)


def walk(roots: Iterable[Expr]) -> Iterator[Expr]:
    """Each node once, after its operands."""
    seen: set[Expr] = set()
    waiting = [(root, False) for root in roots]
    while waiting:
        each, is_ready = waiting.pop()
        if is_ready:
            yield each
        elif each not in seen:
            seen.add(each)
            waiting.append((each, True))
            waiting += [(operand, False) for operand in each.operands.values()]


def substituted(value: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    """With other values in place of some of its nodes."""
    made = dict(replacements)
    for each in walk([value]):
        operands = {name: made[operand] for name, operand in each.operands.items()}
        if each in made or operands == each.operands:
            made.setdefault(each, each)
        elif each.kind in ARITHMETIC:
            made[each] = arithmetic(each.kind, operands["a"], operands["b"])
        else:
            made[each] = node(each.kind, each.type, each.keys, **operands)
    return made[value]


def uv_attribute(name: str) -> str:
    """The attribute that holds a UV map beyond a mesh's two sets."""
    return f"uv:{name}"


def _map_node(expr: Expr, operands: dict[str, int], uv_maps: Sequence[str]) -> angara.MapNode:
    if expr.value is not None:
        return angara.MapNode(value=expr.value)
    if expr.kind == "uv_map":
        if (name := expr.keys["name"]) in uv_maps[:2]:
            return angara.MapNode("coordinates", uv_set=uv_maps.index(name), options={"output": "uv"})
        return angara.MapNode("attribute", attribute=uv_attribute(name), options={"output": "vector"})
    members: dict[str, Any] = {"operands": operands, "options": {}, "lists": {}}
    for key, value in expr.keys.items():
        if key in PARAMETERS and (key != "space" or expr.kind == "position"):
            members[key] = value
        elif isinstance(value, list):
            members["lists"][key] = value
        else:
            members["options"][key] = str(value).lower()
    return angara.MapNode(expr.kind, **members)


def input_map(output: Expr, uv_maps: Sequence[str] = ("",)) -> angara.InputMap:
    """`uv_maps` are the names of those that the mesh has, in the order of its sets."""
    places: dict[Expr, int] = {}
    nodes = []
    for each in walk([output]):
        nodes.append(_map_node(each, {name: places[operand] for name, operand in each.operands.items()}, uv_maps))
        places[each] = len(nodes) - 1
    return angara.InputMap(nodes, places[output])
