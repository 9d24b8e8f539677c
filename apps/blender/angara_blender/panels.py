# SPDX-License-Identifier: GPL-3.0-or-later
"""Angara's own panels, and those of Blender and of Cycles whose settings it reads."""

from __future__ import annotations

from typing import Any

import bpy

from .properties import ANGARA_OT_follow_cycles, draw_devices

ENGINE = "ANGARA"
# A title, and the settings under it.
OWN_PANELS = {
    "Sampling": (
        *("samples", "use_adaptive_sampling", "adaptive_threshold", "time_limit", "denoise"),
        *("preview_samples", "preview_denoise", "seed", "use_guiding"),
    ),
    "Bounces": ("max_bounces", "diffuse_bounces", "glossy_bounces", "transmission_bounces", "volume_bounces"),
    "Clamping": ("clamp", "clamp_indirect", "filter_glossy"),
}
# The panels of Cycles whose names hold one of these have settings that Angara does not read.
CYCLES_ALONE = (
    *(
        "presets",
        "sampling",
        "light_paths",
        "RENDER_PT_volumes",
        "threads",
        "memory",
        "acceleration",
        "bake",
        "debug",
        "culling",
    ),
    *("motion_blur_curve", "film_transparency_glass", "passes_aov", "gi_approximation", "caustics", "render_pass"),
    *("lens_custom", "shading_lighting", "WORLD_PT_settings_surface", "WORLD_PT_settings_volume"),
)


def _own_panel(title: str, names: tuple[str, ...]) -> type:
    def draw(panel: Any, context: Any) -> None:
        layout = panel.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        if title == "Sampling":
            draw_devices(layout)
        for name in names:
            layout.prop(context.scene.angara, name)
        if title == "Bounces":
            layout.operator(ANGARA_OT_follow_cycles.bl_idname)

    members = {"bl_label": title, "bl_space_type": "PROPERTIES", "bl_region_type": "WINDOW", "bl_context": "render"}
    poll: Any = classmethod(lambda cls, context: context.engine == ENGINE)
    return type(f"ANGARA_PT_{title.lower()}", (bpy.types.Panel,), {**members, "poll": poll, "draw": draw})


PANELS = [_own_panel(title, names) for title, names in OWN_PANELS.items()]


def register() -> None:
    for each in PANELS:
        bpy.utils.register_class(each)
    # Those that show with Cycles, or without that add-on those that show with any engine.
    model = "CYCLES" if hasattr(bpy.types.Scene, "cycles") else "BLENDER_RENDER"
    shared = [each for each in bpy.types.Panel.__subclasses__() if model in getattr(each, "COMPAT_ENGINES", ())]
    alone = [each for each in shared if "CYCLES" in each.__name__ and any(p in each.__name__ for p in CYCLES_ALONE)]
    # Cycles' panels share one set, which most of them read through their base class.
    for panel in alone:
        panel.COMPAT_ENGINES = set(panel.COMPAT_ENGINES)
    for panel in set(shared) - set(alone):
        panel.COMPAT_ENGINES.add(ENGINE)


def unregister() -> None:
    for panel in bpy.types.Panel.__subclasses__():
        if ENGINE in getattr(panel, "COMPAT_ENGINES", ()):
            panel.COMPAT_ENGINES.remove(ENGINE)
    for each in PANELS:
        bpy.utils.unregister_class(each)
