"""A UsdUVTexture, as a material's texture or as a graph."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._arrays import Array
from .._graph import node
from .._records import InputMap, Texture
from .networks import Image

# Between USD's UVs, which start at the bottom left, and a mesh's; either way.
FLIP = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])


def is_opaque_alpha(image: Image) -> bool:
    """Whether it reads the alpha of an image that has none, and gives 1 everywhere."""
    return (
        image.part == "a"
        and not image.bitmap.tiles
        and image.bitmap.channels in (1, 3)
        and _scale_and_bias(image) == (1, 0)
    )


def _scale_and_bias(image: Image, is_normal: bool = False) -> tuple[Any, Any]:
    if image.part != "rgb":
        channel = "rgba".index(image.part)
        return image.scale[channel], image.bias[channel]
    # Many exporters forget to decode a normal map.
    if is_normal and image.bias[:3] == (0, 0, 0) and image.bitmap.samples.dtype.kind == "u":
        return tuple(2 * each for each in image.scale[:3]), tuple(-each for each in image.scale[:3])
    return image.scale[:3], image.bias[:3]


def _plain_texture(image: Image, uv_set: int, is_normal: bool) -> Texture:
    is_srgb = image.is_srgb
    if is_srgb is None:
        sample = next(iter(image.bitmap.tiles.values()), image.bitmap)
        is_srgb = not is_normal and sample.channels >= 3 and sample.samples.dtype == np.uint8
    wraps: list[Any] = ["clamp" if each == "black" else each for each in image.wraps]
    part: Any = image.part
    matrix = FLIP @ image.uv_matrix @ FLIP
    return Texture(
        image.bitmap,
        part=part,
        srgb=is_srgb,
        wrap_u=wraps[0],
        wrap_v=wraps[1],
        uv_set=uv_set,
        uv_matrix=None if np.array_equal(matrix, np.eye(3)) else matrix[:2].tolist(),
    )


def shows_border(image: Image, uvs: Array) -> bool:
    """Whether any of these UVs lies where the image is black."""
    if "black" not in image.wraps or image.bitmap.tiles:
        return False
    places = uvs[:, :2] @ image.uv_matrix[:2, :2].T + image.uv_matrix[:2, 2]
    return bool((np.abs(places[:, np.equal(image.wraps, "black")] - 0.5) > 0.501).any())


def graph_of(image: Image, uv_set: int, has_border: bool, is_normal: bool = False) -> InputMap:
    graph = node("texture", texture=_plain_texture(image, uv_set, is_normal))
    for wrap, row in zip(image.wraps, (image.uv_matrix @ FLIP)[:2].tolist(), strict=True):
        if has_border and wrap == "black":
            place = node("dot", a=node("uv", uv_set=uv_set), b=(row[0], row[1], 0))
            graph = node("select", a=graph, b=0, t=node("abs", a=node("add", a=place, b=row[2] - 0.5)))
    scale, bias = _scale_and_bias(image, is_normal)
    return node("add", a=node("multiply", a=graph, b=scale), b=bias)


def input_of(image: Image, uv_set: int, has_border: bool, name: str) -> Texture | InputMap:
    """For the preview surface's input of this name. A graph costs more, and serves only where no texture does."""
    is_normal = name == "normal"
    scale, bias = _scale_and_bias(image, is_normal)
    if has_border or (name.endswith("Color") and np.min(scale) < 0):
        return graph_of(image, uv_set, has_border, is_normal)
    return _plain_texture(image, uv_set, is_normal).replace(factor=scale, offset=bias)
