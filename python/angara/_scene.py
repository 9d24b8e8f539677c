"""Scenes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import memory
from ._attributes import packed_attributes, unpacked_attributes
from ._errors import InputError, InputTypeError
from ._material import Material
from ._mesh import Mesh
from ._native import Wrapper, call, call_plain, forward_log, run
from ._record import keywords_of, linked, split_keywords
from ._records import (
    Animation,
    AnimationDescription,
    Camera,
    Decal,
    Deformer,
    Displacement,
    Fog,
    Framing,
    Light,
    LoadOptions,
    MaterialDescription,
    MeshPart,
    ObjectAovId,
    ObjectDescription,
    Pose,
    RayVisibility,
    RenderSettings,
    SaveOptions,
    Sky,
    Staging,
    Subdivision,
)
from ._refinement import refinement
from ._settings import chosen_settings, split_settings
from ._transform import IDENTITY, LAST_ROW, Transform, TransformLike, transform_rows
from ._types import Box, Floats, MaterialId, ObjectId, StrPath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import (
        CameraKeywords,
        FrameKeywords,
        FramingKeywords,
        LightKeywords,
        LoadKeywords,
        MaterialKeywords,
        RayVisibilityKeywords,
    )

ObjectRef: TypeAlias = ObjectId | str
MaterialRef: TypeAlias = MaterialId | str
View: TypeAlias = ObjectRef | Framing | TransformLike | tuple[Camera, TransformLike]


class Scene(Wrapper):
    """A tree of objects, with their materials and a sky.

    An object is given by its ID, its path or a name that no other has; a material by its ID or its name. A call that
    fails changes nothing. Methods such as `light` and `material` return copies. Any thread may edit a scene while it
    is rendered, since a render takes the scene as it was at the call.
    """

    def __init__(self) -> None:
        """Empty and dark."""
        self._handle = call_plain("scene_new")

    @staticmethod
    @keywords_of(LoadOptions, Staging)
    def load(path: StrPath, **options: Unpack[LoadKeywords]) -> Scene:
        """Reads a model, a scene file or an archive. One that does not light itself gets the studio sky."""
        loading, staging = split_keywords(options, LoadOptions, Staging)
        return run("scene_load", path=path, _options=loading, _staging=staging)

    @staticmethod
    def extensions() -> list[str]:
        """Those that `load` knows, such as ".glb"."""
        return call("scene_extensions")

    def save(self, path: StrPath) -> None:
        """Writes an archive (".angara"), or for a loaded scene a scene file (".json") with what was changed."""
        run("scene_save", scene=self, path=path)

    def copy(self) -> Scene:
        """It costs nothing until one of the two is edited, and they go on sharing meshes and bitmaps."""
        return call("scene_copy", scene=self)

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<angara.Scene of {len(self.objects_without_paths)} objects>"

    def _call(self, method: str, /, **arguments: object) -> Any:
        return call(f"scene_{method}", scene=self, **arguments)

    def _of(self, obj: ObjectRef, method: str, /, **arguments: object) -> Any:
        return self._call(method, obj=self._object(obj), **arguments)

    def _object(self, obj: ObjectRef | None, name: str = "obj") -> ObjectId | None:
        if isinstance(obj, MaterialId):
            raise InputTypeError(f"{name} must be an object, not a MaterialId")
        return self.find_object(obj) if isinstance(obj, str) else obj

    def _material(self, material: MaterialRef) -> MaterialId:
        if isinstance(material, ObjectId | Material):
            kind = type(material).__name__
            raise InputTypeError(f"material must be a name, or an ID from add_material, not {kind}")
        return self.find_material(material) if isinstance(material, str) else material

    def _linked(self, name: str) -> Any:
        return linked(self._call(name), lambda: self._call(name), lambda value: setattr(self, name, value))

    # The whole scene.

    @property
    def source_files(self) -> list[Path]:
        """Every file that was read for it."""
        return self._call("source_files")

    @property
    def settings(self) -> RenderSettings:
        """What a render starts from: the defaults, with the camera's aspect and whatever a scene file sets."""
        return self._linked("settings")

    @settings.setter
    def settings(self, settings: RenderSettings) -> None:
        self._call("set_settings", settings=settings)

    @property
    def exposure(self) -> float:
        """The stops with which its images are saved."""
        return self._call("exposure")

    @exposure.setter
    def exposure(self, stops: float) -> None:
        self._call("set_exposure", exposure=stops)

    @property
    def tonemap(self) -> str:
        """The tone mapping with which its images are saved."""
        return self._call("tonemap")

    @tonemap.setter
    def tonemap(self, name: str) -> None:
        self._call("set_tonemap", tonemap=name)

    @property
    def bounds(self) -> Box | None:
        """Around the meshes as they are rendered; None without any."""
        corners = self._call("bounds")
        return corners and Box(*corners)

    @property
    def view(self) -> ObjectId | None:
        """The object whose camera renders. Without one, each render frames the meshes."""
        return self._call("view")

    @view.setter
    def view(self, obj: ObjectRef | None) -> None:
        self._call("set_view", view=self._object(obj, "view"))

    @property
    def sky(self) -> Sky | None:
        """Without one, it is black."""
        return self._linked("sky")

    @sky.setter
    def sky(self, sky: Sky | None) -> None:
        self._call("set_sky", sky=sky)

    @property
    def fog(self) -> Fog | None:
        return self._linked("fog")

    @fog.setter
    def fog(self, fog: Fog | None) -> None:
        self._call("set_fog", fog=fog)

    @keywords_of(Framing)
    def set_framing(self, framing: Framing | None = None, **values: Unpack[FramingKeywords]) -> None:
        """Changes the view when the scene is rendered, in place of any earlier framing."""
        self._call("set_framing", framing=_changed("framing", framing, Framing, values))

    def set_shadow_ground(self, has_ground: bool = True) -> None:
        """Lays a shadow catcher under the scene when it is rendered, and hides the sky."""
        self._call("set_shadow_ground", has_ground=has_ground)

    @property
    def shadow_ground(self) -> bool:
        """Whether its file, its loading or `set_shadow_ground` has given it a ground."""
        return self._call("shadow_ground")

    @property
    def background(self) -> tuple[float, float, float] | None:
        """The sRGB colour that hides the sky, from 0 to 1."""
        return self._call("background")

    @background.setter
    def background(self, color: tuple[float, float, float] | None) -> None:
        self._call("set_background", background=color)

    def apply_staging(self, settings: RenderSettings | None = None, **options: Unpack[FrameKeywords]) -> None:
        """Turns the framing and the ground into objects, and takes over these settings and `SaveOptions`."""
        overrides, look = split_settings(options, SaveOptions)
        self._call("apply_staging", settings=settings_for(self, settings, overrides), _look=look)
        forward_log()

    def seen_from(self, camera: View) -> Scene:
        """A copy with another view.

        That is one of the scene's cameras, a `Framing`, a `Camera` with its transform to the world, or such a transform
        alone, which keeps the lens of the present view.
        """
        scene = self.copy()
        if isinstance(camera, Framing):
            scene.set_framing(camera)
            return scene
        scene.set_framing()
        if isinstance(camera, ObjectId | str):
            scene._call("set_view", camera=self._object(camera, "camera"))
            return scene
        transform: object = camera
        lens = Camera() if self.view is None else self.camera(self.view)
        if isinstance(camera, tuple) and len(camera) == 2 and isinstance(camera[0], Camera):
            lens, transform = camera
        scene._call("add_camera", name="angara view", lens=lens, camera=transform, parent=None)
        return scene

    # Materials.

    def add_material(self, name: str, material: Material) -> MaterialId:
        return self._call("add_material", name=name, material=material)

    @property
    def materials(self) -> list[MaterialDescription]:
        """The first, "default", is that of surfaces which have no other."""
        return self._call("materials")

    def find_material(self, name: str) -> MaterialId:
        return self._call("find_material", name=name)

    def material(self, material: MaterialRef) -> Material:
        """A copy."""
        return self._call("material", material=self._material(material))

    def set_material(
        self, material: MaterialRef, value: Material | None = None, **changes: Unpack[MaterialKeywords]
    ) -> None:
        """Changes every surface that has it: to another value, or only in some inputs and fields."""
        value = _changed("value", self.material(material) if value is None else value, Material, changes)
        self._call("set_material", material=self._material(material), value=value)

    def material_name(self, material: MaterialRef) -> str:
        return self._call("material_name", material=self._material(material))

    def set_material_name(self, material: MaterialRef, name: str) -> None:
        self._call("set_material_name", material=self._material(material), name=name)

    def remove_material(self, material: MaterialRef) -> None:
        """Its surfaces get the default material."""
        self._call("remove_material", material=self._material(material))

    @property
    def material_aov_ids(self) -> dict[MaterialId, int]:
        """The value that the AOV "material-id" has on each material."""
        return {MaterialId(material): value for material, value in self._call("material_aov_ids")}

    @property
    def variants(self) -> list[str]:
        """The sets of materials of KHR_materials_variants."""
        return self._call("variants")

    def add_variant(self, name: str) -> None:
        """For `MeshPart.variants` to name."""
        self._call("add_variant", name=name)

    @property
    def variant(self) -> str | None:
        """Without one, the parts have their own materials."""
        return self._call("variant") or None

    @variant.setter
    def variant(self, name: str | None) -> None:
        self._call("set_variant", variant="" if name is None else name)

    # Objects. A transform leads to the parent's space, or without a parent to the world's.

    def _add(self, kind: str, transform: TransformLike, parent: ObjectRef | None, **what: object) -> ObjectId:
        return self._call(f"add_{kind}", **what, transform=transform, parent=self._object(parent, "parent"))

    def add_mesh(
        self,
        name: str,
        mesh: Mesh,
        material: MaterialRef = "default",
        transform: TransformLike = IDENTITY,
        parent: ObjectRef | None = None,
    ) -> ObjectId:
        """Objects with the same mesh and material are instances: their triangles are stored once."""
        return self._add("mesh", transform, parent, name=name, mesh=mesh, material=self._material(material))

    def add_light(
        self, name: str, light: Light, transform: TransformLike = IDENTITY, parent: ObjectRef | None = None
    ) -> ObjectId:
        return self._add("light", transform, parent, name=name, light=light)

    def add_camera(
        self, name: str, camera: Camera, transform: TransformLike = IDENTITY, parent: ObjectRef | None = None
    ) -> ObjectId:
        """It becomes the view."""
        return self._add("camera", transform, parent, name=name, camera=camera)

    def add_group(self, name: str, transform: TransformLike = IDENTITY, parent: ObjectRef | None = None) -> ObjectId:
        """An object that only holds others."""
        return self._add("group", transform, parent, name=name)

    def add_scene(
        self, name: str, model: Scene, transform: TransformLike = IDENTITY, parent: ObjectRef | None = None
    ) -> ObjectId:
        """A group with a copy of the model's objects, but not its sky or view. Copies of one model are instances."""
        return self._add("scene", transform, parent, name=name, model=model)

    def remove_object(self, obj: ObjectRef) -> None:
        """With the objects below it."""
        self._of(obj, "remove_object")

    @property
    def objects(self) -> list[ObjectDescription]:
        """Parents come before their children."""
        return self._call("objects")

    @property
    def objects_without_paths(self) -> list[ObjectDescription]:
        """The same with empty paths, for a deep tree."""
        return self._call("objects_without_paths")

    @property
    def object_aov_ids(self) -> list[ObjectAovId]:
        """The value that the AOV "object-id" has on every mesh that is not hidden."""
        return self._call("object_aov_ids")

    def find_object(self, name: str) -> ObjectId:
        """By its path, or by a name that no other object has."""
        return self._call("find_object", name=name)

    def path(self, obj: ObjectRef) -> str:
        return self._of(obj, "path")

    def label(self, obj: ObjectRef) -> str:
        """What to call it in a list: its name, else that of its mesh, lamp or camera, else its kind."""
        return self._of(obj, "label")

    def name(self, obj: ObjectRef) -> str:
        return self._of(obj, "name")

    def set_name(self, obj: ObjectRef, name: str) -> None:
        self._of(obj, "set_name", name=name)

    def category(self, obj: ObjectRef) -> str:
        """Its class in a data set's annotations, and that of the objects below it that have none."""
        return self._of(obj, "category")

    def set_category(self, obj: ObjectRef, category: str) -> None:
        self._of(obj, "set_category", category=category)

    def parent(self, obj: ObjectRef) -> ObjectId | None:
        return self._of(obj, "parent")

    def set_parent(self, obj: ObjectRef, parent: ObjectRef | None) -> None:
        """Its transform stays, and now leads to that parent's space."""
        self._of(obj, "set_parent", parent=self._object(parent, "parent"))

    def children(self, obj: ObjectRef | None = None) -> list[ObjectId]:
        """Without an object, those at the top."""
        return self._call("children", obj=self._object(obj))

    def transform(self, obj: ObjectRef) -> Transform:
        return self._of(obj, "transform")

    def world_transform(self, obj: ObjectRef) -> Transform:
        return self._of(obj, "world_transform")

    def set_transform(self, obj: ObjectRef, transform: TransformLike) -> None:
        self._of(obj, "set_transform", transform=transform)

    def is_moving(self, obj: ObjectRef) -> bool:
        return self._of(obj, "is_moving")

    def set_moving(self, obj: ObjectRef, moving: bool = True) -> None:
        """Gives its meshes and those below it trees of their own, so that moving them is quick."""
        self._of(obj, "set_moving", moving=moving)

    def is_hidden(self, obj: ObjectRef) -> bool:
        return self._of(obj, "is_hidden")

    def set_hidden(self, obj: ObjectRef, hidden: bool = True) -> None:
        """Leaves out its meshes and lamps, and those below it."""
        self._of(obj, "set_hidden", hidden=hidden)

    def visibility(self, obj: ObjectRef) -> RayVisibility:
        """What was set on the object itself."""
        return self._of(obj, "visibility")

    def set_visibility(
        self, obj: ObjectRef, visibility: RayVisibility | None = None, **changes: Unpack[RayVisibilityKeywords]
    ) -> None:
        """Hides it, and the objects below it, from some kinds of ray: `set_visibility("wall", camera=False)`."""
        changed = self._edited(obj, "visibility", visibility, RayVisibility, changes)
        self._of(obj, "set_visibility", visibility=changed)

    def attributes(self, obj: ObjectRef) -> dict[str, Floats]:
        """Its own. Each has one row, or one for each instance."""
        return unpacked_attributes(self._of(obj, "attributes"))

    def set_attributes(self, obj: ObjectRef, attributes: Mapping[str, npt.ArrayLike]) -> None:
        """Replaces what shader graphs read by name.

        Each is one value of 1 to 4 numbers, which the objects below inherit, or (N, 1 to 4) for its N instances.
        """
        self._of(obj, "set_attributes", attributes=packed_attributes(attributes, of_vertices=False))

    def set_mesh(self, obj: ObjectRef, mesh: Mesh, material: MaterialRef = "default") -> None:
        """In place of any that it has."""
        self._of(obj, "set_mesh", mesh=mesh, material=self._material(material))

    def mesh_parts(self, obj: ObjectRef) -> list[MeshPart]:
        """Before morphing and skinning; empty without a mesh."""
        return self._of(obj, "mesh_parts")

    def set_mesh_parts(self, obj: ObjectRef, parts: Sequence[MeshPart]) -> None:
        """Gives it a mesh with several materials, or none."""
        self._of(obj, "set_mesh_parts", parts=parts)

    def mesh_name(self, obj: ObjectRef) -> str:
        """What the AOV "mesh-id" is made from."""
        return self._of(obj, "mesh_name")

    def set_mesh_name(self, obj: ObjectRef, name: str) -> None:
        self._of(obj, "set_mesh_name", name=name)

    def assign_material(self, obj: ObjectRef, material: MaterialRef) -> None:
        """To every surface of an object and of those below it."""
        self._of(obj, "assign_material", material=self._material(material))

    def refine(
        self,
        obj: ObjectRef,
        subdivision: Subdivision | int | None = None,
        displacement: Displacement | Sequence[Displacement] = (),
    ) -> None:
        """Replaces the meshes of an object and of those below it with new ones, as `Mesh.refined` makes them.

        The parts of a mesh count as one surface. An edit that another thread makes meanwhile is lost.
        """
        self._handle = run(
            "scene_refined", scene=self, obj=self._object(obj), **refinement(subdivision, displacement)
        )._handle

    def add_decal(self, obj: ObjectRef, decal: Decal) -> None:
        """Prints an image on an object and on those below it, over their earlier decals. It moves with the object."""
        self._of(obj, "add_decal", decal=decal)

    def decals(self, obj: ObjectRef) -> list[Decal]:
        """Those that were added to the object itself, each with its `matrix`."""
        return self._of(obj, "decals")

    def remove_decals(self, obj: ObjectRef) -> None:
        """Those that were added to the object itself."""
        self._of(obj, "remove_decals")

    def instances(self, obj: ObjectRef) -> npt.NDArray[np.float64]:
        """(N, 4, 4). Where there are any, its mesh appears once for each; they apply before its own transform."""
        rows = self._of(obj, "instances").view(np.float64).reshape(-1, 3, 4)
        return np.insert(rows, 3, LAST_ROW, axis=1)

    def set_instances(self, obj: ObjectRef, transforms: npt.ArrayLike | Sequence[Transform]) -> None:
        """Takes (N, 4, 4), (N, 3, 4) or a list of transforms."""
        self._of(obj, "set_instances", transforms=memory(transform_rows("transforms", transforms), np.float64))

    def set_instance(self, obj: ObjectRef, index: int, transform: TransformLike) -> None:
        self._of(obj, "set_instance", index=index, transform=transform)

    def deformer(self, obj: ObjectRef) -> Deformer | None:
        """The skin and the morph targets of its mesh."""
        return self._of(obj, "deformer")

    def set_deformer(self, obj: ObjectRef, deformer: Deformer | None) -> None:
        self._of(obj, "set_deformer", deformer=deformer)

    def add_mesh_keys(
        self, obj: ObjectRef, times: Sequence[float], keys: Sequence[Mesh], animation: str = "keys"
    ) -> None:
        """Moves the vertices of its mesh in straight lines through those of a mesh for each time, in seconds.

        With several parts, the keys are those of the first part, then those of the second, and so on.
        """
        self._of(obj, "add_mesh_keys", animation=animation, times=times, keys=keys)

    def light(self, obj: ObjectRef) -> Light | None:
        """A copy. Its `color` holds its intensity too."""
        return self._of(obj, "light")

    def set_light(self, obj: ObjectRef, light: Light | None = None, **changes: Unpack[LightKeywords]) -> None:
        """Gives it another light, or changes some fields of its own."""
        self._of(obj, "set_light", light=self._edited(obj, "light", light, Light, changes))

    def camera(self, obj: ObjectRef) -> Camera | None:
        """A copy."""
        return self._of(obj, "camera")

    def set_camera(self, obj: ObjectRef, camera: Camera | None = None, **changes: Unpack[CameraKeywords]) -> None:
        """Gives it another camera, or changes some fields of its own."""
        self._of(obj, "set_camera", camera=self._edited(obj, "camera", camera, Camera, changes))

    def _edited(self, obj: ObjectRef, name: str, given: object, kind: type, changes: Mapping[str, object]) -> Any:
        value = self._of(obj, name) if given is None else given
        if value is None:
            raise InputError(f'the object "{self.path(obj)}" has no {name} to change; give a {kind.__name__}')
        return _changed(name, value, kind, changes)

    # Animation.

    @property
    def animations(self) -> list[AnimationDescription]:
        return self._call("animations")

    def add_animation(self, animation: Animation) -> None:
        """Animations of one name play together."""
        self._call("add_animation", animation=animation)

    def animation(self, name: str) -> Animation:
        return self._call("animation", name=name)

    def remove_animation(self, name: str) -> None:
        self._call("remove_animation", name=name)

    @property
    def pose(self) -> Pose | None:
        """The moment that is rendered. Without one, nothing plays."""
        return self._linked("pose")

    @pose.setter
    def pose(self, pose: Pose | None) -> None:
        self._call("set_pose", pose=pose)


def _changed(name: str, value: Any, kind: type, changes: Mapping[str, object]) -> Any:
    """`value` with these changes; None stands for the defaults."""
    if value is None:
        return kind(**changes)
    if not isinstance(value, kind):
        raise InputTypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value.replace(**changes)  # type: ignore[attr-defined]


def require_scene(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise InputTypeError(f"scene must be a Scene, as from Scene.load, not {type(scene).__name__}")
    return scene


def settings_for(scene: Scene, settings: RenderSettings | None, keywords: Mapping[str, Any]) -> RenderSettings:
    """The given settings or else the scene's, with the keywords."""
    return chosen_settings(require_scene(scene)._call("settings") if settings is None else settings, keywords)
