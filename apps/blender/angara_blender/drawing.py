# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws a viewport's picture, through Blender's colour management."""

from __future__ import annotations

import weakref
from typing import Any

import bpy

from .viewport import Viewport

# Seconds between two looks for a new picture.
TICK = 0.02


class ViewportDrawer:
    def __init__(self, engine: Any) -> None:
        self.viewport, self._texture, self._status = Viewport(), None, ""
        drawer, owner = weakref.ref(self), weakref.ref(engine)

        def redraw_if_new() -> float | None:
            alive, its_engine = drawer(), owner()
            if alive is None or its_engine is None:
                return None
            try:
                if alive.viewport.has_new_picture or alive.viewport.status != alive._status:
                    its_engine.tag_redraw()
            except ReferenceError:
                return None
            return TICK

        bpy.app.timers.register(redraw_if_new)

    @staticmethod
    def size(engine: Any, context: Any) -> tuple[int, int]:
        pixel = engine.get_preview_pixel_size(context.scene)
        return max(context.region.width // pixel, 1), max(context.region.height // pixel, 1)

    def draw(self, engine: Any, context: Any, depsgraph: Any) -> None:
        # They need a GPU context, which Blender lacks in the background.
        import gpu
        from gpu_extras.presets import draw_texture_2d

        scene, view, space = depsgraph.scene_eval, context.region_data, context.space_data
        camera = (space.camera or scene.camera) if view.view_perspective == "CAMERA" else None
        self.viewport.look(scene, view, self.size(engine, context), camera and camera.evaluated_get(depsgraph))
        if (pixels := self.viewport.take_picture(scene)) is not None:
            data = gpu.types.Buffer("FLOAT", pixels.size, pixels.ravel())
            self._texture = gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA16F", data=data)
        self._status = self.viewport.status
        engine.update_stats("", self._status)
        if self._texture is None:
            return
        gpu.state.blend_set("ALPHA_PREMULT")
        draw_texture_2d(self._texture, (0, 0), context.region.width, context.region.height)
        gpu.state.blend_set("NONE")
