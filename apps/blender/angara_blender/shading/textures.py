# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the graphs that are only a texture, which a device looks up far sooner than it runs a graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import angara
import numpy as np

from ..axes import Array
from .expressions import Expr, constant, input_map, node

# From the top left, as a mesh has its UVs, to the bottom left, and back.
FLIP = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])


def _affine(value: Expr) -> tuple[Expr, Array, Array]:
    """What is left of it without the constants that multiply it and add to it; and those two."""
    a, b = value.operands.get("a", value), value.operands.get("b", value)
    if value.kind == "subtract" and a.value is not None:
        inner, factor, offset = _affine(b)
        return inner, -factor, np.array(a.value) - offset
    if value.kind not in ("multiply", "add", "subtract") or b.value is None:
        return value, np.ones(3), np.zeros(3)
    inner, factor, offset = _affine(a)
    if value.kind == "multiply":
        return inner, factor * b.value, offset * b.value
    return inner, factor, offset + np.array(b.value) * (1 if value.kind == "add" else -1)


def _placement(vector: Expr, uv_maps: Sequence[str]) -> dict[str, Any] | None:
    """Where it is a UV set, moved by constants."""
    steps = []
    while vector.kind == "mapping" and vector.keys["type"] != "NORMAL":
        others = {name: operand for name, operand in vector.operands.items() if name != "vector"}
        if any(operand.value is None for operand in others.values()):
            return None
        steps.append((vector.keys, others))
        vector = vector.operands["vector"]
    if vector.kind != "uv_map" or vector.keys["name"] not in uv_maps[:2]:
        return None
    placement: dict[str, Any] = {"uv_set": uv_maps.index(vector.keys["name"])}
    if steps:
        moved = node("position", "vector")
        for keys, others in reversed(steps):
            moved = node("mapping", "vector", keys, vector=moved, **others)
        u, v, origin = angara.evaluate(input_map(moved), [(1, 0, 0), (0, 1, 0), (0, 0, 0)])[:, :2]
        matrix = np.vstack([np.column_stack([u - origin, v - origin, origin]), (0, 0, 1)])
        placement["uv_matrix"] = (FLIP @ matrix @ FLIP)[:2].tolist()
    return placement


def _is_grey(bitmap: angara.Bitmap) -> bool:
    if bitmap.tiles:
        return all(map(_is_grey, bitmap.tiles.values()))
    samples = bitmap.samples
    return bitmap.channels < 3 or all(np.array_equal(samples[..., 0], samples[..., i]) for i in (1, 2))


def _plain_texture(value: Expr, uv_maps: Sequence[str]) -> angara.Texture | None:
    """Where it is one look-up, or a channel of one."""
    image = value.operands.get("a", value) if value.kind == "shuffle" else value.operands.get("color", value)
    if value.kind not in ("shuffle", "rgb_to_bw", "image_texture") or image.kind != "image_texture":
        return None
    placement = _placement(image.operands["vector"], uv_maps)
    texture: angara.Texture = image.keys["texture"]
    if placement is None or image.keys["projection"] != "flat" or image.keys["clip"]:
        return None
    if value.kind == "rgb_to_bw" and not _is_grey(texture.bitmap):
        return None
    channel = "rgb"[value.keys["shuffle"][0]] if value.kind == "shuffle" else "r" if value is not image else "rgb"
    return texture.replace(part="a" if image.keys["output"] == "alpha" else channel, **placement)


def as_texture(value: Expr, uv_maps: Sequence[str]) -> angara.Texture | None:
    """For a number or a colour."""
    inner, factor, offset = _affine(value)
    texture = _plain_texture(inner, uv_maps)
    return texture and texture.replace(factor=factor, offset=offset if offset.any() or factor.min() < 0 else None)


def as_normal_texture(value: Expr, uv_maps: Sequence[str]) -> angara.Texture | None:
    if value.kind != "normal_map" or value.keys["space"] != "tangent":
        return None
    inner, factor, offset = _affine(value.operands["color"])
    texture, strength = _plain_texture(inner, uv_maps), value.operands["strength"].number
    if texture is None or strength is None or texture.part != "rgb" or texture.uv_set != 0:
        return None
    share = min(max(strength, 0), 1)
    lean = np.array([strength, strength, share])
    return texture.replace(factor=2 * factor * lean, offset=(2 * offset - 1) * lean + (0, 0, 1 - share))


def as_mask(opacity: Expr) -> tuple[Expr, float] | None:
    """Where it is 0 below a cutoff and 1 above it: what is compared, and the cutoff."""
    inner, factor, offset = _affine(opacity)
    operation = inner.keys.get("operation") if inner.kind == "math" else None
    limit = constant(0.5) if operation == "ROUND" else inner.operands.get("b", inner)
    wanted = (-1, 1) if operation == "LESS_THAN" else (1, 0) if operation in ("GREATER_THAN", "ROUND") else None
    if (factor[0], offset[0]) != wanted or limit.number is None or not 0 < limit.number < 1:
        return None
    return inner.operands["a"], limit.number
