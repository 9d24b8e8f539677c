# SPDX-License-Identifier: GPL-3.0-or-later
"""A final render: F12, an animation, or the preview of a material."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import angara
import bpy
import numpy as np

from .axes import Array
from .passes import Frame, has_catcher_pass, has_vectors, passes_of, report_passes, with_passes
from .properties import chosen_devices
from .report import warn
from .translate.geometries import Geometries
from .translate.motion import Motion
from .translate.scene import Cancelled, Request, Store, Translation
from .translate.settings import film_exposure, final_settings

# Seconds between two looks at the progress and at Esc.
TICK = 0.05
PREVIEW_SAMPLES = 32


@dataclass
class Kept:
    """What the frames of an animation share, so that only what changes is sent again."""

    # By the view layers' names.
    stores: dict[str, Store] = field(default_factory=dict)
    _session: angara.Session | None = None
    _devices: str = ""

    def store(self, name: str) -> Store:
        return self.stores.setdefault(name, Store(Geometries(is_final=True)))

    def session(self, shows_progress: bool) -> angara.Session:
        if self._session is None or self._devices != chosen_devices():
            self._devices = chosen_devices()
            self._session = angara.Session(self._devices, "progressive" if shows_progress else "final_image")
        return self._session

    def close(self) -> None:
        if self._session is not None:
            self._session.close()
        self.stores, self._session = {}, None


KEPT = Kept()


def translate_frame(engine: Any, depsgraph: Any, store: Store, all_cameras: bool = False) -> tuple[Translation, Any]:
    """With its settings and its view, and Blender's camera."""
    scene, view_layer = depsgraph.scene_eval, depsgraph.view_layer_eval
    size, for_vectors = (engine.resolution_x, engine.resolution_y), has_vectors(scene, view_layer)
    blurs = scene.render.use_motion_blur and view_layer.use_motion_blur and scene.render.motion_blur_shutter > 0
    motion = (
        Motion(depsgraph, engine.frame_set, for_vectors) if (blurs or for_vectors) and not engine.is_preview else None
    )
    try:
        translation = Translation(
            depsgraph, store, Request(size, None, motion, view_layer.use_pass_uv, engine.test_break)
        )
        camera = (engine.camera_override or depsgraph.scene_eval.camera).original
        for other in depsgraph.objects if all_cameras else ():
            if other.type == "CAMERA" and other.original != camera:
                translation.add_camera(other, is_view=False)
        translation.add_camera(camera.evaluated_get(depsgraph))
        if motion:
            motion.animate(translation.scene)
    finally:
        if motion:
            motion.return_to_frame()
    scene, view_layer = depsgraph.scene_eval, depsgraph.view_layer_eval
    translation.surroundings = translation.look_around(depsgraph)
    settings = with_passes(final_settings(scene, view_layer, size), scene, view_layer)
    if engine.is_preview:
        settings = settings.replace(samples=PREVIEW_SAMPLES, noise_threshold=None, denoiser=None, aovs=[])
    translation.scene.settings = settings
    report_passes(view_layer, translation.report.about("View layer", view_layer.name))
    return translation, camera.evaluated_get(depsgraph)


def _write(render_pass: Any, values: Array) -> None:
    render_pass.rect.foreach_set(np.ascontiguousarray(values[::-1], np.float32).ravel())


def exposed(image: angara.Image, scene: Any) -> Array:
    """RGBA from the top, as a view of memory that runs from the bottom, as Blender takes it."""
    pixels = np.empty((image.height, image.width, 4), np.float32)[::-1]
    for i, name in enumerate("RGBA"):
        np.multiply(image[name], 1 if name == "A" else film_exposure(scene), out=pixels[..., i])
    return pixels


def _sample(engine: Any, session: angara.Session, scene: angara.Scene, show: Any) -> angara.Image:
    """Calls `show` with each new picture. After Esc, the last one stays."""
    number, shown = session.restart(scene), 0
    while not session.wait_for(TICK):
        if engine.test_break():
            session.cancel()
            raise Cancelled
        progress = session.progress
        engine.update_progress(progress.done / max(progress.total, 1))
        snapshot = session.snapshot()
        if snapshot and snapshot.frame == number and snapshot.image.samples_per_pixel != shown:
            shown = snapshot.image.samples_per_pixel
            show(snapshot.image)
        samples = scene.settings.samples
        engine.update_stats(
            "",
            f"Sample {progress.done * samples // progress.total}/{samples}"
            if progress.done
            else "Loading kernels and the scene",
        )
    if (image := session.wait()) is None:
        raise Cancelled
    return image


def _sky_behind(translation: Translation, engine: Any, session: angara.Session) -> Array:
    """What a shadow catcher darkens, unless the film is transparent."""
    given, empty = translation.scene, angara.Scene()
    view: Any = given.view
    empty.add_camera("view", given.camera(view) or angara.Camera(), given.transform(view))
    empty.sky, empty.settings = (
        given.sky,
        given.settings.replace(samples=16, aovs=[], denoiser=None, noise_threshold=None),
    )
    return exposed(_sample(engine, session, empty, lambda image: None), translation.surroundings.scene)


def render(engine: Any, depsgraph: Any, kept: Kept) -> None:
    # The devices start while the scene is translated.
    session = kept.session(shows_progress=not bpy.app.background and not engine.is_preview)
    engine.update_stats("", "Translating the scene")
    translation, camera = translate_frame(engine, depsgraph, kept.store(depsgraph.view_layer.name))
    if not engine.is_preview:
        warn(engine, translation.report.lines)
    scene, view_layer, settings = (
        translation.surroundings.scene,
        translation.surroundings.view_layer,
        translation.scene.settings,
    )

    width, height = settings.crop[2:] if settings.crop else settings.size
    result = engine.begin_result(0, 0, width, height, layer=view_layer.name, view=engine.active_view_get())
    try:
        given = {each.name: each for each in result.layers[0].passes}

        def show(image: angara.Image) -> None:
            _write(given["Combined"], exposed(image, scene))
            engine.update_result(result)

        image = _sample(engine, session, translation.scene, show)
        combined = exposed(image, scene)
        if has_catcher_pass(view_layer) and "shadow.A" in image:
            combined[..., 3] -= image["shadow.A"]
        elif translation.has_catcher and not settings.transparent:
            combined += _sky_behind(translation, engine, session) * (1 - combined[..., 3:])
        _write(given["Combined"], combined)
        frame = Frame(image, translation, camera)
        for each in passes_of(scene, view_layer):
            if each.name in given:
                _write(given[each.name], each.make(frame))
        for key, text in frame.header.items():
            engine.get_result().stamp_data_add_field(key, text)
    finally:
        engine.end_result(result)
