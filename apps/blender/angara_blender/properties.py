# SPDX-License-Identifier: GPL-3.0-or-later
"""`scene.angara`, and the choice of devices. A setting follows the scene's Cycles value until it is changed."""

from __future__ import annotations

import functools
from typing import Any

import angara
import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty

# A name: its type, its label, Cycles' name for it, its default without Cycles, and its greatest value.
FOLLOWING: dict[str, tuple[Any, str, str, float, float | None]] = {
    "samples": (IntProperty, "Samples", "samples", 256, 1 << 24),
    "preview_samples": (IntProperty, "Viewport Samples", "preview_samples", 256, 1 << 24),
    "use_adaptive_sampling": (BoolProperty, "Adaptive Sampling", "use_adaptive_sampling", False, None),
    "adaptive_threshold": (FloatProperty, "Noise Threshold", "adaptive_threshold", 0.01, 1),
    "time_limit": (FloatProperty, "Time Limit", "time_limit", 0, 1e9),
    "denoise": (BoolProperty, "Denoise", "use_denoising", False, None),
    "preview_denoise": (BoolProperty, "Denoise the Viewport", "use_preview_denoising", False, None),
    "seed": (IntProperty, "Seed", "seed", 0, (1 << 31) - 1),
    "max_bounces": (IntProperty, "Total", "max_bounces", 12, 1024),
    "diffuse_bounces": (IntProperty, "Diffuse", "diffuse_bounces", 4, 1024),
    "glossy_bounces": (IntProperty, "Glossy", "glossy_bounces", 4, 1024),
    "transmission_bounces": (IntProperty, "Transmission", "transmission_bounces", 12, 1024),
    "volume_bounces": (IntProperty, "Volume", "volume_bounces", 0, 1024),
}


def _following(name: str) -> dict[str, Any]:
    """The property, and the hidden one that stores a value of its own."""
    kind, label, in_cycles, default, greatest = FOLLOWING[name]
    stored = f"own_{name}"

    def get(settings: Any) -> Any:
        if settings.is_property_set(stored):
            return getattr(settings, stored)
        return getattr(getattr(settings.id_data, "cycles", None), in_cycles, default)

    def put(settings: Any, value: Any) -> None:
        setattr(settings, stored, value)
        settings.id_data.update_tag()

    limits = {} if greatest is None else {"min": int(name == "samples"), "max": greatest}
    shown = kind(
        name=label, description="Follows Cycles' setting until it is changed", get=get, set=put, options=set(), **limits
    )
    return {name: shown, stored: kind(options={"HIDDEN"})}


class AngaraSettings(bpy.types.PropertyGroup):  # type: ignore[misc]
    __annotations__ = {key: value for name in FOLLOWING for key, value in _following(name).items()} | {
        "clamp": FloatProperty(name="All Light", description="Limit each sample; 0 is off", min=0),
        "clamp_indirect": FloatProperty(name="Indirect Light", description="Limit bounced light; 0 is off", min=0),
        "filter_glossy": FloatProperty(name="Filter Glossy", description="Blur caustics; 0 is off", min=0, soft_max=10),
        "use_guiding": BoolProperty(name="Path Guiding", description="Learn where the light comes from", default=True),
    }


class ANGARA_OT_follow_cycles(bpy.types.Operator):  # type: ignore[misc]
    """Let samples, bounces, the seed and denoising follow the scene's Cycles settings again"""

    bl_idname = "angara.follow_cycles"
    bl_label = "Follow Cycles' Settings"
    bl_options = {"UNDO"}  # noqa: RUF012

    def execute(self, context: Any) -> set[str]:
        for name in FOLLOWING:
            context.scene.angara.property_unset(f"own_{name}")
        context.scene.update_tag()
        return {"FINISHED"}


@functools.cache
def found_devices() -> angara.DeviceSurvey:
    return angara.survey_devices()


@functools.cache
def _device_items() -> list[tuple[str, str, str, int]]:
    """Blender needs the texts to stay alive."""
    devices = found_devices().devices[:31]
    return [(str(each.index), f"{each.index}: {each.name}", each.platform, 1 << each.index) for each in devices]


class AngaraPreferences(bpy.types.AddonPreferences):  # type: ignore[misc]
    bl_idname = __package__
    __annotations__ = {
        "devices": EnumProperty(
            name="Devices",
            items=[
                ("auto", "Automatic", "Every GPU, or else the processor"),
                ("all", "All", "Every GPU and the processor"),
                ("cpu", "CPU", "The processor alone"),
                ("chosen", "Chosen", "Those that are marked below"),
            ],
        ),
        "chosen": EnumProperty(name="Use", items=lambda self, context: _device_items(), options={"ENUM_FLAG"}),
    }

    def draw(self, context: Any) -> None:
        draw_devices(self.layout)


def _preferences() -> Any:
    """None where the package is not enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(__package__)
    return addon and addon.preferences


def draw_devices(layout: Any) -> None:
    if (preferences := _preferences()) is None:
        return
    layout.prop(preferences, "devices")
    if preferences.devices == "chosen":
        layout.column().prop(preferences, "chosen", expand=True)
        for hint in found_devices().hints:
            layout.label(text=hint, icon="INFO")


def chosen_devices() -> str:
    if (preferences := _preferences()) is None:
        return "auto"
    return (
        ",".join(sorted(preferences.chosen)) or "auto" if preferences.devices == "chosen" else str(preferences.devices)
    )


CLASSES = AngaraSettings, AngaraPreferences, ANGARA_OT_follow_cycles


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.angara = PointerProperty(type=AngaraSettings)


def unregister() -> None:
    del bpy.types.Scene.angara
    for each in CLASSES:
        bpy.utils.unregister_class(each)
