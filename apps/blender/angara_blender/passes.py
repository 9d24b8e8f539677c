# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's render passes, from Angara's AOVs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import angara
import bpy
import numpy as np

from . import cryptomatte
from .axes import Array, vectors_to_blender
from .report import Note
from .shading.material import DEFAULT_NAME
from .translate.light_groups import light_group_name
from .translate.settings import film_exposure

if TYPE_CHECKING:
    from .translate.scene import Translation

# Cycles' depth where a pixel shows nothing.
DEPTH_MISS = 1e10
# A lobe's colour is no less where it has light, so that the compositor's product gives that back.
LEAST_COLOR = 1e-3
LOBES = {"Diffuse": "diffuse", "Glossy": "specular", "Transmission": "transmission"}
MATTES = {"Object": "CryptoObject", "Material": "CryptoMaterial", "Asset": "CryptoObject"}

NAMES_BEFORE_5 = {"Object Index": "IndexOB", "Material Index": "IndexMA", "Emission": "Emit", "Environment": "Env"}
NAMES_BEFORE_5 |= {"Ambient Occlusion": "AO"} | {
    f"{lobe} {part}": short_lobe + short_part
    for lobe, short_lobe in zip(LOBES, ("Diff", "Gloss", "Trans"), strict=True)
    for part, short_part in {"Direct": "Dir", "Indirect": "Ind", "Color": "Col"}.items()
}


class Frame:
    """A finished image, with what tells the meaning of its IDs. Arrays run from the top."""

    def __init__(self, image: angara.Image, translation: Translation, camera: Any) -> None:
        self.image, self._translation, self._camera = image, translation, camera
        self._scene, self._view_layer = translation.surroundings.scene, translation.surroundings.view_layer
        self.header: dict[str, str] = {}
        self._mattes: dict[str, Array] = {}

    def light(self, name: str) -> Array:
        shape = self.image.height, self.image.width, 3
        return self.image[name] * film_exposure(self._scene) if name in self.image else np.zeros(shape, np.float32)

    def noisy(self) -> Array:
        return np.dstack([self.light("noisy")[..., :3], self.image["A"]])

    def position(self) -> Array:
        return vectors_to_blender(self.image["position"] / np.maximum(self.image["opacity"], 1e-6)[..., None])

    def mist(self) -> Array:
        if self._scene.world is None:
            return np.zeros_like(self.image["opacity"])
        mist, covered = self._scene.world.mist_settings, self.image["opacity"]
        to_camera = self.position() - np.array(self._camera.matrix_world.translation)
        is_parallel = getattr(self._camera.data, "type", "") == "ORTHO"
        axis = np.array(self._camera.matrix_world.col[2].xyz.normalized())
        distance = np.abs(to_camera @ axis) if is_parallel else np.linalg.norm(to_camera, axis=2)
        share = np.clip((distance - mist.start) / max(mist.depth, 1e-9), 0, 1)
        return np.asarray(1 - covered * (1 - share ** {"QUADRATIC": 2, "LINEAR": 1}.get(mist.falloff, 0.5)))

    def uv(self) -> Array:
        covered = self.image["opacity"]
        return np.dstack([self.image["uv.U"], covered - self.image["uv.V"], covered])

    def vector(self) -> Array:
        return np.dstack([self.image["backward"], -self.image["forward"]])

    def ambient_occlusion(self) -> Array:
        return np.dstack([self.image["ao"]] * 3)

    def shadow_catcher(self) -> Array:
        """What multiplies the footage behind the objects."""
        shadow = self.image["shadow.A"] if "shadow.A" in self.image else np.zeros_like(self.image["A"])
        return np.dstack([1 - shadow / np.maximum(1 - self.image["A"] + shadow, 1e-6)] * 3)

    def lobe_color(self, lobe: str) -> Array:
        color = self.image[f"{lobe}-color"]
        return np.where(self.light(lobe) > 0, np.maximum(color, LEAST_COLOR), color)

    def lobe_light(self, lobe: str, is_direct: bool) -> Array:
        direct = self.light(f"{lobe}-direct")
        light = direct if is_direct else np.maximum(self.light(lobe) - direct, 0)
        return np.asarray(light / np.maximum(self.lobe_color(lobe), LEAST_COLOR))

    @cached_property
    def _groups(self) -> dict[str, Any]:
        """By each name that an object has in the image's manifests."""
        scene, paths = self._translation.scene, json.loads(self.image.metadata["angara.object-id"])
        by_object = {made: group for group, made in self._translation.placed}
        found = {paths[str(each.value)]: by_object[each.object] for each in scene.object_aov_ids}
        return found | {scene.name(made): group for made, group in by_object.items()}

    def _indices(self, aov: str, index_of: Callable[[str], int]) -> Array:
        table = {
            int(number): index_of(name) for number, name in json.loads(self.image.metadata[f"angara.{aov}"]).items()
        }
        return cryptomatte.looked_up(self.image[aov].astype(np.uint32), table)

    def object_index(self) -> Array:
        return self._indices("object-id", lambda path: int(self._groups[path].flags.pass_index))

    def material_index(self) -> Array:
        named = self._translation.materials.named
        return self._indices("material-id", lambda name: named[name].pass_index if name in named else 0)

    def matte(self, kind: str, level: int) -> Array:
        def rename(label: str) -> str:
            if kind == "Material":
                return shader.name if (shader := self._translation.materials.named.get(label)) else DEFAULT_NAME
            return str(self._groups[label].name if kind == "Object" else self._groups[label].asset)

        if kind not in self._mattes:
            self._mattes[kind], manifest = cryptomatte.mattes(self.image, MATTES[kind], rename)
            self.header |= cryptomatte.header(f"{self._view_layer.name}.Crypto{kind}", manifest)
        pairs = self._mattes[kind][..., 4 * level : 4 * level + 4]
        return pairs if pairs.size else np.zeros_like(self._mattes[kind][..., :4])


@dataclass(frozen=True)
class Pass:
    own_name: str
    channels: str
    aovs: tuple[str, ...]
    make: Callable[[Frame], Array]

    @property
    def name(self) -> str:
        return self.own_name if bpy.app.version >= (5, 0) else NAMES_BEFORE_5.get(self.own_name, self.own_name)

    @property
    def socket(self) -> str:
        return "VALUE" if len(self.channels) == 1 else "COLOR" if self.channels[0] in "Rr" else "VECTOR"


def _normal(frame: Frame) -> Array:
    return vectors_to_blender(frame.image["normal"])


def _light(name: str, aov: str) -> Pass:
    return Pass(name, "RGB", (aov,), partial(Frame.light, name=aov))


# By their switches in a view layer, without "use_pass_".
PASSES = {
    "z": Pass("Depth", "Z", ("depth",), lambda frame: frame.image["Z"]),
    "mist": Pass("Mist", "Z", ("position", "opacity"), Frame.mist),
    "position": Pass("Position", "XYZ", ("position", "opacity"), Frame.position),
    "normal": Pass("Normal", "XYZ", ("normal",), _normal),
    "vector": Pass("Vector", "XYZW", ("motion",), Frame.vector),
    "uv": Pass("UV", "UVA", ("uv", "opacity"), Frame.uv),
    "object_index": Pass("Object Index", "X", ("object-id",), Frame.object_index),
    "material_index": Pass("Material Index", "X", ("material-id",), Frame.material_index),
    "emit": _light("Emission", "emission"),
    "environment": _light("Environment", "background"),
    "ambient_occlusion": Pass("Ambient Occlusion", "RGB", ("ao",), Frame.ambient_occlusion),
}
for _name, _lobe in LOBES.items():
    _aovs = _lobe, f"{_lobe}-direct", f"{_lobe}-color"
    PASSES[f"{_name.lower()}_color"] = Pass(f"{_name} Color", "RGB", _aovs, partial(Frame.lobe_color, lobe=_lobe))
    for _part in "Direct", "Indirect":
        _make = partial(Frame.lobe_light, lobe=_lobe, is_direct=_part == "Direct")
        PASSES[f"{_name}_{_part}".lower()] = Pass(f"{_name} {_part}", "RGB", _aovs, _make)

DENOISING_DATA = (
    Pass("Denoising Normal", "XYZ", ("normal",), _normal),
    Pass("Denoising Albedo", "RGB", ("albedo",), lambda frame: frame.image["albedo"]),
    Pass("Denoising Depth", "Z", ("depth",), lambda frame: frame.image["Z"] * (frame.image["Z"] < DEPTH_MISS)),
)


def has_catcher_pass(view_layer: Any) -> bool:
    return hasattr(view_layer, "cycles") and bool(view_layer.cycles.use_pass_shadow_catcher)


def has_vectors(scene: Any, view_layer: Any) -> bool:
    """As in Cycles, motion blur takes their place."""
    return bool(view_layer.use_pass_vector and not scene.render.use_motion_blur)


def passes_of(scene: Any, view_layer: Any) -> Iterator[Pass]:
    """All but the combined picture."""
    for switch, each in PASSES.items():
        if has_vectors(scene, view_layer) if switch == "vector" else getattr(view_layer, f"use_pass_{switch}"):
            yield each
    if has_catcher_pass(view_layer):
        yield Pass("Shadow Catcher", "RGB", ("shadow",), Frame.shadow_catcher)
    for kind in MATTES:
        for level in range((view_layer.pass_cryptomatte_depth + 1) // 2):
            if getattr(view_layer, f"use_pass_cryptomatte_{kind.lower()}"):
                make = partial(Frame.matte, kind=kind, level=level)
                yield Pass(f"Crypto{kind}{level:02}", "rgba", ("cryptomatte", "object-id"), make)
    if scene.angara.denoise and _uses_denoising(view_layer):
        yield Pass("Noisy Image", "RGBA", (), Frame.noisy)
    if hasattr(view_layer, "cycles") and view_layer.cycles.denoising_store_passes:
        yield from DENOISING_DATA
    for group in view_layer.lightgroups:
        make_group = partial(Frame.light, name=f"light_{light_group_name(group.name)}")
        yield Pass(f"Combined_{group.name}", "RGB", ("light-groups",), make_group)


def _uses_denoising(view_layer: Any) -> bool:
    return not hasattr(view_layer, "cycles") or bool(view_layer.cycles.use_denoising)


def with_passes(settings: angara.RenderSettings, scene: Any, view_layer: Any) -> angara.RenderSettings:
    aovs = sorted({aov for each in passes_of(scene, view_layer) for aov in each.aovs})
    reach = max(scene.world.light_settings.distance, 1e-6) if scene.world else 10
    denoiser = settings.denoiser if _uses_denoising(view_layer) else None
    return settings.replace(aovs=aovs, depth_miss=DEPTH_MISS, ao_distance=reach, denoiser=denoiser)


def report_passes(view_layer: Any, note: Note) -> None:
    cycles = getattr(view_layer, "cycles", None)
    if cycles and (cycles.use_pass_volume_direct or cycles.use_pass_volume_indirect):
        note("it has no passes of volumes, whose light is in the diffuse ones")
    for aov in view_layer.aovs:
        note(f'it lacks the shader AOV "{aov.name}"')
