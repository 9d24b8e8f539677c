"""Materials, lamps and cameras. The expected values follow from USD's specifications, and from Blender's own scene."""

import importlib.util
import math
import sys

import numpy as np
import OpenImageIO as oiio
import pytest
from built import run
from ies_files import ies_text
from numpy.testing import assert_allclose
from stages import SQUARE, angara, load, materials, meshes, placed, prim, write

UVS = 'texCoord2f[] primvars:{name} = [(0, 0), ({size}, 0), ({size}, {size}), (0, {size})] (interpolation = "vertex")'
SHAPED = 'prepend apiSchemas = ["ShapingAPI"]'


def save(file, pixels):
    file.parent.mkdir(exist_ok=True)
    assert oiio.ImageBuf(np.ascontiguousarray(pixels)).write(str(file))


def shader(name, kind, *lines):
    return prim("Shader", name, f'uniform token info:id = "{kind}"', *lines)


def surface(name, inputs, *nodes, mesh=None):
    """A material, and a square that has it. "~" stands for the material's path."""
    output = "token outputs:surface.connect = <~/preview.outputs:surface>"
    preview = shader("preview", "UsdPreviewSurface", inputs, "token outputs:surface")
    material = prim("Material", f"{name}_material", output, preview, *nodes).replace("~", f"/{name}_material")
    return material + prim(
        "Mesh", name, SQUARE, mesh or UVS.format(name="st", size=1), f"rel material:binding = </{name}_material>"
    )


def texture(file, *lines, name="image"):
    return shader(name, "UsdUVTexture", f"asset inputs:file = @{file}@", "float3 outputs:rgb\nfloat outputs:g", *lines)


def reader(varname):
    return shader("uv", "UsdPrimvarReader_float2", f'string inputs:varname = "{varname}"', "float2 outputs:result")


COLOR = "color3f inputs:diffuseColor.connect = <~/image.outputs:rgb>"
MATERIALS = [
    surface("default", ""),
    surface(
        "plain",
        "color3f inputs:diffuseColor = (0.5, 0.25, 0)\nfloat inputs:metallic = 1\n"
        "float inputs:clearcoat = 0.5\ncolor3f inputs:emissiveColor = (4, 2, 0)",
    ),
    surface(
        "specular",
        "int inputs:useSpecularWorkflow = 1\ncolor3f inputs:specularColor = (1, 0.5, 0)\nfloat inputs:metallic = 1",
    ),
    surface(
        "cut",
        "float inputs:opacity.connect = <~/image.outputs:g>\nfloat inputs:opacityThreshold = 0.25",
        texture("maps/rgb.png"),
    ),
    surface(
        "glass",
        "float inputs:opacity = 0.25\nfloat inputs:roughness = 0\ncolor3f inputs:diffuseColor = (0.5, 0.5, 0.5)",
    ),
    surface("ghost", 'float inputs:opacity = 0.25\nfloat inputs:roughness = 0\ntoken inputs:opacityMode = "presence"'),
    surface(
        "moved",
        COLOR,
        texture(
            "maps/rgb.png",
            "float2 inputs:st.connect = <~/move.outputs:result>",
            'token inputs:wrapS = "mirror"',
            "float4 inputs:scale = (0.5, 0.5, 0.5, 1)\nfloat4 inputs:bias = (0.25, 0, 0, 0)",
        ),
        shader(
            "move",
            "UsdTransform2d",
            "float2 inputs:in.connect = <~/uv.outputs:result>\nfloat2 outputs:result",
            "float inputs:rotation = 90\nfloat2 inputs:scale = (2, 3)\nfloat2 inputs:translation = (0.5, 0.25)",
        ),
        reader("other"),
        mesh=UVS.format(name="st", size=7) + "\n" + UVS.format(name="other", size=1),
    ),
    surface(
        "data",
        "float inputs:roughness.connect = <~/image.outputs:g>\nnormal3f inputs:normal.connect = <~/bumps.outputs:rgb>",
        texture("maps/rgb.png", 'token inputs:sourceColorSpace = "raw"'),
        texture(
            "maps/rgb.png", "float4 inputs:scale = (2, 2, 2, 1)\nfloat4 inputs:bias = (-1, -1, -1, 0)", name="bumps"
        ),
    ),
    surface(
        "bordered", COLOR, texture("maps/rgb.png", 'token inputs:wrapS = "black"'), mesh=UVS.format(name="st", size=2)
    ),
    surface("tiled", COLOR, texture("maps/tile.<UDIM>.png")),
    surface("strayed", COLOR, texture(r"C:\job\Maps\RGB.PNG")),
    surface("lost", COLOR, texture("gone.png", "float4 inputs:fallback = (0, 1, 0, 1)")),
    surface(
        "exposed",
        "color3f inputs:diffuseColor.connect = <~.inputs:tint>",
        "color3f inputs:tint = (0, 0, 1)",
        "token outputs:mtlx:surface.connect = <~/standard.outputs:out>",
        shader("standard", "ND_standard_surface_surfaceshader", "token outputs:out"),
    ),
    prim(
        "Material",
        "omni",
        "token outputs:mdl:surface.connect = </omni/pbr.outputs:out>",
        prim(
            "Shader",
            "pbr",
            'uniform token info:mdl:sourceAsset:subIdentifier = "OmniPBR"\ntoken outputs:out',
            "color3f inputs:diffuse_color_constant = (1, 0, 1)",
        ),
    ),
    prim(
        "Xform",
        "set",
        "rel collection:blue:includes = </set/tile/all>",
        "rel material:binding:collection:blue = [</set.collection:blue>, </exposed_material>]",
        "rel material:binding = </plain_material>",
        prim(
            "Mesh",
            "tile",
            SQUARE,
            prim("GeomSubset", "all", 'uniform token familyName = "materialBind"', "int[] indices = [0]"),
        ),
        prim("Mesh", "heir", SQUARE),
        prim(
            "Mesh",
            "previewed",
            SQUARE,
            "rel material:binding:full = </omni>\nrel material:binding:preview = </exposed_material>",
        ),
        meta='prepend apiSchemas = ["MaterialBindingAPI", "CollectionAPI:blue"]',
    ),
    prim(
        "Mesh",
        "split",
        'uniform token subdivisionScheme = "none"\nint[] faceVertexCounts = [3, 3]\n'
        "int[] faceVertexIndices = [0, 1, 2, 0, 2, 3]",
        "point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]\nrel material:binding = </omni>",
        UVS.format(name="st", size=7),
        UVS.format(name="other", size=1),
        prim(
            "GeomSubset",
            "upper",
            'uniform token familyName = "materialBind"\nint[] indices = [1]\nrel material:binding = </moved_material>',
        ),
    ),
]


@pytest.fixture(scope="module")
def dressed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("usd")
    for name in ("rgb", "tile.1001", "tile.1012"):
        save(folder / f"maps/{name}.png", np.arange(12, dtype=np.uint8).reshape(2, 2, 3))
    return load(write(folder / "materials.usda", "\n".join(MATERIALS)))


def material(loaded, name):
    return materials(loaded[0], f"/{name}")[0]


def test_a_preview_surface_gives_its_inputs_and_its_defaults(dressed):
    default, plain, specular = (material(dressed, name) for name in ("default", "plain", "specular"))
    assert_allclose([*default.base_color, default.roughness, default.ior], [0.18, 0.18, 0.18, 0.5, 1.5], rtol=1e-6)
    assert (plain.base_color, plain.metallic, plain.clearcoat, plain.emission) == ((0.5, 0.25, 0), 1, 0.5, (4, 2, 0))
    assert (specular.specular_color, specular.metallic, specular.ior) == ((1, 0.5, 0), 0, 0)


def test_opacity_cuts_fades_or_lets_its_share_of_the_light_through(dressed):
    cut, glass, ghost = (material(dressed, name) for name in ("cut", "glass", "ghost"))
    assert (cut.alpha_mode, cut.alpha_cutoff, cut.opacity.part) == ("mask", 0.25, "g")
    assert (ghost.alpha_mode, ghost.opacity) == ("blend", 0.25)
    assert glass.base_color[0] * glass.transmission == pytest.approx(0.75)
    assert glass.base_color[0] * (1 - glass.transmission) == pytest.approx(0.25 * 0.5)


def texture_places(mesh, image):
    """Where each vertex reads an image, in USD's coordinates."""
    places = np.column_stack([mesh.uvs, np.ones(len(mesh.uvs))])
    matrix = np.eye(2, 3) if image.uv_matrix is None else np.array(image.uv_matrix)
    cos, sin = math.cos(math.radians(image.uv_rotation)), math.sin(math.radians(image.uv_rotation))
    return ((places @ matrix.T * image.uv_scale) @ [[cos, -sin], [sin, cos]] + image.uv_offset) * (1, -1) + (0, 1)


def test_a_texture_lies_by_its_primvar_scaled_then_turned_then_moved(dressed):
    image, (mesh,) = material(dressed, "moved").base_color, meshes(dressed[0], "/moved")
    x, y = mesh.positions[:, :2].T
    assert_allclose(texture_places(mesh, image), np.column_stack([0.5 - 3 * y, 0.25 + 2 * x]), atol=1e-5)
    assert (image.wrap_u, image.srgb, image.factor, image.offset) == ("mirror", True, (0.5, 0.5, 0.5), (0.25, 0, 0))


def test_data_is_not_decoded_as_colour(dressed):
    data = material(dressed, "data")
    assert (data.roughness.srgb, data.roughness.part, data.normal.srgb) == (False, "g", False)
    assert (data.normal.factor, data.normal.offset) == ((2, 2, 2), (-1, -1, -1))


def test_a_black_border_cuts_the_texture_off(dressed):
    graph = material(dressed, "bordered").base_color
    # `evaluate` has no UVs, so the position stands in for them.
    nodes = [
        angara.MapNode("position") if each.kind == "uv" else angara.MapNode(value=1) if each.kind == "texture" else each
        for each in graph.nodes
    ]
    values = angara.evaluate(graph.replace(nodes=nodes), [(-0.1, 0.5, 0), (0.1, 0.5, 0), (0.9, 7, 0), (1.1, 0.5, 0)])
    assert_allclose(values[:, 0], (0, 1, 1, 0))


def test_textures_are_found_as_tiles_and_despite_their_authors_folders(dressed):
    assert list(material(dressed, "tiled").base_color.bitmap.tiles) == [1001, 1012]
    assert material(dressed, "strayed").base_color.bitmap.shape == (2, 2, 3)
    assert material(dressed, "lost").base_color == (0, 1, 0)
    assert 'the texture "gone.png" is missing' in dressed[1]


def test_materialx_and_mdl_fall_back_with_a_warning_that_names_them(dressed):
    assert material(dressed, "exposed").base_color == (0, 0, 1)
    assert '/exposed_material: its MaterialX shader "ND_standard_surface_surfaceshader" cannot be run' in dressed[1]
    assert material(dressed, "split").base_color == (1, 0, 1)
    assert '/omni: its MDL shader "OmniPBR" cannot be run; it has no UsdPreviewSurface' in dressed[1]


def test_a_subset_has_its_own_material_and_uvs(dressed):
    rest, upper = meshes(dressed[0], "/split")
    assert materials(dressed[0], "/split")[1] == material(dressed, "moved")
    assert sorted(upper.positions.tolist()) == [[0, 0, 0], [0, 1, 0], [1, 1, 0]]
    assert (rest.uvs[:, 0].max(), upper.uvs[:, 0].max()) == (7, 1)


def test_bindings_are_inherited_and_go_by_collection_and_purpose(dressed):
    colors = [material(dressed, f"set/{name}").base_color for name in ("heir", "tile", "previewed")]
    assert colors == [(0.5, 0.25, 0), (0, 0, 1), (0, 0, 1)]


LIGHTS = [
    prim(
        "SphereLight",
        "ball",
        "float inputs:radius = 10\nfloat inputs:intensity = 3\n"
        "float inputs:exposure = 2\ncolor3f inputs:color = (1, 0.5, 0)",
    ),
    prim("SphereLight", "old", "float intensity = 7"),
    prim("SphereLight", "point", "float inputs:radius = 10\nbool treatAsPoint = 1"),
    prim(
        "RectLight",
        "panel",
        "float inputs:width = 4\nfloat inputs:intensity = 48\nbool inputs:normalize = 1",
        placed(scale=(2, 3, 1)),
    ),
    prim(
        "DiskLight",
        "spot",
        "float inputs:radius = 10\nfloat inputs:shaping:cone:angle = 40\nfloat inputs:shaping:cone:softness = 0.5",
        meta=SHAPED,
    ),
    prim("RectLight", "unshaped", "float inputs:shaping:cone:angle = 180", meta=SHAPED),
    prim(
        "SphereLight", "measured", "float inputs:radius = 10\nasset inputs:shaping:ies:file = @lamp.ies@", meta=SHAPED
    ),
    prim("CylinderLight", "tube", "float inputs:length = 10\nfloat inputs:intensity = 5"),
    prim("DistantLight", "sun"),
    prim("DistantLight", "faint", "float inputs:intensity = 3"),
    prim("DistantLight", "star", "float inputs:intensity = 3\nbool inputs:normalize = 0"),
    prim("DistantLight", "dawn", "float inputs:intensity.timeSamples = {0: 3, 9: 50000}"),
    prim(
        "DomeLight_1", "dome", "asset inputs:texture:file = @sky.exr@\nfloat inputs:intensity = 2", placed(rotateZ=30)
    ),
    prim(
        "Camera",
        "first",
        'token projection = "orthographic"\nfloat horizontalAperture = 4000\nfloat verticalAperture = 2000',
    ),
    prim(
        "Camera",
        "lens",
        'token visibility = "invisible"\nfloat focalLength = 50\n'
        "float horizontalAperture = 40\nfloat verticalAperture = 20",
        "float horizontalApertureOffset = 5\nfloat fStop = 2\nfloat focusDistance = 300\n"
        "float2 clippingRange = (10, 5000)\nfloat exposure = -1",
    ),
    prim("RenderSettings", "settings", "rel camera = </lens>\nuniform int2 resolution = (64, 32)"),
]


@pytest.fixture(scope="module")
def lit(tmp_path_factory):
    """In centimetres, with Z up."""
    folder = tmp_path_factory.mktemp("usd")
    save(folder / "sky.exr", np.ones((4, 8, 3), np.float32))
    (folder / "lamp.ies").write_text(ies_text(lambda vertical, _: 100 - vertical * 4 / 9, vertical=(0, 90, 180)))
    return load(write(folder / "lights.usda", "\n".join(LIGHTS), 'upAxis = "Z"'))[0]


def test_intensity_is_a_radiance_which_normalize_divides_by_the_area(lit):
    assert_allclose(lit.light("/ball").color, (12, 6, 0), rtol=1e-6)
    assert_allclose(lit.light("/old").color, 7, rtol=1e-6)
    assert_allclose(lit.light("/panel").color, 48 / 24, rtol=1e-6)
    assert_allclose(lit.light("/point").color, math.pi * 0.1**2, rtol=1e-6)
    assert_allclose(lit.light("/sun").color, 50000 * math.pi * math.sin(math.radians(0.53 / 2)) ** 2, rtol=1e-5)
    assert (lit.light("/unshaped").type, materials(lit, "/tube")[0].emission) == ("rectangle", (5, 5, 5))


def test_a_sun_that_would_give_no_light_is_normalized_unless_that_is_meant(lit):
    disc = math.pi * math.sin(math.radians(0.53 / 2)) ** 2
    colors = [lit.light(f"/{name}").color[0] for name in ("faint", "star", "dawn")]
    assert_allclose(colors, [3, 3 * disc, 3 * disc], rtol=1e-5)


def test_shaping_multiplies_the_intensity_of_the_shape(lit):
    def intensity(path, degrees):
        light, angle = lit.light(path), math.radians(degrees)
        return light.color[0] * light.ies.candela((math.sin(angle), 0, -math.cos(angle))) / (math.pi * 0.1**2)

    assert lit.light("/spot").outer_angle == pytest.approx(40)
    assert_allclose([intensity("/spot", each) for each in (10, 30)], np.cos(np.radians([10, 30])) * (1, 0.5), rtol=2e-3)
    assert_allclose([intensity("/measured", each) for each in (0, 45, 135)], (100, 80, 40), rtol=1e-3)


def test_the_render_settings_choose_the_camera_whose_lens_is_in_tenths_of_a_unit(lit):
    lens = lit.camera(lit.view)
    assert (lit.path(lit.view), lit.settings.size, lit.exposure) == ("/lens", (64, 32), -1)
    assert_allclose([lens.focal_length / lens.sensor_size[0], *lens.shift], [50 / 40, 0.25, 0], rtol=1e-6)
    assert_allclose(
        [lens.aperture_radius, lens.focus_distance, lens.near_clip, lens.far_clip], [0.0125, 3, 0.1, 50], rtol=1e-6
    )
    assert lit.camera("/first").height == pytest.approx(2)


def test_a_dome_has_its_pole_on_the_up_axis_and_its_centre_towards_minus_y(lit):
    # That is the scene's +Z, and a sky's own centre is +X.
    assert (lit.sky.color, lit.sky.rotation) == ((2, 2, 2), pytest.approx(30 - 90))


def test_a_tilted_dome_is_resampled_and_domes_add_up(tmp_path):
    # Each texel holds its own direction, as OpenEXR defines a map of latitudes and longitudes.
    longitude, latitude = np.meshgrid(
        np.pi - (np.arange(128) + 0.5) * np.pi / 64, np.pi / 2 - (np.arange(64) + 0.5) * np.pi / 64
    )
    ring = np.cos(latitude)
    save(
        tmp_path / "sky.exr",
        (1 + np.dstack([ring * np.sin(longitude), np.sin(latitude), ring * np.cos(longitude)])).astype(np.float32),
    )
    domes = prim("DomeLight", "tilted", "asset inputs:texture:file = @sky.exr@", placed(rotateX=90)) + prim(
        "DomeLight", "even"
    )
    sky = load(write(tmp_path / "domes.usda", domes))[0].sky
    x, y, z = ring * np.cos(longitude), np.sin(latitude), -ring * np.sin(longitude)
    assert_allclose(sky.map.samples[..., :3], 2 + np.dstack([x, z, -y]), atol=0.03)


def test_a_dome_from_omniverse_stands_upright(tmp_path):
    pixels = np.zeros((8, 16, 3), np.float32)
    pixels[:4] = 1
    save(tmp_path / "sky.exr", pixels)
    header = 'upAxis = "Z"\ncustomLayerData = {\ndictionary omni_layer = {\n}\n}'
    file = write(tmp_path / "kit.usda", prim("DomeLight", "sky", "asset inputs:texture:file = @sky.exr@"), header)
    upright, kept = (load(file, light_units=each)[0].sky.map.samples[..., :3] for each in ("automatic", "uniform"))
    assert_allclose(upright, pixels)
    assert kept[: len(kept) // 2].mean() == pytest.approx(0.5, abs=0.01)


EXPORT = """
import os
import bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y = 300, 200
def add(name, data, **values):
    for key, value in values.items():
        setattr(data, key, value)
    made = bpy.data.objects.new(name, data)
    made.location, made.rotation_euler = (1, 2, 3), (0.3, 0.2, 0.1)
    scene.collection.objects.link(made)
    return made
lamp = bpy.data.lights.new
add("Point", lamp("Point", "POINT"), energy=50, shadow_soft_size=0)
add("Ball", lamp("Ball", "POINT"), energy=50, shadow_soft_size=0.25)
add("Sun", lamp("Sun", "SUN"), energy=3)
add("Area", lamp("Area", "AREA"), energy=20, shape="RECTANGLE", size=2, size_y=0.5)
scene.camera = add("Eye", bpy.data.cameras.new("Eye"), lens=35, shift_x=0.1)
scene.camera.data.dof.use_dof, scene.camera.data.dof.aperture_fstop = True, 2
scene.world = bpy.data.worlds.new("World")
tree = scene.world.node_tree
sky = tree.nodes.new("ShaderNodeTexEnvironment")
sky.image = bpy.data.images.load(os.path.abspath("sky.exr"))
tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs[0])
bpy.ops.wm.usd_export(filepath="scene.usdc")
os._exit(0)
"""


@pytest.mark.skipif(importlib.util.find_spec("bpy") is None, reason="bpy is not installed")
def test_what_blender_exports_has_the_light_and_the_lens_that_cycles_gives_it(tmp_path):
    save(tmp_path / "sky.exr", np.ones((4, 8, 3), np.float32))
    run([sys.executable, "-B", "-c", EXPORT], tmp_path)
    scene, _ = load(tmp_path / "scene.usdc")
    # By their luminance, since Blender 5.0 gives every lamp a colour temperature.
    colors = [scene.light(f"/root/{name}/{name}").color for name in ("Point", "Ball", "Sun", "Area")]
    point, ball, sun, area = np.dot(colors, (0.2126, 0.7152, 0.0722))
    assert_allclose(
        [point, ball * math.pi * 0.25**2, sun, area], [50 / (4 * math.pi)] * 2 + [3, 20 / math.pi], rtol=1e-5
    )
    # Blender's maps have +X in their centre too.
    assert (scene.sky.map.shape[:2], scene.sky.rotation) == ((4, 8), pytest.approx(0, abs=1e-4))
    lens = scene.camera(scene.view)
    assert_allclose(
        [angara.inspect(scene).cameras[0].fov, lens.aspect, lens.shift[0]],
        [math.degrees(2 * math.atan(12 / 35)), 1.5, 0.15],
        rtol=1e-5,
    )
    assert lens.aperture_radius == pytest.approx(0.035 / 4)
    assert_allclose(scene.world_transform(scene.view)[:3, 3], (1, 3, -2), atol=1e-6)
