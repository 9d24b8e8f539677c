# SPDX-License-Identifier: GPL-3.0-or-later
"""Where a tree's coordinates come from. All vectors here are in Blender's spaces."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..axes import TO_ANGARA, TO_BLENDER, Array
from .expressions import Expr, component, constant, cross, node, normalize, transformed

# The attribute that keeps a displaced mesh's earlier normals, in its own space.
REST_NORMAL = "rest normal"


def from_engine(vector: Expr) -> Expr:
    return transformed(vector, TO_BLENDER)


def to_engine(vector: Expr) -> Expr:
    if vector.kind == "matrix_multiply" and vector.keys["matrix"] is TO_BLENDER:
        return vector.operands["a"]
    return transformed(vector, TO_ANGARA)


def engine_direction(vector: Expr) -> Expr:
    """For a normal or a direction of a material, which takes only a typed vector to be in world space."""
    turned = to_engine(vector)
    return turned if turned.kind in ("geometry", "bump_map", "normal_map") else normalize(turned)


class Space:
    """That of a surface, a volume or the sky, which the engine knows at each point."""

    def geometry(self, output: str) -> Expr:
        return from_engine(node("geometry", "vector", {"output": output}))

    def coordinates(self, output: str) -> Expr:
        vector = node("coordinates", "vector", {"output": output})
        return from_engine(vector) if output == "reflection" else vector

    def uv(self, name: str = "") -> Expr:
        """Without a name, the map that is active for rendering."""
        return Expr("uv_map", "vector", keys={"name": name})

    def transform(self, vector: Expr, kind: str, source: str, target: str) -> Expr:
        if source == target:
            return normalize(vector) if kind == "normal" else vector
        given = to_engine(vector) if source == "world" else vector
        result = node("vector_transform", "vector", {"type": kind, "from": source, "to": target}, vector=given)
        return from_engine(result) if target == "world" else result

    def radial_tangent(self, axis: int = 2) -> Expr:
        """It circles one of the object's axes."""
        return self.tangent(cross(np.eye(3)[axis].tolist(), self.coordinates("generated") - 0.5))

    def tangent(self, in_object: Expr) -> Expr:
        """Cycles takes it to the world as it would a normal."""
        normal = self.geometry("normal")
        return cross(normal, normalize(cross(self.transform(in_object, "normal", "object", "world"), normal)))


class OwnSpace(Space):
    """That of a mesh which is displaced before it is placed, so that its matrix is a constant of the graph."""

    def __init__(self, matrix: Any) -> None:
        self._matrix = np.array(matrix, np.float64)

    def geometry(self, output: str) -> Expr:
        own = node("geometry", "vector", {"output": output})
        kind = "point" if output == "position" else "normal" if "normal" in output else "vector"
        return self.transform(own, kind, "object", "world")

    def transform(self, vector: Expr, kind: str, source: str, target: str) -> Expr:
        if (source == "object") != (target == "object"):
            vector = transformed(vector, self._matrix_for(kind, is_inverse=target == "object"))
        return normalize(vector) if kind == "normal" else vector

    def _matrix_for(self, kind: str, is_inverse: bool) -> Array:
        linear = self._matrix[:3, :3]
        linear = np.linalg.pinv(linear) if is_inverse != (kind == "normal") else linear
        offset = -linear @ self._matrix[:3, 3] if is_inverse else self._matrix[:3, 3]
        return np.column_stack([linear.T if kind == "normal" else linear, offset * (kind == "point")])


class LampSpace(OwnSpace):
    """The graph's point is a place on an area lamp, from (0, 0) to (1, 1), or else the direction of the light."""

    def __init__(self, light: Any, matrix: Any) -> None:
        super().__init__(matrix)
        self._light = light
        self._point = node("position", "vector")

    def geometry(self, output: str) -> Expr:
        if output == "position":
            return self.transform(self.coordinates("object"), "point", "object", "world")
        return normalize(self.transform(self.coordinates("normal"), "vector", "object", "world"))

    def coordinates(self, output: str) -> Expr:
        if self._light.type != "AREA":
            return self._point if output == "normal" else constant((0, 0, 0), "vector")
        height = self._light.size_y if self._light.shape in ("RECTANGLE", "ELLIPSE") else self._light.size
        if output == "normal":
            return constant((0, 0, -1), "vector")
        return (self._point - (0.5, 0.5, 0)) * (self._light.size, height, 0)

    def uv(self, name: str = "") -> Expr:
        if self._light.type == "AREA":
            return self._point
        x, y, z = (component(self._point, axis) for axis in range(3))
        if self._light.type == "SPOT":
            return self._point * (1, 1, 0) / z * (-0.5 / math.tan(self._light.spot_size / 2)) + (0.5, 0.5, 0)
        around = node("math", "float", {"operation": "arctan2"}, a=x, b=y) / (2 * math.pi)
        return node("combine_xyz", "vector", x=0.5 - around, y=1 - node("acos", "float", a=z) / math.pi, z=0)
