"""Dome lights, which together make the sky."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import UsdGeom

from .._arrays import Array
from .._bitmap import Bitmap
from .._records import Sky
from .context import Context, matrix_of, unit_rows
from .images import Images
from .lights import Inputs

DOME_TYPES = ("DomeLight", "DomeLight_1")
POLE_TO_Z = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
# What Blender's exporter gives an upright dome; version 5.0 forgets it unless the world has a Mapping node.
BLENDER_UPRIGHT = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]])
# Of a map that is made anew.
MOST_ROWS = 2048


@dataclass
class _Dome:
    color: Array
    image: Bitmap | None
    layout: str
    # From its own space, in which the map has +Y at the top and +Z in the centre, to the scene's.
    rotation: Array

    @property
    def is_upright(self) -> bool:
        return self.layout == "latlong" and self.rotation[1, 1] > 1 - 1e-6 and np.linalg.det(self.rotation) > 0


class Domes:
    def __init__(self, context: Context, images: Images) -> None:
        self._context, self._images = context, images
        self._domes: list[_Dome] = []

    def add(self, prim: Any) -> None:
        context, inputs = self._context, Inputs(self._context, prim)
        color, image = inputs.radiance(), self._images.named_by(inputs.attribute("texture:file"))
        layout = inputs("texture:format")
        if layout == "cubeMapVerticalCross":
            context.report.warn(prim.GetPath(), "its cube map is not read; convert it to latitudes and longitudes")
            image = None
        world = context.to_scene @ matrix_of(UsdGeom.XformCache(context.clock.now).GetLocalToWorldTransform(prim))
        # The nearest matrix without any scale.
        left, _, right = np.linalg.svd(world[:3, :3])
        pole = context.clock.value(prim, "poleAxis", "Y")
        is_z_up = (UsdGeom.GetStageUpAxis(context.stage) if pole == "scene" else pole) == "Z"
        to_prim = POLE_TO_Z if is_z_up else np.eye(3)
        if image and context.undoes_blender and context.clock.value(prim, "xformOp:rotateXYZ") == (0, 0, 0):
            to_prim = BLENDER_UPRIGHT
            context.report.notices.append("Standing the dome light upright, which Blender's exporter left on its side")
        elif image and not is_z_up and self._has_omniverses_pole(left @ right):
            to_prim = POLE_TO_Z
            context.report.notices.append("Standing the dome light upright, since Omniverse has its pole on Z")
        while image and prim and not prim.IsPseudoRoot():
            context.clock.needs_each_frame |= UsdGeom.Xformable(prim).TransformMightBeTimeVarying()
            prim = prim.GetParent()
        if color.any():
            layout = layout if layout in ("mirroredBall", "angular") else "latlong"
            self._domes.append(_Dome(color, image, layout, left @ right @ to_prim))

    def _has_omniverses_pole(self, rotation: Array) -> bool:
        """Whether Omniverse has saved the stage, and the dome's own Z points straight up."""
        is_omniverses = "omni_layer" in self._context.stage.GetRootLayer().customLayerData
        return is_omniverses and not self._context.keeps_lights and rotation[1, 2] > 1 - 1e-6

    def sky(self) -> Sky | None:
        if not any(dome.image for dome in self._domes):
            return Sky(color=sum(dome.color for dome in self._domes)) if self._domes else None
        first = self._domes[0]
        if len(self._domes) == 1 and first.is_upright:
            # A sky's map has +X in its centre.
            x, _, z = first.rotation[:, 2]
            return Sky(color=first.color, map=first.image, rotation=math.degrees(math.atan2(-z, x)))
        rows = min(max(max(dome.image.height for dome in self._domes if dome.image), 64), MOST_ROWS)
        return Sky(map=Bitmap(sum(_as_sky_map(dome, rows) for dome in self._domes)))

    def mean_radiance(self) -> float:
        """Roughly, in the brightest channel."""
        return sum(float(_as_sky_map(dome, 32).mean(axis=(0, 1)).max()) for dome in self._domes)


def _linear(texels: Array) -> Array:
    """As RGB. Integers are sRGB."""
    colors = texels[..., :3] if texels.shape[-1] >= 3 else texels[..., :1]
    if texels.dtype.kind == "f":
        return np.maximum(colors, 0)
    values = colors.astype(np.float32) / np.iinfo(texels.dtype).max
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def _as_sky_map(dome: _Dome, rows: int) -> Array:
    pixels = np.ones((rows, 2 * rows, 3), np.float32)
    if dome.image:
        texels, longitudes = dome.image.samples, ((np.arange(2 * rows) + 0.5) / rows - 1) * np.pi
        for row, polar in enumerate((np.arange(rows) + 0.5) / rows * np.pi):
            sin, cos = math.sin(polar), math.cos(polar)
            directions = np.column_stack([sin * np.cos(longitudes), np.full(2 * rows, cos), sin * np.sin(longitudes)])
            pixels[row] = _bilinear(texels, *_map_places(directions @ dome.rotation, dome.layout))
    return pixels * dome.color.astype(np.float32)


def _map_places(directions: Array, layout: str) -> tuple[Array, Array]:
    """From 0 to 1, rightwards and downwards."""
    x, y, z = np.clip(directions.T, -1, 1)
    if layout == "latlong":
        return 0.5 - np.arctan2(x, z) / (2 * np.pi), np.arccos(y) / np.pi
    # A ball's centre mirrors what lies behind the camera, and an angular map's shows what lies ahead, along -Z.
    radius = np.sin(np.arccos(z) / 2) if layout == "mirroredBall" else np.arccos(-z) / np.pi
    right, up = unit_rows(directions[:, :2]).T * radius
    return 0.5 + right / 2, 0.5 - up / 2


def _bilinear(texels: Array, right: Array, down: Array) -> Array:
    height, width = texels.shape[:2]
    (column, across), (row, along) = np.divmod(right * width - 0.5, 1), np.divmod(down * height - 0.5, 1)
    return sum(
        _linear(texels[np.clip(row + j, 0, height - 1).astype(int), (column + i).astype(int) % width])
        * ((across if i else 1 - across) * (along if j else 1 - along))[:, None]
        for i in (0, 1)
        for j in (0, 1)
    )
