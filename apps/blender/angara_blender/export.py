# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes a frame as an archive. Blender evaluates a scene for rendering only within a render, so this starts one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper

from .final import Kept, translate_frame
from .report import warn
from .translate.settings import film_exposure


@dataclass
class Export:
    path: Path
    kept: Kept = field(default_factory=Kept)
    # What the archive renders otherwise than Cycles, and the files that went into it.
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    is_written: bool = False
    # Without it, the archive frames its meshes.
    keeps_camera: bool = True

    def write(self, engine: Any, depsgraph: Any) -> None:
        translation, _ = translate_frame(engine, depsgraph, self.kept.store(""), all_cameras=True)
        scene = translation.surroundings.scene
        note = translation.report.about("Scene", scene.name)
        if translation.has_catcher and not scene.render.film_transparent:
            note("outside Blender, its shadow catchers are holes in the picture")
        if film_exposure(scene) != 1:
            note("outside Blender, its film's exposure applies to PNG, JPEG and TIFF files alone")
        if not self.keeps_camera and (view := translation.scene.view) is not None:
            translation.scene.remove_object(view)
        translation.scene.save(self.path)
        self.warnings, self.files, self.is_written = translation.report.lines, translation.files, True


running: Export | None = None


@contextlib.contextmanager
def _changed(owner: Any, **values: object) -> Iterator[None]:
    before = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


def export_frame(scene: Any, view_layer: Any, job: Export) -> None:
    """The scene's current frame. Raises a `RuntimeError` with the reason where it fails."""
    global running
    running, job.is_written = job, False
    switches = dict.fromkeys(("use_compositing", "use_sequencer", "use_freestyle", "use_multiview"), False)
    try:
        with _changed(scene.render, engine="ANGARA", **switches), _changed(view_layer, use=True):
            bpy.ops.render.render(scene=scene.name, layer=view_layer.name)
    finally:
        running = None
    if not job.is_written:
        raise RuntimeError("Blender did not start the render")


class ANGARA_OT_export(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Write the view layer as one file, which `angara render` turns into the same picture without Blender"""

    bl_idname = "angara.export"
    bl_label = "Export Angara Archive"
    filename_ext = ".angara"
    __annotations__ = {
        "filter_glob": bpy.props.StringProperty(default="*.angara", options={"HIDDEN"}),
        "animation": bpy.props.BoolProperty(name="Animation", description="Write a numbered file for each frame"),
    }

    def execute(self, context: Any) -> set[str]:
        scene, path = context.scene, Path(bpy.path.abspath(self.filepath))
        job, current = Export(path), scene.frame_current
        warnings: dict[str, None] = {}
        try:
            for frame in range(scene.frame_start, scene.frame_end + 1, scene.frame_step) if self.animation else [None]:
                if frame is not None:
                    scene.frame_set(frame)
                    job.path = path.with_stem(f"{path.stem}{frame:04}")
                export_frame(scene, context.view_layer, job)
                warnings |= dict.fromkeys(job.warnings)
        except RuntimeError as error:
            self.report({"ERROR"}, str(error).strip().removeprefix("Error: "))
            return {"CANCELLED"}
        finally:
            if self.animation:
                scene.frame_set(current)
        warn(self, warnings)
        return {"FINISHED"}


def _menu_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(ANGARA_OT_export.bl_idname, text="Angara Archive (.angara)")


def register() -> None:
    bpy.utils.register_class(ANGARA_OT_export)
    bpy.types.TOPBAR_MT_file_export.append(_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_menu_entry)
    bpy.utils.unregister_class(ANGARA_OT_export)
