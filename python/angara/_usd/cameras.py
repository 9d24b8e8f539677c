"""Cameras, and the stage's render settings."""

from __future__ import annotations

import math
from typing import Any

from pxr import UsdGeom

from .._records import Camera
from .context import Context, reading

# USD gives a lens in tenths of the stage's unit. Many programs write millimetres whatever that is, which shows in a
# film wider than this many metres.
WIDEST_FILM = 0.25
DEFAULT_FAR_CLIP = 1e6
# In millimetres. Each lens is scaled to it, which keeps its field of view.
FILM_WIDTH = 36


def picture_size(context: Context, settings: Any) -> tuple[int, int] | None:
    resolution = settings.GetAttribute("resolution") if settings else None
    if not resolution or not resolution.HasAuthoredValue():
        return None
    with reading(settings):
        width, height = map(int, resolution.Get(context.clock.now))
    return (width, height) if min(width, height) > 0 else None


def camera_of(context: Context, prim: Any, size: tuple[int, int] | None) -> Camera | None:
    def value(name: str) -> Any:
        return context.clock.value(prim, name)

    width, height, focal_length = value("horizontalAperture"), value("verticalAperture"), value("focalLength")
    is_orthographic = value("projection") == "orthographic"
    if not all(0 < each < math.inf for each in (width, height, 1 if is_orthographic else focal_length)):
        context.report.warn(prim.GetPath(), "its apertures and focal length are not above 0, so it is left out")
        return None
    aspect = size[0] / size[1] if size else width / height
    # The picture shows all of the film.
    shown = max(height, width / aspect)
    shift = value("horizontalApertureOffset") / shown, value("verticalApertureOffset") / shown
    fields: dict[str, Any] = {"aspect": aspect, "shift": shift}
    metres, tenth = context.metres, context.metres / 10
    if is_orthographic:
        fields |= {"projection": "orthographic", "height": shown * tenth}
    else:
        # The film's width spans a picture of any shape, as in usdrecord and most programs that write stages.
        fields |= {"sensor_fit": "horizontal", "sensor_size": (FILM_WIDTH, FILM_WIDTH / aspect)}
        fields["focal_length"] = min(max(FILM_WIDTH * focal_length / (shown * aspect), 1e-3), 1e6)
        if value("fStop") > 0 and value("focusDistance") > 0:
            lens_unit = tenth if width * tenth <= WIDEST_FILM else 0.001
            fields["aperture_radius"] = focal_length * lens_unit / (2 * value("fStop"))
            fields["focus_distance"] = value("focusDistance") * metres

    near, far = value("clippingRange")
    if prim.GetAttribute("clippingRange").HasAuthoredValue() and near < far:
        fields["near_clip"] = max(near, 0) * metres
        fields["far_clip"] = far * metres if 0 < far < DEFAULT_FAR_CLIP else None
    if value("clippingPlanes"):
        context.report.ignore("the further clipping planes of cameras")
    return Camera(**fields)


def exposure_of(context: Context, prim: Any) -> float:
    """In stops."""
    scale = UsdGeom.Camera(prim).ComputeLinearExposureScale(context.clock.now)
    return math.log2(scale) if 0 < scale < math.inf else 0
