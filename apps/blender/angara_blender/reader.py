# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a .blend file for `angara render`, in a process that has Blender as the module bpy."""

from __future__ import annotations

from pathlib import Path

import angara
import bpy
from angara._reader import Reading, Request

from . import register
from .export import Export, export_frame
from .translate.settings import TONEMAPS, has_animated_seed


def _refuse_files_outside(folder: Path) -> None:
    for name in bpy.utils.blend_paths(absolute=True, packed=False):
        if not Path(name).resolve().is_relative_to(folder.resolve()):
            raise angara.InputError(f'"{name}" leads outside {folder}, to which reading is confined')


def read(request: Request, archive: Path) -> Reading:
    register()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(request.path), load_ui=False, use_scripts=False)
        if request.confine:
            _refuse_files_outside(request.confine)
        scene, view_layer, job = bpy.context.scene, bpy.context.view_layer, Export(archive)
        if request.frame is not None:
            scene.frame_set(request.frame)
        scene.camera = scene.camera or next((each for each in scene.objects if each.type == "CAMERA"), None)
        has_camera = scene.camera is not None
        if not has_camera:
            scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
            scene.collection.objects.link(scene.camera)
        job.keeps_camera = has_camera
        export_frame(scene, view_layer, job)
    except RuntimeError as error:
        raise angara.InputError(str(error).strip().removeprefix("Error: ")) from None

    warnings, view = job.warnings, scene.view_settings
    if bpy.app.autoexec_fail:
        warnings.append(f"its scripts are not run: {bpy.app.autoexec_fail_message}")
    if len([each for each in scene.view_layers if each.use]) > 1:
        warnings.append(f'of its view layers, only "{view_layer.name}" is rendered')
    if view.view_transform not in TONEMAPS or view.look != "None" or view.use_curve_mapping or view.gamma != 1:
        warnings.append("its view transform, look, gamma and curves are only approximated, except in EXR and PFM files")
    libraries = [Path(bpy.path.abspath(each.filepath)) for each in bpy.data.libraries]
    warnings += [f"its library {each} is missing" for each in libraries if not each.is_file()]
    frame = {"number": scene.frame_current, "fps": scene.render.fps / scene.render.fps_base}
    files = job.files + [each for each in libraries if each.is_file()]
    return Reading(warnings, files, frame | {"varies_seed": has_animated_seed(scene)})
