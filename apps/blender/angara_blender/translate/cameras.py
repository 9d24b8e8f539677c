# SPDX-License-Identifier: GPL-3.0-or-later
"""Cameras, and the view of a viewport."""

from __future__ import annotations

import math
from typing import Any

import angara
import numpy as np

from ..axes import Array
from ..report import Note

FISHEYES = {"FISHEYE_EQUIDISTANT": "fisheye_equidistant", "FISHEYE_EQUISOLID": "fisheye_equisolid"}


def _focus_distance(obj: Any) -> float:
    dof = obj.data.dof
    if dof.focus_object is None:
        return float(dof.focus_distance)
    target = dof.focus_object.matrix_world
    if dof.focus_object.pose and (bone := dof.focus_object.pose.bones.get(dof.focus_subtarget)):
        target = target @ bone.matrix
    return abs(float(obj.matrix_world.col[2].xyz.normalized().dot(target.translation - obj.matrix_world.translation)))


def depth_of_field(obj: Any) -> dict[str, Any]:
    data, dof = obj.data, obj.data.dof
    if not dof.use_dof or data.type == "PANO":
        return {}
    radius = (data.lens / 1000 if data.type == "PERSP" else 1) / (2 * max(dof.aperture_fstop, 1e-5))
    return {
        "aperture_radius": radius,
        "focus_distance": max(_focus_distance(obj), 1e-5),
        "aperture_blades": dof.aperture_blades,
        "aperture_rotation": math.degrees(dof.aperture_rotation),
        "aperture_ratio": min(max(dof.aperture_ratio, 0.001), 1000),
    }


def _panorama(data: Any, note: Note) -> dict[str, Any]:
    kind = data.panorama_type
    if kind == "MIRRORBALL":
        return {"projection": "fisheye_equisolid", "fisheye_fov": 360, "focal_length": None}
    if kind.startswith("FISHEYE"):
        if kind not in FISHEYES:
            note("its polynomial fisheye is an equisolid one")
        fov = min(math.degrees(data.fisheye_fov), 360)
        return {
            "projection": FISHEYES.get(kind, "fisheye_equisolid"),
            "fisheye_fov": fov,
            "focal_length": data.fisheye_lens,
        }
    if kind != "EQUIRECTANGULAR":
        note("its panorama is an equirectangular one")
        return {"projection": "equirectangular"}
    longitudes = np.clip(np.degrees([data.longitude_min, data.longitude_max]), -360, 360)
    latitudes = np.clip(np.degrees([data.latitude_min, data.latitude_max]), -90, 90)
    return {"projection": "equirectangular", "longitudes": longitudes, "latitudes": latitudes}


def translate_camera(obj: Any, aspect: float, note: Note) -> angara.Camera:
    """`aspect` is the picture's width over its height."""
    if obj.type != "CAMERA":
        return angara.Camera(focal_length=35)
    data = obj.data
    fits_width = data.sensor_fit == "HORIZONTAL" or (data.sensor_fit == "AUTO" and aspect > 1)
    # Blender's shift and orthographic scale are in lengths of the side that the sensor spans.
    side = aspect if fits_width else 1
    fields = {
        "near_clip": data.clip_start,
        "far_clip": max(data.clip_end, 1.001 * data.clip_start),
        **depth_of_field(obj),
    }
    fields |= {"sensor_size": (data.sensor_width, data.sensor_height), "sensor_fit": data.sensor_fit.lower()}
    if data.type == "PANO":
        if data.shift_x or data.shift_y or data.dof.use_dof:
            note("a panorama has no shift and no depth of field")
        return angara.Camera(**fields, **_panorama(data, note))
    fields["shift"] = (data.shift_x * side, data.shift_y * side)
    if data.type == "ORTHO":
        return angara.Camera("orthographic", height=max(data.ortho_scale / side, 1e-9), **fields)
    if data.type != "PERSP":
        note("its custom lens is a perspective")
    return angara.Camera(focal_length=data.lens, **fields)


def viewport_camera(view_matrix: Any, window_matrix: Any, aspect: float) -> tuple[angara.Camera, Array]:
    """With its matrix to Blender's world. The two matrices hold all zooming and panning of a camera's view too."""
    to_world, projection = np.linalg.pinv(np.array(view_matrix, np.float64)), np.array(window_matrix, np.float64)
    (_, _, right, ortho_right), (_, zoom, up, ortho_up), (_, _, slope, offset) = projection[:3]
    if projection[3, 3] == 0:
        near, far = offset / (slope - 1), offset / (slope + 1) if slope < -1 else None
        fov = math.degrees(2 * math.atan(1 / zoom))
        return angara.Camera(fov=fov, shift=(right * aspect / 2, up / 2), near_clip=near, far_clip=far), to_world
    # A parallel view sees what lies behind it too, so its camera stands on the near plane.
    near, far = (offset + 1) / slope, (offset - 1) / slope
    to_world[:3, 3] -= to_world[:3, 2] * near
    shift = (-ortho_right * aspect / 2, -ortho_up / 2)
    return angara.Camera("orthographic", height=2 / zoom, shift=shift, far_clip=far - near), to_world
