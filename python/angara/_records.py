"""The API's structs. `./dev docs` writes this file from the tables in python/native; do not edit it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from ._bitmap import Bitmap
from ._ies_profile import IesProfile
from ._record import Record, Result
from ._record_methods import ArrangementMethods, InputMapMethods, ProgressMethods, RenderSettingsMethods, SkyMethods
from ._transform import Transform
from ._types import MaterialId, ObjectId, StrPath, Vector

if TYPE_CHECKING:
    from ._image import Image
    from ._mesh import Mesh
    from ._scene import Scene

    MaterialInput: TypeAlias = "float | Vector | Texture | InputMap | Bitmap | Path"

__all__ = [
    "Animation",
    "AnimationChannel",
    "AnimationDescription",
    "Arrangement",
    "ArrangementOptions",
    "ArrangerModel",
    "Atmosphere",
    "BatchOptions",
    "BatchResult",
    "Benchmark",
    "CacheContents",
    "CachedProgram",
    "Camera",
    "CameraSummary",
    "ChannelValue",
    "CheckpointOptions",
    "ClearedKernels",
    "CompareOptions",
    "ComparisonReport",
    "DatasetOptions",
    "DatasetResult",
    "Daylight",
    "Decal",
    "Deformer",
    "DeviceCheck",
    "DeviceDescription",
    "DeviceSurvey",
    "DeviceWork",
    "Displacement",
    "DisplayOptions",
    "FailedModel",
    "Fog",
    "Framing",
    "Identity",
    "Influences",
    "InputDescription",
    "InputMap",
    "Joint",
    "KnownAnswer",
    "Latency",
    "LatencyBenchmark",
    "Layer",
    "Light",
    "LightVariation",
    "LoadOptions",
    "MapKindDescription",
    "MapNode",
    "MapOperandDescription",
    "MapOptionDescription",
    "MaterialDescription",
    "Medium",
    "MemorySummary",
    "MergeOptions",
    "MeshPart",
    "ModelSource",
    "MorphTarget",
    "ObjectAovId",
    "ObjectDescription",
    "OrbitOptions",
    "PartDeformer",
    "PlacedModel",
    "Pose",
    "PrincipledVolume",
    "Progress",
    "RayVisibility",
    "RenderSettings",
    "RendererOptions",
    "SaveOptions",
    "SceneSummary",
    "SequenceOptions",
    "Sky",
    "SkyOptions",
    "Snapshot",
    "Staging",
    "Subdivision",
    "SurfaceHit",
    "Texture",
    "Track",
]


@dataclass
class Medium(Record):
    """What fills a solid, or fog.

    Fields:
        absorption=(0.0, 0.0, 0.0): For each metre; at least 0.
        scattering=(0.0, 0.0, 0.0): For each metre; at least 0.
        anisotropy=0.0: Below 0 light scatters backwards, and above 0 forwards; at least -1 and at most 1.
    """

    absorption: Vector | float = (0.0, 0.0, 0.0)
    scattering: Vector | float = (0.0, 0.0, 0.0)
    anisotropy: float = 0.0


@dataclass
class Texture(Record):
    """A bitmap, and how it lies on a surface.

    Fields:
        bitmap: An array or a path becomes one.
        factor=(1.0, 1.0, 1.0): Multiplies the texel. A direction's texel is first decoded.
        part=None: What the input takes; by default "r" for a number, and else "rgb".
        srgb=None: Whether integers are sRGB-encoded; by default they are for a colour.
        uv_scale=(1.0, 1.0): This and the next two apply in their order.
        uv_rotation=0.0: In degrees.
        uv_offset=(0.0, 0.0)
        wrap_u="repeat"
        wrap_v="repeat"
        filter="linear"
        uv_set=0: 0 or 1.
        uv_matrix=None: Two rows that are applied to (u, v, 1) before `uv_scale`.
        offset=None: With it, the input is offset + factor * texel, and nothing is decoded.
        decode_first=True: Whether sRGB is decoded before filtering, as in glTF.
    """

    bitmap: Bitmap
    factor: Vector | float = (1.0, 1.0, 1.0)
    part: Literal["rgb", "r", "g", "b", "a", "bump"] | None = None
    srgb: bool | None = None
    uv_scale: Vector | float = (1.0, 1.0)
    uv_rotation: float = 0.0
    uv_offset: Vector | float = (0.0, 0.0)
    wrap_u: Literal["repeat", "clamp", "mirror"] = "repeat"
    wrap_v: Literal["repeat", "clamp", "mirror"] = "repeat"
    filter: Literal["linear", "nearest"] = "linear"
    uv_set: int = 0
    uv_matrix: Sequence[Vector | float] | None = None
    offset: Vector | float | None = None
    decode_first: bool = True


@dataclass
class MapNode(Record):
    """A node of an input map. Kinds and operands have the names of a scene file.

    Fields:
        kind="constant": Such as "checker", "noise" or "lerp"; `list_map_kinds` has all.
        operands={}: Indices into the map's nodes.
        name="": For messages.
        value=(0.0, 0.0, 0.0): Of a "constant".
        texture=None: Of a "texture".
        uv_set=0: Of a "uv".
        space="object": Of a "position".
        shuffle=(0, 1, 2): Of a "shuffle": 0 to 2 are components of a, and 3 to 5 of b.
        matrix=Transform(): Of a "matrix_multiply".
        options={}: The choices that its kind has; a switch is "true" or "false".
        lists={}: Such as a ramp's stops.
        attribute="": Of an "attribute": its name.
    """

    kind: str = "constant"
    operands: Mapping[str, int] = field(default_factory=lambda: {})
    name: str = ""
    value: Vector | float = (0.0, 0.0, 0.0)
    texture: Texture | None = None
    uv_set: int = 0
    space: Literal["object", "world"] = "object"
    shuffle: Sequence[int] = (0, 1, 2)
    matrix: Transform = field(default_factory=lambda: Transform())
    options: Mapping[str, str] = field(default_factory=lambda: {})
    lists: Mapping[str, Sequence[Sequence[float]]] = field(default_factory=lambda: {})
    attribute: str = ""


@dataclass
class InputMap(InputMapMethods, Record):
    """A graph for a material's input or surface, or for the sky. `node` writes one.

    Fields:
        nodes=[]: In any order, without cycles.
        output=0: An index into the nodes.
    """

    nodes: Sequence[MapNode] = field(default_factory=lambda: [])
    output: int = 0


@dataclass
class InputDescription(Result):
    """An input of a material.

    Fields:
        name
        kind
        fallback: Its value where nothing feeds it.
    """

    name: str
    kind: Literal["scalar", "color", "vector"]
    fallback: tuple[float, ...]


@dataclass
class MapOperandDescription(Result):
    """An operand of a kind of node.

    Fields:
        name
        is_required
        fallback
        type
    """

    name: str
    is_required: bool
    fallback: float | None
    type: str


@dataclass
class MapOptionDescription(Result):
    """A choice that a kind of node has.

    Fields:
        name
        choices
        fallback
    """

    name: str
    choices: list[str]
    fallback: str


@dataclass
class MapKindDescription(Result):
    """A kind of node of an input map.

    Fields:
        kind
        operands
        options
        lists
    """

    kind: str
    operands: list[MapOperandDescription]
    options: list[MapOptionDescription]
    lists: list[str]


@dataclass
class Light(Record):
    """A lamp at its object's origin that shines down the object's -Z axis.

    Fields:
        type="point": Required.
        color=(1.0, 1.0, 1.0): Multiplies the intensity; at least 0.
        intensity=1.0: A point's or spot's radiant intensity, a sun's irradiance, and the others' radiance; at
            least 0.
        radius=None: By default 0 for a point or spot, and 0.5 for a disc or sphere; in metres; at least 0.
        size=(1.0, 1.0): Along X and Y; in metres; at least 0.
        outer_angle=45.0: From the axis to where the light ends; in degrees; at least 0 and at most 180.
        inner_angle=0.0: From the axis to where the light starts to fade; at most the outer angle; in degrees;
            at least 0 and at most 180.
        angle=0.0: The diameter; in degrees; at least 0 and at most 180.
        visible=False: Whether the camera sees a lamp that has a size.
        light_group="": For the AOV light-groups.
        temperature=None: In kelvin; a black body's colour, of luminance 1, multiplies `color`; at least 800 and
            at most 40000.
        ies_in_candela=False: Whether the IES profile keeps its candela, instead of having a peak of 1.
        spread=180.0: The full angle of the cone that each point shines into; the power stays the same; in
            degrees; at least 0 and at most 180.
        visible_to_diffuse=True: Whether it lights diffuse reflection.
        visible_to_glossy=True: Whether highlights and mirrors show it.
        visible_to_transmission=True: Whether it lights what surfaces let through.
        casts_shadows=True: Without it, its light passes through every object.
        soft_falloff=False: With a radius, it is a disc that faces what it lights, and not a sphere.
        name="": Its own; where empty, it gets its object's.
        ies=None: Point, spot, sphere: multiplies the emission. A path becomes a profile.
        texture=None: Rectangle, disc: multiplies the radiance. An array or a path becomes a bitmap.
    """

    type: Literal["point", "spot", "sun", "rectangle", "disc", "sphere"] = "point"
    color: Vector | float = (1.0, 1.0, 1.0)
    intensity: float = 1.0
    radius: float | None = None
    size: Vector | float = (1.0, 1.0)
    outer_angle: float = 45.0
    inner_angle: float = 0.0
    angle: float = 0.0
    visible: bool = False
    light_group: str = ""
    temperature: float | None = None
    ies_in_candela: bool = False
    spread: float = 180.0
    visible_to_diffuse: bool = True
    visible_to_glossy: bool = True
    visible_to_transmission: bool = True
    casts_shadows: bool = True
    soft_falloff: bool = False
    name: str = ""
    ies: IesProfile | None = None
    texture: Bitmap | None = None


@dataclass
class Camera(Record):
    """A camera at its object's origin that looks down the object's -Z axis, with +Y up.

    Fields:
        projection="perspective": An equirectangular camera sees all directions.
        fov=40.0: The vertical field of view; in degrees; above 0 and below 180.
        height=2.0: Of the view; in metres; above 0.
        aperture_radius=0.0: Above 0 for depth of field; in metres; at least 0.
        focus_distance=1.0: Along the view axis; in metres; above 0.
        shift=(0.0, 0.0): Moves the view right and up, in frame heights.
        focal_length=None: In millimetres; in place of `fov`; at least 0.001 and at most 1000000.
        sensor_size=(36.0, 24.0): Width and height, in millimetres; at least 0.001 and at most 10000.
        sensor_fit="auto": The side of the picture that the sensor spans; by default its width spans the longer
            one.
        f_stop=None: The focal length over the lens's diameter; in place of `aperture_radius`; at least 0.001.
        near_clip=0.0: The camera sees nothing nearer; in metres; at least 0.
        far_clip=None: The camera sees only the sky beyond; in metres; above 0.
        longitudes=(-180.0, 180.0): At the picture's left and right; in degrees; at least -360 and at most 360.
        latitudes=(-90.0, 90.0): At the picture's bottom and top; in degrees; at least -90 and at most 90.
        fisheye_fov=180.0: What the fisheye's circle spans; in degrees; above 0 and at most 360.
        aperture_blades=0: From 3 on, the lens is a polygon; at least 0 and at most 100.
        aperture_rotation=0.0: Of that polygon, counter-clockwise; in degrees.
        aperture_ratio=1.0: How many times narrower the lens is than it is high; at least 0.001 and at most
            1000.
        name="": Its own; where empty, it gets its object's.
        aspect=None: Only suggests the size of a file's pictures.
    """

    projection: Literal["perspective", "orthographic", "equirectangular", "fisheye_equidistant", "fisheye_equisolid"] = "perspective"
    fov: float = 40.0
    height: float = 2.0
    aperture_radius: float = 0.0
    focus_distance: float = 1.0
    shift: Vector = (0.0, 0.0)
    focal_length: float | None = None
    sensor_size: Vector | float = (36.0, 24.0)
    sensor_fit: Literal["auto", "horizontal", "vertical"] = "auto"
    f_stop: float | None = None
    near_clip: float = 0.0
    far_clip: float | None = None
    longitudes: Vector | float = (-180.0, 180.0)
    latitudes: Vector | float = (-90.0, 90.0)
    fisheye_fov: float = 180.0
    aperture_blades: int = 0
    aperture_rotation: float = 0.0
    aperture_ratio: float = 1.0
    name: str = ""
    aspect: float | None = None


@dataclass
class Daylight(Record):
    """A clear sky with its sun.

    Fields:
        sun_direction=(0.5, 0.7071, 0.5): Towards the sun.
        turbidity=3.0: Haze; at least 1 and at most 10.
        ground_albedo=(0.3, 0.3, 0.3): The colour below the horizon; at least 0 and at most 1.
    """

    sun_direction: Vector = (0.5, 0.7071, 0.5)
    turbidity: float = 3.0
    ground_albedo: Vector | float = (0.3, 0.3, 0.3)


@dataclass
class Atmosphere(Record):
    """Blender's physical sky with its sun.

    Fields:
        multiple_scattering=True: Without it, the single scattering (Nishita) model.
        sun_elevation=15.0: Above the horizon; in degrees.
        sun_rotation=0.0: From -Z towards +X; in degrees.
        sun_disc=True: Without it, the sun lights only the air.
        sun_size=0.545: The disc's diameter, which does not change its light; in degrees; at least 0 and at most
            90.
        sun_intensity=1.0: Multiplies the disc's light; at least 0 and at most 1000.
        altitude=100.0: Of the viewer, above the sea; in metres; at least 0 and at most 100000.
        air_density=1.0: 1 is usual; at least 0 and at most 1000.
        aerosol_density=1.0: Dust and haze; 1 is a city's; at least 0 and at most 1000.
        ozone_density=1.0: More makes a bluer sky; 1 is usual; at least 0 and at most 1000.
    """

    multiple_scattering: bool = True
    sun_elevation: float = 15.0
    sun_rotation: float = 0.0
    sun_disc: bool = True
    sun_size: float = 0.545
    sun_intensity: float = 1.0
    altitude: float = 100.0
    air_density: float = 1.0
    aerosol_density: float = 1.0
    ozone_density: float = 1.0


@dataclass
class Sky(SkyMethods, Record):
    """The light from infinitely far away: `color`, times the map, the daylight or the atmosphere.

    Fields:
        color=(1.0, 1.0, 1.0): The radiance, or what multiplies the map, the daylight or the atmosphere; at
            least 0.
        rotation=0.0: About +Y, counter-clockwise from above; in degrees.
        light_group="": For the AOV light-groups.
        map=None: Equirectangular. An array or a path becomes a bitmap.
        daylight=None
        atmosphere=None
        graph=None: It takes the place of the others, which its "sky" node reads.
    """

    color: Vector | float = (1.0, 1.0, 1.0)
    rotation: float = 0.0
    light_group: str = ""
    map: Bitmap | None = None
    daylight: Daylight | None = None
    atmosphere: Atmosphere | None = None
    graph: InputMap | None = None


@dataclass
class Fog(Record):
    """A medium that fills the space outside solids, within a box.

    Fields:
        medium=Medium()
        bounds=None: By default around all meshes, the lamps and the camera.
    """

    medium: Medium = field(default_factory=lambda: Medium())
    bounds: tuple[Vector, Vector] | None = None


@dataclass
class Decal(Record):
    """An image that parallel rays project on an object. It shows where they first meet the object.

    Fields:
        image: An array or a path becomes a bitmap. Its alpha is the print's.
        position=(0.0, 0.0, 1.0): Where the image's centre starts, outside the object.
        look_at=(0.0, 0.0, 0.0): Where it travels.
        width=1.0
        height=None: By default it follows from the image's aspect.
        up=(0.0, 1.0, 0.0): Where the top of the image points.
        rotation=0.0: Then turns it counter-clockwise, in degrees.
        depth=None: How far from `position` the rays reach.
        opacity=1.0: Multiplies the image's alpha.
        roughness=None: By default the surface's.
        metallic=0.0
        space="world": Of its points and lengths: the world as the object now stands, or its own.
        matrix=None: In place of `space`: from its points to the object's space.
    """

    image: Bitmap
    position: Vector = (0.0, 0.0, 1.0)
    look_at: Vector = (0.0, 0.0, 0.0)
    width: float = 1.0
    height: float | None = None
    up: Vector = (0.0, 1.0, 0.0)
    rotation: float = 0.0
    depth: float | None = None
    opacity: float = 1.0
    roughness: float | None = None
    metallic: float = 0.0
    space: Literal["object", "world"] = "world"
    matrix: Transform | None = None


@dataclass
class LoadOptions(Record):
    """How a file is read.

    Fields:
        camera="": A camera's name or path; where empty, the file's own choice.
        strict=False: Makes every warning about the file an error.
        confine=None: No file outside this folder is read.
        up=None: A model's upward axis, where its file does not say.
        scale=None: The metres in a model's unit, where its file does not say.
        light_units="automatic": "blender" undoes the factor of Blender's glTF exporter.
        point_radius=None: Of a point cloud's spheres, in its file's units.
        max_texture_size=None: Textures with a longer side are scaled down.
        frame=None: Of a .blend or USD file; by default the saved one, or the first.
        python=None: The interpreter that reads .blend and USD files; by default this one.
        variants={}: For USD: the variant to select in each variant set.
    """

    camera: str = ""
    strict: bool = False
    confine: StrPath | None = None
    up: Literal["x", "y", "z"] | None = None
    scale: float | None = None
    light_units: Literal["automatic", "uniform", "blender"] = "automatic"
    point_radius: float | None = None
    max_texture_size: int | None = None
    frame: int | None = None
    python: StrPath | None = None
    variants: Mapping[str, str] = field(default_factory=lambda: {})


@dataclass
class Framing(Record):
    """Changes to a scene's view. Each may be given alone. Angles are in degrees.

    Fields:
        look_from=None: Where the camera stands.
        look_at=None: By default the centre of the model.
        fov=None: The vertical field of view.
        aperture_radius=None: Above 0 for depth of field.
        focus_distance=None: By default that of `look_at`.
        elevation=None: Frames the model from so far above the horizon.
        azimuth=None: Frames the model from this angle, from +Z towards +X.
        margin=None: The share of the frame that stays free on each side.
        focal_length=None: In millimetres; in place of `fov`.
        f_stop=None: In place of `aperture_radius`.
        sensor_size=None: Width and height, in millimetres.
        sensor_fit=None: The side of the picture that the sensor spans.
        near_clip=None: The camera sees nothing nearer.
        far_clip=None: The camera sees only the sky beyond.
    """

    look_from: Vector | None = None
    look_at: Vector | None = None
    fov: float | None = None
    aperture_radius: float | None = None
    focus_distance: float | None = None
    elevation: float | None = None
    azimuth: float | None = None
    margin: float | None = None
    focal_length: float | None = None
    f_stop: float | None = None
    sensor_size: Vector | float | None = None
    sensor_fit: Literal["auto", "horizontal", "vertical"] | None = None
    near_clip: float | None = None
    far_clip: float | None = None


@dataclass
class SkyOptions(Record):
    """Changes to a file's sky.

    Fields:
        source=None: A radiance, a map's file, or the studio "general" or "product".
        strength=None: Multiplies whichever sky there is.
        rotation=None: Degrees, counter-clockwise from above.
    """

    source: Vector | float | StrPath | None = None
    strength: float | None = None
    rotation: float | None = None


@dataclass
class Staging(Record):
    """How a model is presented.

    Fields:
        framing=Framing(): From where it is seen.
        sky=SkyOptions(): Its light.
        shadow_ground=False: Lays a shadow catcher under it, and hides the sky.
        seen_from_all_sides=False: Avoids the product studio, which has a front.
    """

    framing: Framing = field(default_factory=lambda: Framing())
    sky: SkyOptions = field(default_factory=lambda: SkyOptions())
    shadow_ground: bool = False
    seen_from_all_sides: bool = False


@dataclass
class Pose(Record):
    """A moment of a scene's animation.

    Fields:
        time=0.0: The moment; in seconds.
        animation="": By default, all that drive different things.
        shutter=0.0: The fraction of a frame for which it is open; at least 0.
        fps=24.0: Frames a second; above 0.
    """

    time: float = 0.0
    animation: str = ""
    shutter: float = 0.0
    fps: float = 24.0


@dataclass
class Track(Record):
    """A few numbers that change with time.

    Fields:
        times=[]: In seconds, rising.
        values=[]: A flat list, with the same count for each time.
        interpolation="linear": A cubic key has tangents around its values.
    """

    times: Sequence[float] = field(default_factory=lambda: [])
    values: Sequence[float] = field(default_factory=lambda: [])
    interpolation: Literal["step", "linear", "cubic"] = "linear"


@dataclass
class AnimationChannel(Record):
    """What one track drives. A rotation is a quaternion (x, y, z, w).

    Fields:
        what="translation"
        object=ObjectId(0): Unless it drives a material.
        track=Track()
        material=MaterialId(0): For an input or its UVs.
        input="": Such as "base_color".
        gain=None: Its single number multiplies the track's.
    """

    what: Literal["translation", "rotation", "scale", "weights", "fov", "emission", "input", "visibility", "uv_offset", "uv_rotation", "uv_scale"] = "translation"
    object: ObjectId = ObjectId(0)
    track: Track = field(default_factory=lambda: Track())
    material: MaterialId = MaterialId(0)
    input: str = ""
    gain: Track | None = None


@dataclass
class Animation(Record):
    """Keyframes, as glTF has them.

    Fields:
        name=""
        channels=[]
    """

    name: str = ""
    channels: Sequence[AnimationChannel] = field(default_factory=lambda: [])


@dataclass
class AnimationDescription(Result):
    """An animation of a scene.

    Fields:
        name
        duration: In seconds.
        is_default: Whether it plays where none is named.
    """

    name: str
    duration: float
    is_default: bool


@dataclass
class MorphTarget(Record):
    """What a weight of 1 adds. Each list is empty, or has a row for each vertex.

    Fields:
        positions=[]
        normals=[]
        tangents=[]
        uvs=[]
        second_uvs=[]
        colors=[]
    """

    positions: Sequence[Vector | float] = field(default_factory=lambda: [])
    normals: Sequence[Vector | float] = field(default_factory=lambda: [])
    tangents: Sequence[Vector | float] = field(default_factory=lambda: [])
    uvs: Sequence[Vector | float] = field(default_factory=lambda: [])
    second_uvs: Sequence[Vector | float] = field(default_factory=lambda: [])
    colors: Sequence[Vector] = field(default_factory=lambda: [])


@dataclass
class Influences(Record):
    """Four of the joints that pull each vertex.

    Fields:
        joints=[]: Indices into the deformer's joints.
        weights=[]
    """

    joints: Sequence[Sequence[int]] = field(default_factory=lambda: [])
    weights: Sequence[Vector] = field(default_factory=lambda: [])


@dataclass
class PartDeformer(Record):
    """How one part of a mesh deforms.

    Fields:
        targets=[]
        influences=[]
    """

    targets: Sequence[MorphTarget] = field(default_factory=lambda: [])
    influences: Sequence[Influences] = field(default_factory=lambda: [])


@dataclass
class Joint(Record):
    """A joint of a skin.

    Fields:
        object=ObjectId(0)
        inverse_bind=Transform(): From the mesh's space to the joint's.
    """

    object: ObjectId = ObjectId(0)
    inverse_bind: Transform = field(default_factory=lambda: Transform())


@dataclass
class Deformer(Record):
    """Morphs an object's mesh, and then skins it.

    Fields:
        parts=[]: One for each part of the mesh.
        weights=[]: Of the morph targets, where no animation sets them.
        joints=[]: Empty without a skin.
    """

    parts: Sequence[PartDeformer] = field(default_factory=lambda: [])
    weights: Sequence[float] = field(default_factory=lambda: [])
    joints: Sequence[Joint] = field(default_factory=lambda: [])


@dataclass
class MeshPart(Record):
    """The triangles of an object that have one material.

    Fields:
        mesh
        material=MaterialId(0)
        variants={}: What replaces it in some of the scene's variants.
    """

    mesh: Mesh
    material: MaterialId = MaterialId(0)
    variants: Mapping[str, MaterialId] = field(default_factory=lambda: {})


@dataclass
class RayVisibility(Record):
    """Which rays see an object, as in Cycles. The others pass through it.

    Fields:
        camera=True: Without it, it is in no AOV or label either.
        shadow=True: Without it, it casts no shadow.
        diffuse=True: Rays that a diffuse surface reflects.
        glossy=True: Rays that any other surface reflects.
        transmission=True: Rays that a surface lets through.
    """

    camera: bool = True
    shadow: bool = True
    diffuse: bool = True
    glossy: bool = True
    transmission: bool = True


@dataclass
class ObjectDescription(Result):
    """An object of a scene.

    Fields:
        id
        name: It may be empty or repeated.
        path: Such as "/car/wheel[2]", which is neither.
        parent
        has_mesh
        has_light
        has_camera
    """

    id: ObjectId
    name: str
    path: str
    parent: ObjectId | None
    has_mesh: bool
    has_light: bool
    has_camera: bool


@dataclass
class MaterialDescription(Result):
    """A material of a scene.

    Fields:
        id
        name
    """

    id: MaterialId
    name: str


@dataclass
class ObjectAovId(Result):
    """The value that the AOV "object-id" has on an object or an instance.

    Fields:
        value
        object
        instance
    """

    value: int
    object: ObjectId
    instance: int | None


@dataclass
class SurfaceHit(Result):
    """Where a ray meets a surface.

    Fields:
        object
        instance
        part
        point
    """

    object: ObjectId
    instance: int
    part: int
    point: tuple[float, ...]


@dataclass
class Subdivision(Record):
    """How a mesh is subdivided.

    Fields:
        levels=2: Each makes four times as many triangles; at least 0 and at most 12.
        scheme="catmull_clark": Loop's is for triangles. The linear one keeps the shape, for displacement.
        boundary="keep_corners": Whether a vertex with only one face stays in its place.
        linear_uvs="boundaries": Where UVs, colours and attributes are not smoothed.
        crease_angle=None: An edge whose faces' normals differ by more stays sharp; in degrees; at least 0 and
            at most 180.
        max_triangles=16000000: More is an error, which names the level that fits; at least 1 and at most
            100000000.
    """

    levels: int = 2
    scheme: Literal["catmull_clark", "loop", "linear"] = "catmull_clark"
    boundary: Literal["keep_corners", "smooth"] = "keep_corners"
    linear_uvs: Literal["none", "corners_only", "corners_plus1", "corners_plus2", "boundaries", "all"] = "boundaries"
    crease_angle: float | None = None
    max_triangles: int = 16000000


@dataclass
class Displacement(Record):
    """Moves each vertex by (map - midlevel) * scale, in the mesh's own units.

    Fields:
        map: A graph, such as node("texture", texture="height.png").
        kind="height": A vector in tangent space is along the tangent, normal and bitangent.
        midlevel=None: By default 0.5 for a height, and 0 for a vector.
        scale=1.0
        parts=None: The numbers of the mesh's parts that it moves; by default, all.
    """

    map: InputMap
    kind: Literal["height", "tangent_vector", "object_vector"] = "height"
    midlevel: float | None = None
    scale: float = 1.0
    parts: Sequence[int] | None = None


@dataclass
class PrincipledVolume(Record):
    """What fills a volume, as Blender defines it. A grid that the volume lacks counts as 1.

    Fields:
        color=(0.5, 0.5, 0.5): The share of the density that scatters; at least 0.
        color_attribute="": A grid that multiplies `color`.
        density=1.0: Collisions for each unit of length; at least 0.
        density_attribute="density": A grid that multiplies `density`.
        anisotropy=0.0: Below 0 light scatters backwards, and above 0 forwards; at least -1 and at most 1.
        absorption_color=(0.0, 0.0, 0.0): Its square root is the share of the rest that is not absorbed; at
            least 0.
        emission_strength=0.0: The radiance for each unit of length, whatever the density; at least 0.
        emission_color=(1.0, 1.0, 1.0): Multiplies `emission_strength`; at least 0.
        blackbody_intensity=0.0: How strongly it glows by its temperature; at least 0.
        blackbody_tint=(1.0, 1.0, 1.0): Multiplies that glow; at least 0.
        temperature=1000.0: In kelvin; at least 0.
        temperature_attribute="temperature": A grid that multiplies `temperature`.
        space="object": Whose unit of length counts; with the object's, scaling keeps the look.
        resolution=128: Graphs run at this many points along the longest side, or more; at least 1 and at most
            4096.
        graphs={}: Each takes the place of the number or the colour of its name.
    """

    color: Vector | float = (0.5, 0.5, 0.5)
    color_attribute: str = ""
    density: float = 1.0
    density_attribute: str = "density"
    anisotropy: float = 0.0
    absorption_color: Vector | float = (0.0, 0.0, 0.0)
    emission_strength: float = 0.0
    emission_color: Vector | float = (1.0, 1.0, 1.0)
    blackbody_intensity: float = 0.0
    blackbody_tint: Vector | float = (1.0, 1.0, 1.0)
    temperature: float = 1000.0
    temperature_attribute: str = "temperature"
    space: Literal["object", "world"] = "object"
    resolution: int = 128
    graphs: Mapping[str, InputMap] = field(default_factory=lambda: {})


@dataclass
class RenderSettings(RenderSettingsMethods, Record):
    """Everything besides the scene that decides the pixels.

    Fields:
        size=(1280, 720): In pixels; at least 1 and at most 32768.
        crop=None: Render only this part, counted from the top left; at least 0 and at most 32768.
        samples=128: Samples for each pixel; at least 1 and at most 1048576.
        time_limit=None: Stop sampling after this long, or at `samples` if given; in seconds; above 0.
        noise_threshold=None: Stop each pixel at this relative noise, such as 0.01; above 0.
        seed=0: Another seed gives other noise; at least 0 and at most 4294967295.
        sampler="learned": Whether to learn where the light comes from.
        max_bounces=12: 0 is direct light only; at least 0 and at most 1024.
        max_diffuse_bounces=None: A limit on diffuse reflections alone; at least 0 and at most 254.
        max_glossy_bounces=None: A limit on other reflections alone; at least 0 and at most 254.
        max_transmission_bounces=None: A limit on transmissions alone; at least 0 and at most 254.
        max_volume_bounces=None: A limit on scattering in media and volumes alone; at least 0 and at most 254.
        clamp=None: Limit each sample, trading light for less noise; above 0.
        clamp_indirect=None: The same, for light that has bounced more than once; above 0.
        filter_glossy=None: Blur caustics, trading sharpness for less noise; 1 is usual; above 0.
        mip_maps=False: Look distant textures up in smaller copies.
        texture_budget=None: Halve the textures that show least until all fit; in bytes; at least 1 and at most
            1000000000000000.
        filter="blackman-harris": Of the pixels.
        transparent=False: Hide the sky, leaving alpha 0.
        aovs=[]: More layers: depth, normal, albedo, object-id ....
        depth_miss=0.0: The depth where a pixel shows nothing; in metres.
        ao_distance=1.0: The reach of the AOV ao; in metres; above 0.
        denoiser=None: Angara's own, or Open Image Denoise.
        denoise_debug=False: Add the regression's features and bandwidths to EXR.
    """

    size: tuple[int, int] = (1280, 720)
    crop: tuple[int, int, int, int] | None = None
    samples: int = 128
    time_limit: float | None = None
    noise_threshold: float | None = None
    seed: int = 0
    sampler: Literal["learned", "plain"] = "learned"
    max_bounces: int = 12
    max_diffuse_bounces: int | None = None
    max_glossy_bounces: int | None = None
    max_transmission_bounces: int | None = None
    max_volume_bounces: int | None = None
    clamp: float | None = None
    clamp_indirect: float | None = None
    filter_glossy: float | None = None
    mip_maps: bool = False
    texture_budget: int | None = None
    filter: Literal["box", "gaussian", "blackman-harris"] = "blackman-harris"
    transparent: bool = False
    aovs: Sequence[str] = field(default_factory=lambda: [])
    depth_miss: float = 0.0
    ao_distance: float = 1.0
    denoiser: Literal["regression", "oidn"] | None = None
    denoise_debug: bool = False


@dataclass
class SaveOptions(Record):
    """How an image becomes a file. What is not set is as its scene says.

    Fields:
        exposure=None: PNG and JPEG: in stops.
        tonemap=None: PNG and JPEG: "neutral", "agx", "aces", "srgb", "product".
        half=False: EXR: stores colours as half floats.
        compression=None: EXR: "none", "zip", "piz", "dwaa" and so on.
        background=None: Lays a transparent picture over this sRGB colour, 0 to 1.
        transparent_glass=False: Makes clear glass see-through in alpha.
        shadow_strength=None: Multiplies the opacity of a caught shadow.
        color_space=None: EXR: "rec709", "acescg", "aces2065-1", "rec2020", "p3-d65".
        bit_depth=None: PNG and TIFF: 8 or 16.
        ocio=None: An OpenColorIO config, whose view replaces the tone mapping.
        ocio_display=None: Of that config, or else of $OCIO; by default its first.
        ocio_view=None: Of that display; by default its first.
        ocio_look=None: Of that config, applied before the view.
    """

    exposure: float | None = None
    tonemap: str | None = None
    half: bool = False
    compression: str | None = None
    background: Vector | float | None = None
    transparent_glass: bool = False
    shadow_strength: float | None = None
    color_space: str | None = None
    bit_depth: int | None = None
    ocio: StrPath | None = None
    ocio_display: str | None = None
    ocio_view: str | None = None
    ocio_look: str | None = None


@dataclass
class RendererOptions(Record):
    """The devices, and their cache of compiled kernels.

    Fields:
        devices="auto": "auto", "gpu", "cpu", "all", or indices with commas.
        cache_directory=None: By default ANGARA_CACHE_DIR, or ~/.cache/angara.
        system_caches=[]: Caches that are searched first, and never written.
        memory_limit=None: The most bytes to use on each device.
        cache_limit=None: The most bytes to keep in the cache.
        shared_cache=False: Lets every user read what is added to the cache.
        profile=False: Times every launch on the device.
        dump_kernels=None: A folder for each worker's generated source.
    """

    devices: str = "auto"
    cache_directory: StrPath | None = None
    system_caches: Sequence[StrPath] = field(default_factory=lambda: [])
    memory_limit: int | None = None
    cache_limit: int | None = None
    shared_cache: bool = False
    profile: bool = False
    dump_kernels: StrPath | None = None


@dataclass
class DisplayOptions(Record):
    """How a session draws its pictures for a screen.

    Fields:
        exposure=0.0: In stops.
        tonemap="neutral"
        background=None: An sRGB colour under a transparent picture.
        view="": That of a `Layer`; where empty, the picture itself.
        denoise=False: It needs a denoiser or the AOV "denoise" in the settings.
    """

    exposure: float = 0.0
    tonemap: str = "neutral"
    background: Vector | float | None = None
    view: str = ""
    denoise: bool = False


@dataclass
class Layer(Record):
    """One of the pictures that an AOV gives. Without names, the picture itself.

    Fields:
        aov=""
        view=""
    """

    aov: str = ""
    view: str = ""


@dataclass
class Progress(ProgressMethods, Result):
    """How far a render has come, in camera paths.

    Fields:
        done
        total
        seconds: Since sampling began.
    """

    done: int
    total: int
    seconds: float


@dataclass
class Snapshot(Result):
    """A frame at one moment.

    Fields:
        image
        frame: What `Session.start` returned for it.
        reduction: How many times smaller it is than was asked for.
        is_finished
    """

    image: Image
    frame: int
    reduction: int
    is_finished: bool


@dataclass
class DeviceWork(Result):
    """What one device has done for a picture.

    Fields:
        device
        samples
        memory: In bytes.
        failed
    """

    device: str
    samples: int
    memory: int
    failed: bool


@dataclass
class ChannelValue(Result):
    """One channel of one pixel.

    Fields:
        channel
        value
        name: For an ID: the path or name that it stands for.
    """

    channel: str
    value: float
    name: str | None


@dataclass
class SequenceOptions(Record):
    """Which frames to make of a scene. By default, one still.

    Fields:
        frames=None: The first, the last and a step; frame N is at N / `fps` seconds.
        fps=24.0
        animation=None: By default, all play that drive different things.
        whole_animation=False: Without `frames`, all of it rather than its frame 0.
        shutter=0.0: The fraction of a frame for which it is open.
        turntable=None: The views of a full turn.
        turned=[]: The objects that turn; by default the whole model.
        variant=None: The name of a set of materials, or "all".
        forces_fps=False: Without it, an `fps` of 24 means a USD stage's own rate.
    """

    frames: tuple[int, int] | tuple[int, int, int] | None = None
    fps: float = 24.0
    animation: str | None = None
    whole_animation: bool = False
    shutter: float = 0.0
    turntable: int | None = None
    turned: Sequence[str] = field(default_factory=lambda: [])
    variant: str | None = None
    forces_fps: bool = False


@dataclass
class CheckpointOptions(Record):
    """Where the exact film is kept, so that a render can go on or be merged.

    Fields:
        file=None: A pattern, as for outputs.
        interval=60.0: Seconds between two of them.
        resume=False: Goes on with the file, if it exists.
        range=None: Renders only these samples, with both ends.
    """

    file: StrPath | None = None
    interval: float = 60.0
    resume: bool = False
    range: tuple[int, int] | None = None


@dataclass
class BatchOptions(Record):
    """What a batch writes.

    Fields:
        outputs=[]: Images and videos; {name}, {variant} and #### are filled in.
        look=SaveOptions(): A background and transparent glass also hide the sky.
        sequence=SequenceOptions(): The frames of an animation or a turntable.
        checkpoint=CheckpointOptions(): For going on later, or for merging.
        skip_existing=False: Keeps the frames whose every file is sound.
        stats=None: A file for times and counts, as JSON.
        profile=None: A trace for Perfetto; the renderer needs `profile`.
        inputs=[]: Further files that no output may overwrite.
        other_images=[]: Images that the caller writes meanwhile.
    """

    outputs: Sequence[StrPath] = field(default_factory=lambda: [])
    look: SaveOptions = field(default_factory=lambda: SaveOptions())
    sequence: SequenceOptions = field(default_factory=lambda: SequenceOptions())
    checkpoint: CheckpointOptions = field(default_factory=lambda: CheckpointOptions())
    skip_existing: bool = False
    stats: StrPath | None = None
    profile: StrPath | None = None
    inputs: Sequence[StrPath] = field(default_factory=lambda: [])
    other_images: Sequence[StrPath] = field(default_factory=lambda: [])


@dataclass
class BatchResult(Result):
    """What a batch has done.

    Fields:
        written: Frames.
        skipped
        cancelled
        failed: Of several scenes, those that could not be rendered.
        failure_kind: Why the first of them could not.
    """

    written: int
    skipped: int
    cancelled: bool
    failed: list[str]
    failure_kind: Literal["internal", "input", "device", "output"]


@dataclass
class MergeOptions(Record):
    """What becomes of the sum of checkpoints.

    Fields:
        outputs=[]: Images to write.
        checkpoint=None: Gets the sum; it is none of the parts.
        look=SaveOptions(): What is not set is as the parts were rendered.
        transparent=False: Drops the parts' background.
        denoiser=None: The parts need a denoiser or the AOV "denoise".
        denoise_debug=False
        renderer=RendererOptions(): Only the regression needs a device.
    """

    outputs: Sequence[StrPath] = field(default_factory=lambda: [])
    checkpoint: StrPath | None = None
    look: SaveOptions = field(default_factory=lambda: SaveOptions())
    transparent: bool = False
    denoiser: Literal["regression", "oidn"] | None = None
    denoise_debug: bool = False
    renderer: RendererOptions = field(default_factory=lambda: RendererOptions())


@dataclass
class OrbitOptions(Record):
    """Where random cameras stand. They are level, and look at one point.

    Fields:
        elevation=(0.0, 90.0): Degrees above the horizon.
        azimuth=(0.0, 360.0): Degrees from +Z towards +X.
        target=None: By default the middle of the model.
        distance=None: By default one from which every camera sees all of it.
    """

    elevation: tuple[float, float] | float = (0.0, 90.0)
    azimuth: tuple[float, float] | float = (0.0, 360.0)
    target: Vector | None = None
    distance: tuple[float, float] | float | None = None


@dataclass
class LightVariation(Record):
    """How the light differs from view to view.

    Fields:
        maps=[]: Each view gets one of these files as its sky; see `find_sky_maps`.
        sky_rotation=(0.0, 0.0): Degrees, added to the sky's own.
        sky_strength=(1.0, 1.0): A factor.
        lamp_strength=(1.0, 1.0): A factor for each lamp.
        sky_tint=0.0: Red, green and blue each get a factor this near to 1.
        lamp_tint=0.0: The same for each lamp.
    """

    maps: Sequence[StrPath] = field(default_factory=lambda: [])
    sky_rotation: tuple[float, float] | float = (0.0, 0.0)
    sky_strength: tuple[float, float] | float = (1.0, 1.0)
    lamp_strength: tuple[float, float] | float = (1.0, 1.0)
    sky_tint: float = 0.0
    lamp_tint: float = 0.0


@dataclass
class DatasetOptions(Record):
    """What a data set holds, and where it goes.

    Fields:
        folder=None
        views=0: So many random views, unless there is a file of poses.
        orbit=OrbitOptions(): Where their cameras stand.
        poses=None: A transforms.json with the cameras.
        poses_have_z_up=None: It wins over what that file says.
        has_size=False: Whether the settings' size wins over the poses'; `size` implies it.
        intrinsics=None: fx, fy, cx and cy in pixels.
        fov=None: Or else the vertical field of view, in degrees.
        variation=LightVariation(): Of the light.
        variant=None: Of the materials.
        products=["depth", "depth-mm", "normals", "masks", "coco"]: What is written besides the colour.
        extension=".png": Of the colour: ".png", ".jpg" or ".exr".
        look=SaveOptions(): A background and transparent glass also hide the sky.
        normals_in_camera_space=False
        instances="object": What gets one number in the masks.
        shard=0: This run's views leave this remainder when divided by `shards`.
        shards=1
        skip_existing=False: Keeps the views whose every file is sound.
        stats=None: A file for times and counts, as JSON.
        categories=[]: The classes in the order of their IDs; by default those that occur.
        polygons=False: COCO's masks are polygons, and not run-length encoded.
        normalize=False: Fits the scene into a unit box around the origin.
        seed_by_name=False: Gives each of many models other cameras and light.
    """

    folder: StrPath | None = None
    views: int = 0
    orbit: OrbitOptions = field(default_factory=lambda: OrbitOptions())
    poses: StrPath | None = None
    poses_have_z_up: bool | None = None
    has_size: bool = False
    intrinsics: Sequence[float] | None = None
    fov: float | None = None
    variation: LightVariation = field(default_factory=lambda: LightVariation())
    variant: str | None = None
    products: Collection[Literal["color", "depth", "depth-mm", "normals", "masks", "coco", "poses", "amodal", "bop", "yolo", "yolo-seg", "sheet"]] = field(default_factory=lambda: ["depth", "depth-mm", "normals", "masks", "coco"])
    extension: str = ".png"
    look: SaveOptions = field(default_factory=lambda: SaveOptions())
    normals_in_camera_space: bool = False
    instances: Literal["object", "class", "group", "model"] = "object"
    shard: int = 0
    shards: int = 1
    skip_existing: bool = False
    stats: StrPath | None = None
    categories: Sequence[str] = field(default_factory=lambda: [])
    polygons: bool = False
    normalize: bool = False
    seed_by_name: bool = False


@dataclass
class FailedModel(Result):
    """A model that got no data set.

    Fields:
        index: Into the list of models.
        kind
        message
    """

    index: int
    kind: Literal["internal", "input", "device", "output"]
    message: str


@dataclass
class DatasetResult(Result):
    """What a run of a data set has done.

    Fields:
        written: Views of this run.
        skipped
        listed: All that the folder now lists.
        cancelled
        failed: Of `render_datasets`.
    """

    written: int
    skipped: int
    listed: int
    cancelled: bool
    failed: list[FailedModel]


@dataclass
class ModelSource(Record):
    """A model's file, a folder that is searched for models, or a scene in memory.

    Fields:
        path=None
        scene=None: In place of the path.
        category="": By default the file's name, or that of its subfolder.
        size=None: The longest side of its box, in metres.
    """

    path: StrPath | None = None
    scene: Scene | None = None
    category: str = ""
    size: float | None = None


@dataclass
class ArrangementOptions(Record):
    """Each arrangement draws evenly from every range. Lengths are in metres.

    Fields:
        models=[]: The objects that get labels.
        distractors=[]: Objects that only get in their way.
        load=LoadOptions(): How files are read.
        seed=0: Arrangement n depends only on it, n and these options.
        object_count=(6, 12): How many models are placed.
        distractor_count=(2, 6)
        shape_count=(0, 4): How many generated shapes are added as distractors.
        pool=0: Where not 0, each arrangement draws from only so many models.
        model_size=None: Gives each model a longest side from this range.
        keep_sizes=False: Keeps the models' sizes, however they differ.
        object_scale=(1.0, 1.0): A further factor for each placed object.
        floating=False: Objects float, instead of resting in stable poses.
        upright=0.0: The share of the objects that keep their +Y up.
        density=(0.3, 0.6): The share of the ground or the space that they fill.
        region=None: Spreads them over this box instead.
        surroundings="mixed": What is generated around them.
        backdrop=None: A scene's file that stands in its place.
        backdrop_scene=None: The same in memory.
        surface="": Its object that things rest on; by default, any level surface.
        random_materials=0.0: The share of the objects whose materials are replaced.
        roughness_jitter=0.1: The most by which the others' roughness changes.
        textures=[]: Images or folders; without any, textures are generated.
        skies=[]: Maps or folders; without any, skies are generated.
        lamp_count=(1, 3)
        brightness=(0.8, 1.5): A factor on the light; at 1, a white floor is about white.
        width=640: Of the picture.
        height=480
        fov=(40.0, 40.0): Vertical, in degrees.
        intrinsics=None: Or in its place fx, fy, cx and cy in pixels.
        elevation=(15.0, 70.0): Of the camera, in degrees above the horizon.
        azimuth=(0.0, 360.0): From +Z towards +X.
        roll=(-10.0, 10.0): About its axis.
        distance=None: From the objects; by default they about fill the picture.
        views_per_layout=1: So many in a row differ only in their cameras.
        cache_bytes=4294967296: Files beyond this much memory are read again when needed.
    """

    models: Sequence[ModelSource] = field(default_factory=lambda: [])
    distractors: Sequence[ModelSource] = field(default_factory=lambda: [])
    load: LoadOptions = field(default_factory=lambda: LoadOptions())
    seed: int = 0
    object_count: tuple[int, int] | int = (6, 12)
    distractor_count: tuple[int, int] | int = (2, 6)
    shape_count: tuple[int, int] | int = (0, 4)
    pool: int = 0
    model_size: tuple[float, float] | float | None = None
    keep_sizes: bool = False
    object_scale: tuple[float, float] | float = (1.0, 1.0)
    floating: bool = False
    upright: float = 0.0
    density: tuple[float, float] | float = (0.3, 0.6)
    region: tuple[Vector, Vector] | None = None
    surroundings: Literal["mixed", "room", "floor", "none"] = "mixed"
    backdrop: StrPath | None = None
    backdrop_scene: Scene | None = None
    surface: str = ""
    random_materials: float = 0.0
    roughness_jitter: float = 0.1
    textures: Sequence[StrPath] = field(default_factory=lambda: [])
    skies: Sequence[StrPath] = field(default_factory=lambda: [])
    lamp_count: tuple[int, int] | int = (1, 3)
    brightness: tuple[float, float] | float = (0.8, 1.5)
    width: int = 640
    height: int = 480
    fov: tuple[float, float] | float = (40.0, 40.0)
    intrinsics: Sequence[float] | None = None
    elevation: tuple[float, float] | float = (15.0, 70.0)
    azimuth: tuple[float, float] | float = (0.0, 360.0)
    roll: tuple[float, float] | float = (-10.0, 10.0)
    distance: tuple[float, float] | float | None = None
    views_per_layout: int = 1
    cache_bytes: int = 4294967296


@dataclass
class ArrangerModel(Result):
    """One of the models that an arranger has found.

    Fields:
        file
        category
        is_distractor
        error: Why it is never placed; else empty.
        bounds: Around its own scene.
        scale: Gives it its size in arrangements.
    """

    file: Path | None
    category: str
    is_distractor: bool
    error: str
    bounds: tuple[tuple[float, ...], tuple[float, ...]]
    scale: float


@dataclass
class PlacedModel(Result):
    """An object of an arrangement.

    Fields:
        model: An index into `Arranger.models`; None for a generated shape.
        node: The group that holds its objects.
        transform: From the model's own scene to the world, with the scale.
        scale
        is_distractor
    """

    model: int | None
    node: ObjectId
    transform: Transform
    scale: float
    is_distractor: bool


@dataclass
class Arrangement(ArrangementMethods, Result):
    """A random scene, and where its objects are.

    Fields:
        scene: With its light, its view and the picture's size.
        objects: Distractors come last.
        camera: The view's transform to the world.
        intrinsics: fx, fy, cx and cy in pixels.
    """

    scene: Scene
    objects: list[PlacedModel]
    camera: Transform
    intrinsics: list[float]


@dataclass
class DeviceDescription(Result):
    """An OpenCL device.

    Fields:
        index: For a renderer's `devices`.
        name
        driver
        is_gpu
        memory: In bytes.
        largest_buffer: In bytes.
        is_cpu
        vendor
        version
        platform
        compute_units
        uuid
        pci_address
        is_integrated
    """

    index: int
    name: str
    driver: str
    is_gpu: bool
    memory: int
    largest_buffer: int
    is_cpu: bool
    vendor: str
    version: str
    platform: str
    compute_units: int
    uuid: str
    pci_address: str
    is_integrated: bool


@dataclass
class DeviceSurvey(Result):
    """The machine's devices.

    Fields:
        devices
        hints: Why a GPU is missing, and what to do.
    """

    devices: list[DeviceDescription]
    hints: list[str]


@dataclass
class KnownAnswer(Result):
    """A small scene whose mean follows from physics, and what a device made of it.

    Fields:
        name
        expected
        tolerance
        measured
        passed
    """

    name: str
    expected: float
    tolerance: float
    measured: float
    passed: bool


@dataclass
class DeviceCheck(Result):
    """Whether a device renders correctly.

    Fields:
        passed
        answers
        error: Why it could not render the next scene.
    """

    passed: bool
    answers: list[KnownAnswer]
    error: str


@dataclass
class CachedProgram(Result):
    """A file in a cache of compiled kernels.

    Fields:
        file
        program
        device
        bytes
        last_used: As `time.time` counts.
        in_system_cache
    """

    file: Path | None
    program: str
    device: str
    bytes: int
    last_used: float
    in_system_cache: bool


@dataclass
class CacheContents(Result):
    """A cache of compiled kernels.

    Fields:
        directory
        programs: The most recently used first.
    """

    directory: Path | None
    programs: list[CachedProgram]


@dataclass
class ClearedKernels(Result):
    """What was removed from a cache.

    Fields:
        directory
        files
        bytes
    """

    directory: Path | None
    files: int
    bytes: int


@dataclass
class Identity(Result):
    """A name, and the number that stands for it in an ID channel.

    Fields:
        name
        id
        collided: Whether its ID depends on the rest of the scene.
    """

    name: str
    id: int
    collided: bool


@dataclass
class CameraSummary(Result):
    """A camera of a scene.

    Fields:
        name
        path
        projection
        fov
        height
        position
        is_view
    """

    name: str
    path: str
    projection: Literal["perspective", "orthographic", "equirectangular", "fisheye_equidistant", "fisheye_equisolid"]
    fov: float
    height: float
    position: tuple[float, ...]
    is_view: bool


@dataclass
class MemorySummary(Result):
    """The bytes that a frame takes on each device.

    Fields:
        geometry
        textures
        sky
        film
        other
    """

    geometry: int
    textures: int
    sky: int
    film: int
    other: int


@dataclass
class SceneSummary(Result):
    """What a scene holds.

    Fields:
        triangles: Of the meshes in use, each once.
        vertices
        volumes
        voxels: Those that the volumes' grids store.
        placed_triangles: Of all objects together.
        strands
        points
        nodes
        textures
        lamps
        bounds
        cameras
        variants
        animations
        objects
        meshes
        materials
        groups
        memory
        files: Every file that was read.
        unsupported: What they hold that is not rendered.
    """

    triangles: int
    vertices: int
    volumes: int
    voxels: int
    placed_triangles: int
    strands: int
    points: int
    nodes: int
    textures: int
    lamps: int
    bounds: tuple[tuple[float, ...], tuple[float, ...]] | None
    cameras: list[CameraSummary]
    variants: list[str]
    animations: list[AnimationDescription]
    objects: list[Identity]
    meshes: list[Identity]
    materials: list[Identity]
    groups: list[Identity]
    memory: MemorySummary
    files: list[Path]
    unsupported: list[str]


@dataclass
class CompareOptions(Record):
    """When two images agree.

    Fields:
        absolute=0.0001: A value may be off by absolute + relative * |reference|.
        relative=0.001
        outliers=None: The share of a layer's pixels that may be off by more.
        sigmas=6.0: How many standard deviations of known noise it may be off besides.
        variance_factor=1.5: How much more variance than the reference's.
        max_rmse=None: Judges by this alone, except for IDs.
        layers=[]: Empty for all.
    """

    absolute: float = 0.0001
    relative: float = 0.001
    outliers: float | None = None
    sigmas: float = 6.0
    variance_factor: float = 1.5
    max_rmse: float | None = None
    layers: Sequence[str] = field(default_factory=lambda: [])


@dataclass
class ComparisonReport(Result):
    """Whether two images agree.

    Fields:
        agrees
        text: The figures and faults, as a table.
        json: The same as JSON.
    """

    agrees: bool
    text: str
    json: str


@dataclass
class Benchmark(Result):
    """How fast one scene renders.

    Fields:
        scene
        load: Seconds to read the file.
        build: Seconds to compile the scene.
        device: Seconds to build programs and to upload.
        first_frame: Seconds for a frame of one sample.
        samples_per_second
        noise: The relative variance between two seeds.
        efficiency: 1 / (noise * seconds).
        rays_per_second
        bounce_rays_per_second
        shadow_rays_per_second
        rays_per_sample
        shadow_rays_per_sample
        memory: Bytes of the worker that uses most.
        kernel_seconds
        kernel_table
    """

    scene: str
    load: float
    build: float
    device: float
    first_frame: float
    samples_per_second: float
    noise: float
    efficiency: float
    rays_per_second: float
    bounce_rays_per_second: float
    shadow_rays_per_second: float
    rays_per_sample: float
    shadow_rays_per_sample: float
    memory: int
    kernel_seconds: list[tuple[str, float]]
    kernel_table: str


@dataclass
class Latency(Result):
    """Seconds from a change to its first picture, over many changes.

    Fields:
        median
        ninth_decile
        longest
        changes
        at_full_size
    """

    median: float
    ninth_decile: float
    longest: float
    changes: int
    at_full_size: int


@dataclass
class LatencyBenchmark(Result):
    """How soon an interactive render answers.

    Fields:
        camera_move
        value_edit
    """

    camera_move: Latency
    value_edit: Latency


class ArrangementKeywords(TypedDict, total=False):
    load: LoadOptions
    seed: int
    object_count: tuple[int, int] | int
    distractor_count: tuple[int, int] | int
    shape_count: tuple[int, int] | int
    pool: int
    model_size: tuple[float, float] | float | None
    keep_sizes: bool
    object_scale: tuple[float, float] | float
    floating: bool
    upright: float
    density: tuple[float, float] | float
    region: tuple[Vector, Vector] | None
    surroundings: Literal["mixed", "room", "floor", "none"]
    surface: str
    random_materials: float
    roughness_jitter: float
    textures: Sequence[StrPath]
    skies: Sequence[StrPath]
    lamp_count: tuple[int, int] | int
    brightness: tuple[float, float] | float
    width: int
    height: int
    fov: tuple[float, float] | float
    intrinsics: Sequence[float] | None
    elevation: tuple[float, float] | float
    azimuth: tuple[float, float] | float
    roll: tuple[float, float] | float
    distance: tuple[float, float] | float | None
    views_per_layout: int
    cache_bytes: int


class BatchKeywords(TypedDict, total=False):
    look: SaveOptions
    sequence: SequenceOptions
    checkpoint: CheckpointOptions
    skip_existing: bool
    stats: StrPath | None
    profile: StrPath | None
    inputs: Sequence[StrPath]
    other_images: Sequence[StrPath]
    size: tuple[int, int]
    crop: tuple[int, int, int, int] | None
    samples: int
    time_limit: float | None
    noise_threshold: float | None
    seed: int
    sampler: Literal["learned", "plain"]
    max_bounces: int
    max_diffuse_bounces: int | None
    max_glossy_bounces: int | None
    max_transmission_bounces: int | None
    max_volume_bounces: int | None
    clamp: float | None
    clamp_indirect: float | None
    filter_glossy: float | None
    mip_maps: bool
    texture_budget: int | None
    filter: Literal["box", "gaussian", "blackman-harris"]
    transparent: bool
    aovs: Sequence[str]
    depth_miss: float
    ao_distance: float
    denoiser: Literal["regression", "oidn"] | None
    denoise_debug: bool
    spp: int
    denoise: bool


class CameraKeywords(TypedDict, total=False):
    projection: Literal["perspective", "orthographic", "equirectangular", "fisheye_equidistant", "fisheye_equisolid"]
    fov: float
    height: float
    aperture_radius: float
    focus_distance: float
    shift: Vector
    focal_length: float | None
    sensor_size: Vector | float
    sensor_fit: Literal["auto", "horizontal", "vertical"]
    f_stop: float | None
    near_clip: float
    far_clip: float | None
    longitudes: Vector | float
    latitudes: Vector | float
    fisheye_fov: float
    aperture_blades: int
    aperture_rotation: float
    aperture_ratio: float
    name: str
    aspect: float | None


class CompareOptionsKeywords(TypedDict, total=False):
    absolute: float
    relative: float
    outliers: float | None
    sigmas: float
    variance_factor: float
    max_rmse: float | None
    layers: Sequence[str]


class DatasetKeywords(TypedDict, total=False):
    views: int
    orbit: OrbitOptions
    poses: StrPath | None
    poses_have_z_up: bool | None
    has_size: bool
    intrinsics: Sequence[float] | None
    fov: float | None
    variation: LightVariation
    variant: str | None
    products: Collection[Literal["color", "depth", "depth-mm", "normals", "masks", "coco", "poses", "amodal", "bop", "yolo", "yolo-seg", "sheet"]]
    extension: str
    look: SaveOptions
    normals_in_camera_space: bool
    instances: Literal["object", "class", "group", "model"]
    shard: int
    shards: int
    skip_existing: bool
    stats: StrPath | None
    categories: Sequence[str]
    polygons: bool
    normalize: bool
    seed_by_name: bool
    size: tuple[int, int]
    crop: tuple[int, int, int, int] | None
    samples: int
    time_limit: float | None
    noise_threshold: float | None
    seed: int
    sampler: Literal["learned", "plain"]
    max_bounces: int
    max_diffuse_bounces: int | None
    max_glossy_bounces: int | None
    max_transmission_bounces: int | None
    max_volume_bounces: int | None
    clamp: float | None
    clamp_indirect: float | None
    filter_glossy: float | None
    mip_maps: bool
    texture_budget: int | None
    filter: Literal["box", "gaussian", "blackman-harris"]
    transparent: bool
    aovs: Sequence[str]
    depth_miss: float
    ao_distance: float
    denoiser: Literal["regression", "oidn"] | None
    denoise_debug: bool
    spp: int
    denoise: bool


class DeviceKeywords(TypedDict, total=False):
    cache_directory: StrPath | None
    system_caches: Sequence[StrPath]
    memory_limit: int | None
    cache_limit: int | None
    shared_cache: bool
    profile: bool
    dump_kernels: StrPath | None


class DisplayOptionsKeywords(TypedDict, total=False):
    exposure: float
    tonemap: str
    background: Vector | float | None
    view: str
    denoise: bool


class FramingKeywords(TypedDict, total=False):
    look_from: Vector | None
    look_at: Vector | None
    fov: float | None
    aperture_radius: float | None
    focus_distance: float | None
    elevation: float | None
    azimuth: float | None
    margin: float | None
    focal_length: float | None
    f_stop: float | None
    sensor_size: Vector | float | None
    sensor_fit: Literal["auto", "horizontal", "vertical"] | None
    near_clip: float | None
    far_clip: float | None


class LightKeywords(TypedDict, total=False):
    type: Literal["point", "spot", "sun", "rectangle", "disc", "sphere"]
    color: Vector | float
    intensity: float
    radius: float | None
    size: Vector | float
    outer_angle: float
    inner_angle: float
    angle: float
    visible: bool
    light_group: str
    temperature: float | None
    ies_in_candela: bool
    spread: float
    visible_to_diffuse: bool
    visible_to_glossy: bool
    visible_to_transmission: bool
    casts_shadows: bool
    soft_falloff: bool
    name: str
    ies: IesProfile | None
    texture: Bitmap | None


class LoadKeywords(TypedDict, total=False):
    camera: str
    strict: bool
    confine: StrPath | None
    up: Literal["x", "y", "z"] | None
    scale: float | None
    light_units: Literal["automatic", "uniform", "blender"]
    point_radius: float | None
    max_texture_size: int | None
    frame: int | None
    python: StrPath | None
    variants: Mapping[str, str]
    framing: Framing
    sky: SkyOptions
    shadow_ground: bool
    seen_from_all_sides: bool


class LoadOptionsKeywords(TypedDict, total=False):
    camera: str
    strict: bool
    confine: StrPath | None
    up: Literal["x", "y", "z"] | None
    scale: float | None
    light_units: Literal["automatic", "uniform", "blender"]
    point_radius: float | None
    max_texture_size: int | None
    frame: int | None
    python: StrPath | None
    variants: Mapping[str, str]


class MergeOptionsKeywords(TypedDict, total=False):
    outputs: Sequence[StrPath]
    checkpoint: StrPath | None
    look: SaveOptions
    transparent: bool
    denoiser: Literal["regression", "oidn"] | None
    denoise_debug: bool
    renderer: RendererOptions


class RayVisibilityKeywords(TypedDict, total=False):
    camera: bool
    shadow: bool
    diffuse: bool
    glossy: bool
    transmission: bool


class RenderSettingsKeywords(TypedDict, total=False):
    size: tuple[int, int]
    crop: tuple[int, int, int, int] | None
    samples: int
    time_limit: float | None
    noise_threshold: float | None
    seed: int
    sampler: Literal["learned", "plain"]
    max_bounces: int
    max_diffuse_bounces: int | None
    max_glossy_bounces: int | None
    max_transmission_bounces: int | None
    max_volume_bounces: int | None
    clamp: float | None
    clamp_indirect: float | None
    filter_glossy: float | None
    mip_maps: bool
    texture_budget: int | None
    filter: Literal["box", "gaussian", "blackman-harris"]
    transparent: bool
    aovs: Sequence[str]
    depth_miss: float
    ao_distance: float
    denoiser: Literal["regression", "oidn"] | None
    denoise_debug: bool
    spp: int
    denoise: bool


class SaveOptionsKeywords(TypedDict, total=False):
    exposure: float | None
    tonemap: str | None
    half: bool
    compression: str | None
    background: Vector | float | None
    transparent_glass: bool
    shadow_strength: float | None
    color_space: str | None
    bit_depth: int | None
    ocio: StrPath | None
    ocio_display: str | None
    ocio_view: str | None
    ocio_look: str | None


class FrameKeywords(TypedDict, total=False):
    size: tuple[int, int]
    crop: tuple[int, int, int, int] | None
    samples: int
    time_limit: float | None
    noise_threshold: float | None
    seed: int
    sampler: Literal["learned", "plain"]
    max_bounces: int
    max_diffuse_bounces: int | None
    max_glossy_bounces: int | None
    max_transmission_bounces: int | None
    max_volume_bounces: int | None
    clamp: float | None
    clamp_indirect: float | None
    filter_glossy: float | None
    mip_maps: bool
    texture_budget: int | None
    filter: Literal["box", "gaussian", "blackman-harris"]
    transparent: bool
    aovs: Sequence[str]
    depth_miss: float
    ao_distance: float
    denoiser: Literal["regression", "oidn"] | None
    denoise_debug: bool
    spp: int
    denoise: bool
    exposure: float | None
    tonemap: str | None
    half: bool
    compression: str | None
    background: Vector | float | None
    transparent_glass: bool
    shadow_strength: float | None
    color_space: str | None
    bit_depth: int | None
    ocio: StrPath | None
    ocio_display: str | None
    ocio_view: str | None
    ocio_look: str | None


class MaterialKeywords(TypedDict, total=False):
    base_color: MaterialInput
    specular_color: MaterialInput
    emission: MaterialInput
    normal: MaterialInput
    metallic: MaterialInput
    roughness: MaterialInput
    specular: MaterialInput
    ior: MaterialInput
    transmission: MaterialInput
    opacity: MaterialInput
    clearcoat: MaterialInput
    clearcoat_roughness: MaterialInput
    clearcoat_normal: MaterialInput
    sheen_color: MaterialInput
    anisotropy_direction: MaterialInput
    diffuse_transmission_color: MaterialInput
    clearcoat_tint: MaterialInput
    sheen_roughness: MaterialInput
    anisotropy: MaterialInput
    anisotropy_rotation: MaterialInput
    iridescence: MaterialInput
    iridescence_ior: MaterialInput
    iridescence_thickness: MaterialInput
    diffuse_transmission: MaterialInput
    subsurface: MaterialInput
    dispersion: MaterialInput
    diffuse_roughness: MaterialInput
    clearcoat_ior: MaterialInput
    weight: MaterialInput
    hair_color: MaterialInput
    hair_absorption: MaterialInput
    hair: MaterialInput
    hair_melanin: MaterialInput
    hair_redness: MaterialInput
    hair_roughness: MaterialInput
    hair_radial_roughness: MaterialInput
    hair_coat: MaterialInput
    hair_ior: MaterialInput
    hair_offset: MaterialInput
    alpha_mode: Literal["opaque", "mask", "blend"]
    alpha_cutoff: float
    double_sided: bool
    unlit: bool
    holdout: bool
    shadow_catcher: bool
    refracts_alone: bool
    shadows_bumps: bool
    priority: int
    subsurface_radius: Vector | float
    light_group: str
    interior: Medium | None
    surface: InputMap | None
    volume: PrincipledVolume | None


class MaterialAttributes:
    base_color: Any
    specular_color: Any
    emission: Any
    normal: Any
    metallic: Any
    roughness: Any
    specular: Any
    ior: Any
    transmission: Any
    opacity: Any
    clearcoat: Any
    clearcoat_roughness: Any
    clearcoat_normal: Any
    sheen_color: Any
    anisotropy_direction: Any
    diffuse_transmission_color: Any
    clearcoat_tint: Any
    sheen_roughness: Any
    anisotropy: Any
    anisotropy_rotation: Any
    iridescence: Any
    iridescence_ior: Any
    iridescence_thickness: Any
    diffuse_transmission: Any
    subsurface: Any
    dispersion: Any
    diffuse_roughness: Any
    clearcoat_ior: Any
    weight: Any
    hair_color: Any
    hair_absorption: Any
    hair: Any
    hair_melanin: Any
    hair_redness: Any
    hair_roughness: Any
    hair_radial_roughness: Any
    hair_coat: Any
    hair_ior: Any
    hair_offset: Any
    alpha_mode: Literal["opaque", "mask", "blend"]
    alpha_cutoff: float
    double_sided: bool
    unlit: bool
    holdout: bool
    shadow_catcher: bool
    refracts_alone: bool
    shadows_bumps: bool
    priority: int
    subsurface_radius: Vector | float
    light_group: str
