"""Graphs, written as nested calls."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from ._arrays import memory
from ._bitmap import as_bitmap
from ._errors import InputTypeError
from ._material import list_map_kinds
from ._mesh import attribute_rows
from ._native import call
from ._record import check_keywords
from ._records import InputMap, MapNode, Texture
from ._types import Floats

KINDS = {each.kind: each for each in list_map_kinds()}

# The keys of a scene file that are members of a `MapNode`, and the kinds that read them.
_PARAMETERS = {
    "value": ("value", {"constant"}),
    "texture": ("texture", {"texture", "image_texture", "environment_texture"}),
    "uv_set": ("uv_set", {"uv", "coordinates"}),
    "space": ("space", {"position"}),
    "components": ("shuffle", {"shuffle"}),
    "matrix": ("matrix", {"matrix_multiply"}),
    "name": ("attribute", {"attribute"}),
}


class _Nodes:
    """The nodes of a new graph. One that it holds already is not added again."""

    def __init__(self) -> None:
        self.nodes: list[MapNode] = []
        self._alike: dict[object, list[int]] = {}

    def add(self, node: MapNode) -> int:
        alike = self._alike.setdefault((node.kind, node.value, tuple(sorted(node.operands.items()))), [])
        for index in alike:
            if self.nodes[index] == node:
                return index
        alike.append(len(self.nodes))
        self.nodes.append(node)
        return alike[-1]

    def add_operand(self, name: str, value: Any) -> int:
        if isinstance(value, InputMap):
            return self.add_graph(name, value)
        try:
            return self.add(MapNode(value=value))
        except InputTypeError:
            raise InputTypeError(
                f"{name} must be a number, three numbers or a graph, not {type(value).__name__}; "
                'a picture goes in node("image_texture", texture=...)'
            ) from None

    def add_graph(self, name: str, graph: InputMap) -> int:
        places: dict[int, int] = {}
        entered: set[int] = set()
        waiting = [graph.output]
        while waiting:
            index = waiting[-1]
            if not 0 <= index < len(graph.nodes):
                raise InputTypeError(f"{name} is a graph that lacks its node {index}")
            operands = graph.nodes[index].operands
            if missing := [operand for operand in operands.values() if operand not in places]:
                if index in entered:
                    raise InputTypeError(f"{name} is a graph whose node {index} is in a cycle")
                entered.add(index)
                waiting += missing
            else:
                # Its fields were checked when they were set, and each enclosing call copies it again.
                moved = {"operands": {key: places[operand] for key, operand in operands.items()}}
                places[waiting.pop()] = self.add(MapNode._from_engine(**vars(graph.nodes[index]) | moved))
        return places[graph.output]


def node(kind: str, /, **values: Any) -> InputMap:
    """A graph whose output is a node of this kind, with the keys that it has in a scene file.

    An operand takes a number, three numbers or another graph. "texture" takes a bitmap, or a `Texture`, which holds
    keys such as `srgb` and `filter`:

        spots = node("noise_texture", scale=8)
        Material(surface=node("mix_surface", factor=spots, a=node("principled"), b=node("transparent")))
    """
    check_keywords([kind], KINDS, "kind of node")
    about = KINDS[kind]
    operands = [each.name for each in about.operands]
    options = [each.name for each in about.options]
    parameters = [key for key, (_, kinds) in _PARAMETERS.items() if kind in kinds]
    check_keywords(values, [*operands, *options, *about.lists, *parameters], f"key of a {kind} node named")

    graph = _Nodes()
    members: dict[str, Any] = {"operands": {}, "options": {}, "lists": {}}
    for key, value in values.items():
        if key in operands:
            members["operands"][key] = graph.add_operand(key, value)
        elif key in options:
            members["options"][key] = str(value).lower() if isinstance(value, bool) else value
        elif key in about.lists:
            members["lists"][key] = value
        elif key == "texture" and not isinstance(value, Texture):
            members[key] = Texture(as_bitmap(key, value))
        else:
            members[_PARAMETERS[key][0]] = value
    output = graph.add(MapNode(kind, **members))
    return InputMap._from_engine(nodes=graph.nodes, output=output)


def evaluate(graph: InputMap, points: npt.ArrayLike = ((0, 0, 0),)) -> Floats:
    """What a graph gives at each of (N, 3) points, which are its positions in every space. Attributes are 0."""
    places = memory(attribute_rows("positions", points), np.float32)
    return call("evaluate_map", graph=graph, points=places).view(np.float32).reshape(-1, 3)
