# SPDX-License-Identifier: GPL-3.0-or-later
"""Follows the links of a node tree, through groups, reroutes and muted nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import bpy

from ..report import Note
from .closures import Closure, Emission
from .expressions import Expr, Type, above, constant, converted, node
from .spaces import Space

if TYPE_CHECKING:
    from ..translate.images import Images

SOCKET_TYPES: dict[str, Type] = {"RGBA": "color", "VECTOR": "vector"}
PLUMBING = {"NodeReroute", "NodeFrame", "NodeGroupInput", "NodeGroupOutput", "NodeUndefined"}

# By a node's type without "ShaderNode": what makes the output that has a given identifier.
Translator = Callable[["Node", str], Expr | Closure]
TRANSLATORS: dict[str, Translator] = {}


def translates(*types: str) -> Callable[[Translator], Translator]:
    def register(function: Translator) -> Translator:
        TRANSLATORS.update(dict.fromkeys(types, function))
        return function

    return register


@dataclass
class Surroundings:
    """What the trees of one render share."""

    images: Images
    # Blender's evaluated scene and view layer.
    scene: Any
    view_layer: Any
    # Of the picture, in pixels.
    height: int


@dataclass
class Context:
    """One use of a tree."""

    surroundings: Surroundings
    note: Note
    purpose: Literal["surface", "volume", "world", "lamp"] = "surface"
    space: Space = field(default_factory=Space)
    # The normal of surfaces that have none linked, where displacement becomes a bump.
    normal: Expr | None = None
    # The UV maps whose tangents are read.
    tangent_maps: list[str] = field(default_factory=list)
    # What the engine has only one of, and the tree's owner must set up: Sky Texture and IES nodes.
    singletons: list[Node] = field(default_factory=list)
    # What an IES node gives.
    ies_value: float = 1
    in_bump: bool = False
    # The material's.
    pass_index: int = 0


def trees_within(tree: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """The tree, and those of its groups at any depth."""
    seen = set() if seen is None else seen
    if tree is not None and tree.as_pointer() not in seen:
        seen.add(tree.as_pointer())
        yield tree
        for each in tree.nodes:
            yield from trees_within(getattr(each, "node_tree", None), seen)


def tree_of(owner: Any) -> Any:
    """Of a material, a world or a lamp; None where it has none in use."""
    return owner.node_tree if bpy.app.version >= (5, 0) or owner.use_nodes else None


class Scope:
    """A tree, or one use of a group."""

    def __init__(self, tree: Any, context: Context, group: Node | None = None) -> None:
        self.tree, self.context, self.group = tree, context, group
        # A socket's own list of links searches the whole tree.
        self._links = {link.to_socket.as_pointer(): link for link in tree.links if link.is_valid and not link.is_muted}
        self._values: dict[tuple[int, bool], Expr | Closure] = {}
        self._inner: dict[int, Scope] = {}
        self._inlined: Any = None

    @staticmethod
    def of(owner: Any, context: Context) -> Scope:
        """Blender itself unrolls what only its newer trees have, such as repeat zones and closures."""
        tree = owner.node_tree
        types = {each.bl_idname for inner in trees_within(tree) for each in inner.nodes} - PLUMBING
        if all(name.startswith("ShaderNode") for name in types) or not hasattr(owner, "inline_shader_nodes"):
            return Scope(tree, context)
        inlined = owner.inline_shader_nodes()
        scope = Scope(inlined.node_tree, context)
        # It owns the tree.
        scope._inlined = inlined
        return scope

    def output(self) -> Node | None:
        found = self.tree.get_output_node("CYCLES")
        return None if found is None else Node(found, self)

    def source(self, socket: Any) -> tuple[Scope, Any, list[Any]]:
        """The output that feeds an input, or else the input that holds its value; and the sockets on the way."""
        scope, way = self, [socket]
        while link := scope._links.get(way[-1].as_pointer()):
            scope, passed = scope._behind(link.from_node, link.from_socket)
            if passed is None:
                break
            way.append(passed)
            if passed.is_output:
                break
        return scope, way[-1], way

    def _behind(self, owner: Any, output: Any) -> tuple[Scope, Any]:
        """The input that an output only passes on, or itself. None where it passes on nothing."""
        if owner.mute:
            return self, next((link.from_socket for link in owner.internal_links if link.to_socket == output), None)
        if owner.bl_idname == "NodeReroute":
            return self, owner.inputs[0]
        if owner.bl_idname == "NodeGroupInput" and self.group:
            return self.group.scope, _socket(self.group.node.inputs, output.identifier)
        if not hasattr(owner, "node_tree") or owner.node_tree is None:
            return self, output
        if (key := owner.as_pointer()) not in self._inner:
            self._inner[key] = Scope(owner.node_tree, self.context, Node(owner, self))
        ends = [each for each in owner.node_tree.nodes if each.bl_idname == "NodeGroupOutput" and each.is_active_output]
        return self._inner[key], _socket(ends[0].inputs, output.identifier) if ends else None

    def value(self, socket: Any) -> Expr | Closure:
        scope, end, way = self.source(socket)
        value = scope._output_value(end) if end.is_output else _own_value(end)
        # From Blender 5 on, what varies passes the sockets of groups unconverted.
        is_direct = bpy.app.version >= (5, 0) and isinstance(value, Expr) and value.value is None
        for passed in way[:1] if is_direct else reversed(way):
            value = _converted_for(passed, value)
        return value

    def _output_value(self, output: Any) -> Expr | Closure:
        key = output.as_pointer(), self.context.in_bump
        if key not in self._values:
            owner = Node(output.node, self)
            translator = TRANSLATORS.get(output.node.bl_idname.removeprefix("ShaderNode"), _unknown)
            self._values[key] = translator(owner, output.identifier)
        return self._values[key]

    def feeds_anything(self, output: Any) -> bool:
        return any(link.from_socket == output for link in self._links.values())


def _socket(sockets: Iterable[Any], identifier: str) -> Any:
    return next((each for each in sockets if each.identifier == identifier), None)


def _own_value(socket: Any) -> Expr | Closure:
    value = getattr(socket, "default_value", None)
    if socket.type not in ("VALUE", "INT", "BOOLEAN", "RGBA", "VECTOR") or value is None:
        return None
    return constant(value, SOCKET_TYPES.get(socket.type, "float"))


def _converted_for(socket: Any, value: Expr | Closure) -> Expr | Closure:
    if socket.type == "SHADER":
        return Emission(value) if isinstance(value, Expr) else value
    if not isinstance(value, Expr):
        return constant(0)
    value = converted(value, SOCKET_TYPES.get(socket.type, "float"))
    if socket.type == "INT":
        return node("math", "float", {"operation": "trunc"}, a=value)
    return above(value, 0) if socket.type == "BOOLEAN" else value


def _unknown(owner: Node, output: str) -> Expr | Closure:
    owner.note("Angara has no such node, so it gives nothing")
    return None


class Node:
    """One of Blender's nodes in its scope. Sockets go by their identifiers, which no version or language changes."""

    def __init__(self, blender_node: Any, scope: Scope) -> None:
        self.node, self.scope, self.context = blender_node, scope, scope.context
        self.space = scope.context.space
        self._inputs = {each.identifier: each for each in blender_node.inputs}

    def note(self, text: str) -> None:
        group = f' in the group "{self.scope.tree.name}"' if self.scope.group else ""
        self.context.note(f'node "{self.node.label or self.node.name}"{group}: {text}')

    def has(self, name: str) -> bool:
        return name in self._inputs

    def __getitem__(self, name: str) -> Expr:
        value = self.scope.value(self._inputs[name])
        return value if isinstance(value, Expr) else constant(0)

    def get(self, name: str, fallback: float) -> Expr:
        """For an input that not every version of Blender has."""
        return self[name] if self.has(name) else constant(fallback)

    def text(self, name: str) -> str:
        return str(self.scope.source(self._inputs[name])[1].default_value)

    def closure(self, name: str) -> Closure:
        value = self.scope.value(self._inputs[name])
        return None if isinstance(value, Expr) else value

    def source(self, name: str) -> Node | None:
        """The node that feeds an input."""
        scope, end, _ = self.scope.source(self._inputs[name])
        return Node(end.node, scope) if end.is_output else None

    def linked(self, name: str) -> Expr | None:
        """For an input that stands for a coordinate or a normal while nothing feeds it."""
        if not self.has(name):
            return None
        _, end, way = self.scope.source(self._inputs[name])
        # From Blender 5 on, a texture takes the value of a group's input as its coordinate.
        is_given = name == "Vector" and bpy.app.version >= (5, 0) and len(way) > 1 and hasattr(end.node, "node_tree")
        return self[name] if end.is_output or is_given else None

    def output_is_used(self, name: str) -> bool:
        return self.scope.feeds_anything(_socket(self.node.outputs, name))

    def height(self, make: Callable[[], Expr]) -> Expr:
        """Translates the height of a bump, within which other bumps are flat."""
        before, self.context.in_bump = self.context.in_bump, True
        try:
            return make()
        finally:
            self.context.in_bump = before
