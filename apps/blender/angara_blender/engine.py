# SPDX-License-Identifier: GPL-3.0-or-later
"""The render engine, as Blender calls it. No error of the translation or of a device gets past it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy

from . import export, final
from .drawing import ViewportDrawer
from .passes import passes_of
from .report import reason
from .translate.scene import Cancelled


class AngaraEngine(bpy.types.RenderEngine):  # type: ignore[misc]
    bl_idname = "ANGARA"
    bl_label = "Angara"
    bl_use_preview = True
    bl_use_eevee_viewport = True
    bl_use_shading_nodes_custom = False

    _drawer: ViewportDrawer | None = None

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            pass
        except Exception as error:
            message = f"Angara: {reason(error)}"
            # The report ends the render, without which Blender would go on to write a picture that is not there.
            self.report({"ERROR"}, message)
            self.error_set(message)

    def update_render_passes(self, scene: Any = None, view_layer: Any = None) -> None:
        self.register_pass(scene, view_layer, "Combined", 4, "RGBA", "COLOR")
        for each in passes_of(scene, view_layer):
            self.register_pass(scene, view_layer, each.name, len(each.channels), each.channels, each.socket)

    def render(self, depsgraph: Any) -> None:
        with self._reporting():
            if self.is_preview:
                with contextlib.closing(final.Kept()) as kept:
                    final.render(self, depsgraph, kept)
            elif export.running:
                export.running.write(self, depsgraph)
            else:
                final.render(self, depsgraph, final.KEPT)

    def view_update(self, context: Any, depsgraph: Any) -> None:
        with self._reporting():
            self._drawer = self._drawer or ViewportDrawer(self)
            self._drawer.viewport.update(depsgraph, context.space_data, ViewportDrawer.size(self, context))
            self.tag_redraw()

    def view_draw(self, context: Any, depsgraph: Any) -> None:
        with self._reporting():
            if self._drawer:
                self._drawer.draw(self, context, depsgraph)


@bpy.app.handlers.persistent  # type: ignore[misc]
def release_devices(scene: Any, *_: object) -> None:
    """At the end of a still or of a whole animation, and before another file is opened."""
    if not (isinstance(scene, bpy.types.Scene) and scene.render.use_persistent_data):
        final.KEPT.close()


HANDLERS = bpy.app.handlers.render_complete, bpy.app.handlers.render_cancel, bpy.app.handlers.load_pre


def register() -> None:
    bpy.utils.register_class(AngaraEngine)
    for each in HANDLERS:
        each.append(release_devices)


def unregister() -> None:
    for each in HANDLERS:
        each.remove(release_devices)
    final.KEPT.close()
    bpy.utils.unregister_class(AngaraEngine)
