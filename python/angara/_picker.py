"""Rays and boxes, without a device."""

from ._native import Wrapper, run
from ._records import SurfaceHit
from ._scene import ObjectRef, Scene, require_scene
from ._types import Box, Vector


class Picker(Wrapper):
    """Finds surfaces and boxes in a scene as it is rendered. It stays quick for that scene after any edit."""

    def __init__(self, scene: Scene) -> None:
        """Reads every vertex."""
        self._handle = run("picker_new", scene=scene)._handle

    def pick(self, scene: Scene, origin: Vector, direction: Vector) -> SurfaceHit | None:
        """The nearest surface on a ray."""
        return run("picker_pick", picker=self, scene=scene, origin=origin, direction=direction)

    def _box(self, function: str, scene: Scene, obj: ObjectRef | None) -> Box | None:
        corners = run(function, picker=self, scene=scene, obj=require_scene(scene)._object(obj))
        return corners and Box(*corners)

    def bounds(self, scene: Scene, obj: ObjectRef | None = None) -> Box | None:
        """Around the meshes of an object and of those below it, in its own space; without an object, around all."""
        return self._box("picker_bounds", scene, obj)

    def mesh_bounds(self, scene: Scene, obj: ObjectRef) -> Box | None:
        """Around the object's own mesh, before its transform and instances."""
        return self._box("picker_mesh_bounds", scene, obj)
