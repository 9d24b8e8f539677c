# SPDX-License-Identifier: GPL-3.0-or-later
"""The settings of a render."""

from __future__ import annotations

import math
from typing import Any

import angara

from ..report import Report
from .images import working_space

# The engine's step between the seeds of two frames.
SEED_STEP = 0x9E3779B9
FILTERS = {"BOX": "box", "GAUSSIAN": "gaussian", "BLACKMAN_HARRIS": "blackman-harris"}
TONEMAPS = {"Standard": "srgb", "AgX": "agx", "Khronos PBR Neutral": "neutral", "ACES 1.3": "aces", "ACES 2.0": "aces"}
BOUNCE_KINDS = ("diffuse", "glossy", "transmission", "volume")


def frame_size(scene: Any) -> tuple[int, int]:
    render = scene.render
    width, height = (
        max(side * render.resolution_percentage // 100, 1) for side in (render.resolution_x, render.resolution_y)
    )
    return width, height


def border(render: Any, width: int, height: int) -> tuple[int, int, int, int] | None:
    """As a crop, from the top left."""
    if not render.use_border:
        return None
    left, right = (int(width * share) for share in (render.border_min_x, render.border_max_x))
    bottom, top = (int(height * share) for share in (render.border_min_y, render.border_max_y))
    return (left, height - top, right - left, top - bottom) if right > left and top > bottom else None


def film_exposure(scene: Any) -> float:
    return float(scene.cycles.film_exposure) if hasattr(scene, "cycles") else 1


def has_animated_seed(scene: Any) -> bool:
    return hasattr(scene, "cycles") and bool(scene.cycles.use_animated_seed)


def sampling(scene: Any, size: tuple[int, int]) -> angara.RenderSettings:
    """What a final render and a viewport share."""
    own = scene.angara
    seed = own.seed + SEED_STEP * scene.frame_current * has_animated_seed(scene)
    fields: dict[str, Any] = {
        "seed": seed % 2**32,
        "max_bounces": own.max_bounces,
        "transparent": scene.render.film_transparent,
    }
    for kind in BOUNCE_KINDS:
        limit = getattr(own, f"{kind}_bounces")
        fields[f"max_{kind}_bounces"] = limit if limit < min(own.max_bounces, 255) else None
    fields |= {name: getattr(own, name) or None for name in ("clamp", "clamp_indirect", "filter_glossy")}
    fields["filter"] = FILTERS[scene.cycles.pixel_filter_type] if hasattr(scene, "cycles") else "blackman-harris"
    return angara.RenderSettings(size=size, sampler="learned" if own.use_guiding else "plain", **fields)


def _samples(scene: Any, view_layer: Any) -> int:
    rule, usual = scene.cycles.use_layer_samples if hasattr(scene, "cycles") else "USE", scene.angara.samples
    own = (rule != "IGNORE" and view_layer.samples) or usual
    return int(min(own, usual) if rule == "BOUNDED" else own)


def final_settings(scene: Any, view_layer: Any, size: tuple[int, int]) -> angara.RenderSettings:
    own = scene.angara
    return sampling(scene, size).replace(
        crop=border(scene.render, *size),
        samples=min(_samples(scene, view_layer), 1 << 20),
        noise_threshold=(own.use_adaptive_sampling and own.adaptive_threshold) or None,
        time_limit=own.time_limit or None,
        denoiser="regression" if own.denoise else None,
    )


def report_settings(scene: Any, report: Report) -> None:
    """Of those that change Cycles' picture, and not Angara's."""
    note, render, cycles = report.about("Scene", scene.name), scene.render, getattr(scene, "cycles", None)
    if not math.isclose(render.pixel_aspect_x, render.pixel_aspect_y):
        note("its pixels are square")
    if render.use_multiview:
        note("each of its views is that of the camera itself")
    if working_space() != "Linear Rec.709":
        note("black bodies, wavelengths and the physical sky have their colours of Rec. 709")
    if cycles is None:
        return
    if cycles.pixel_filter_type != "BOX" and abs(cycles.filter_width - 1.5) > 0.3:
        note("its pixel filter is 1.5 pixels wide")
    if not (cycles.caustics_reflective and cycles.caustics_refractive):
        note("it has all of its caustics")
    if cycles.use_fast_gi:
        note("all of its bounces are traced, without Fast GI")
    if render.use_motion_blur and cycles.rolling_shutter_type != "NONE":
        note("its shutter does not roll")
    if render.film_transparent and cycles.film_transparent_glass:
        note("its glass is opaque in alpha")


def set_look(made: angara.Scene, scene: Any) -> None:
    """For the pictures that the command line writes. In Blender, its own colour management applies."""
    view = scene.view_settings
    made.exposure = view.exposure + math.log2(max(film_exposure(scene), 1e-6))
    made.tonemap = TONEMAPS.get(view.view_transform, "agx")
