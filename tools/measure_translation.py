#!/usr/bin/env python3
"""Times the add-on's viewport on large scenes, without a window. Its Python needs bpy and the package angara."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import angara_blender
import bpy
import numpy as np
from angara_blender.viewport import Viewport

SIZE, STEPS = (1920, 1080), 40


def add(data: Any, **properties: object) -> Any:
    obj = bpy.data.objects.new("Object", data)
    bpy.context.scene.collection.objects.link(obj)
    for name, value in properties.items():
        setattr(obj, name, value)
    return obj


def terrain() -> None:
    """Five million smooth triangles with UVs, which their material reads."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=1582, y_subdivisions=1582, size=12)
    mesh = bpy.context.object.data
    positions = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", positions.ravel())
    positions[:, 2] = 0.2 * np.sin(3 * positions[:, 0]) * np.cos(2 * positions[:, 1]) - 1
    mesh.vertices.foreach_set("co", positions.ravel())
    mesh.shade_smooth()
    mesh.materials.append(bpy.data.materials["Material"].copy())
    tree = mesh.materials[0].node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Grid", 256, 256)
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])


def crowd() -> None:
    """100,000 instances of a cube."""
    points = bpy.data.meshes.new("Points")
    points.from_pydata(np.random.default_rng(0).uniform((-900, -900, -200), (900, 900, 0), (100_000, 3)), [], [])
    add(bpy.data.meshes["Cube"], parent=add(points, instance_type="VERTS", scale=(0.01,) * 3))


def measure(build: Callable[[], None]) -> dict[str, float]:
    """In Blender's default scene, whose cube is dragged."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    build()
    depsgraph, camera, viewport = bpy.context.evaluated_depsgraph_get(), bpy.context.scene.camera, Viewport()
    projection = camera.calc_matrix_camera(depsgraph, x=SIZE[0], y=SIZE[1])
    view = SimpleNamespace(view_matrix=camera.matrix_world.inverted(), window_matrix=projection)
    in_blender = []

    def follow(scene: Any, graph: Any) -> None:
        start = time.perf_counter()
        viewport.update(graph, None, SIZE)
        viewport.look(scene, view, SIZE)
        in_blender.append(time.perf_counter() - start)

    def wait_for_picture() -> None:
        while viewport.session.is_preparing:
            time.sleep(0.001)

    follow(bpy.context.scene, depsgraph)
    wait_for_picture()
    bpy.app.handlers.depsgraph_update_post.append(follow)
    to_picture = []
    for step in range(STEPS):
        start = time.perf_counter()
        bpy.data.objects["Cube"].location.x = 0.05 * (step + 1)
        bpy.context.view_layer.update()
        wait_for_picture()
        to_picture.append(time.perf_counter() - start)
    bpy.app.handlers.depsgraph_update_post.remove(follow)
    viewport.session.close()
    return {
        "translation, s": in_blender[0],
        "drag in the add-on, median ms": 1e3 * statistics.median(in_blender[1:]),
        "drag to the picture, median ms": 1e3 * statistics.median(to_picture),
        "the first step, ms": 1e3 * to_picture[0],
        "the longest other, ms": 1e3 * max(to_picture[1:]),
    }


def main() -> None:
    angara_blender.register()
    for build in terrain, crowd:
        figures = {key: round(value, 2) for key, value in measure(build).items()}
        print(json.dumps({"scene": build.__name__} | figures), flush=True)


if __name__ == "__main__":
    main()
