"""Each node that computes a value, beside Cycles. The engine's own nodes have their tests in ../nodes."""

import re

import numpy as np
import pytest
from stage import (
    FOLDER,
    NEWER,
    angara_blender,
    assert_cells_alike,
    assign,
    both,
    bpy,
    glow,
    grid,
    group,
    image,
    image_file,
    lamp,
    material,
    matte,
    node,
    place,
    render,
    shade,
    shape,
)

# isort: split
from built import SOURCE

UV = node("TexCoord", "UV")
OBJECT = node("TexCoord", "Object")
X, Y = node("SeparateXYZ", "X", Vector=UV), node("SeparateXYZ", "Y", Vector=UV)
NOISE = node("TexNoise", "Color", Vector=OBJECT, Scale=1.5)


def signed(vector, scale=0.5):
    return node("VectorMath", operation="MULTIPLY_ADD", _0=vector, _1=scale, _2=0.5)


def assert_shown_alike(make_cases, kind, tolerance, looser=None, dress=lambda obj: None):
    """Shows each value on an object of its own. Returns the report."""
    grid(1)
    places = grid(len(make_cases()), pixels=16, samples=32, bounces=0)
    cases = make_cases()
    turn, size = ((20, 30, 40), (0.9, 0.7, 0.8)) if "sphere" in kind else ((0, 0, 0), 1)
    for at, (name, value) in zip(places, cases.items(), strict=True):
        dress(shape(kind, material(glow(value), name), at, turn, size, name=name))
    pictures = both()
    assert_cells_alike(cases, pictures, tolerance, 2, looser)
    return pictures[0].report


def bend(mapping):
    for curve in mapping.curves:
        curve.points.new(0.4, 0.7)
    mapping.update()


def test_converters():
    def ramp(given):
        given.interpolation = "EASE"
        given.elements.new(0.4).color = 1, 0.2, 0, 0.5

    def inner():
        return group("Shader", node("Invert", Color=node("NodeGroupInput")), Color="Color")

    cases = lambda: {  # noqa: E731
        "math": node("Math", operation="SMOOTH_MIN", _0=X, _1=Y, _2=0.3),
        "clamped math": node("Math", operation="SUBTRACT", use_clamp=True, _0=X, _1=0.3),
        "folded math": node("Math", operation="POWER", _0=node("Math", operation="SINE", _0=1), _1=2),
        "vector math": signed(node("VectorMath", operation="CROSS_PRODUCT", _0=UV, _1=(0.3, 0.5, 0.7))),
        "vector scale": node("VectorMath", operation="SCALE", _0=UV, Scale=X),
        "vector length": node("VectorMath", operation="LENGTH", _0=UV),
        "mix colour": node("Mix", data_type="RGBA", blend_type="OVERLAY", _0=X, _1=NOISE, _2=(1, 0.5, 0)),
        "multiply colour": node("Mix", data_type="RGBA", blend_type="MULTIPLY", _0=X, _1=NOISE, _2=UV),
        "mix float": node("Mix", _0=X, _1=Y, _2=0.9),
        "mix vector": node("Mix", data_type="VECTOR", factor_mode="NON_UNIFORM", _0=UV, _1=0.2, _2=NOISE),
        "old mix": node("MixRGB", blend_type="SCREEN", _0=Y, _1=NOISE, _2=UV),
        "map range": node("MapRange", interpolation_type="SMOOTHSTEP", _0=X, _1=0.2, _2=0.7, _3=0.1),
        "map range of vectors": node("MapRange", data_type="FLOAT_VECTOR", _0=UV, _1=0.2, _4=(1, 0.5, 0.2)),
        "clamp": node("Clamp", Value=X, Min=0.3, Max=Y),
        "ramp": node("ValToRGB", color_ramp=ramp, _0=X),
        "ramp's alpha": node("ValToRGB", "Alpha", color_ramp=ramp, _0=X),
        "float curve": node("FloatCurve", mapping=bend, Value=X),
        "colour curves": node("RGBCurve", mapping=bend, Color=NOISE),
        "vector curves": signed(node("VectorCurve", mapping=bend, Vector=OBJECT)),
        "blackbody": node("Blackbody", _0=node("MapRange", _0=X, _3=1500, _4=9000)),
        "wavelength": node("Wavelength", _0=node("MapRange", _0=X, _3=420, _4=660)),
        "brightness": node("BrightContrast", Color=NOISE, _1=0.1, Contrast=X),
        "gamma": node("Gamma", Color=NOISE, Gamma=2.2),
        "hue": node("HueSaturation", Color=NOISE, Hue=X, Saturation=1.5),
        "invert": node("Invert", Color=NOISE, _0=X),
        "grey": node("RGBToBW", Color=UV),
        "colour to number": node("Math", _0=NOISE, _1=0),
        "vector to number": node("Math", _0=UV, _1=0),
        "separate": node("SeparateColor", 1, mode="HSV", Color=NOISE),
        "combine": node("CombineColor", mode="HSL", _0=X, _1=Y, _2=0.5),
        "combine xyz": node("CombineXYZ", X=Y, Y=0.3, Z=X),
        "mapping": signed(node("Mapping", vector_type="TEXTURE", Vector=UV, Rotation=(0.2, 0.4, 1), Scale=2)),
        "rotate": signed(node("VectorRotate", Vector=UV, Axis=(1, 2, 3), Angle=X)),
        "normal": signed(node("Normal", "Dot", Normal=signed(OBJECT))),
        "colour": node("RGB", outputs=lambda outputs: assign(outputs[0], default_value=(0.1, 0.6, 0.3, 1))),
        "value": node("Value", outputs=lambda outputs: assign(outputs[0], default_value=0.3)),
        "reroute": node("NodeReroute", _0=NOISE),
        "muted": node("Invert", mute=True, Color=UV),
        "group": node("Group", node_tree=inner(), Color=NOISE),
        "group's own value": node("Group", node_tree=inner(), Color=(0.9, 0.2, 0.4)),
        "group's own coordinate": node(
            "Group", node_tree=group("Shader", node("TexGradient", Vector=node("NodeGroupInput")), At="Vector"), At=0.7
        ),
        "group in a group": node(
            "Group",
            node_tree=group("Shader", node("Group", node_tree=inner(), _0=node("NodeGroupInput")), Number="Float"),
            Number=UV,
        ),
    }
    assert assert_shown_alike(cases, "plane", 0.02) == []


def test_procedural_textures():
    def moved(mapping):
        assign(mapping, translation=(0.2, 0, 0), rotation=(0, 0, 0.5), scale=(1, 2, 1))

    cases = {
        "noise": node("TexNoise", Scale=3, Distortion=1),
        "noise in 4D": node("TexNoise", "Color", noise_dimensions="4D", W=0.7, Scale=2),
        "ridged noise": node("TexNoise", noise_type="RIDGED_MULTIFRACTAL", Scale=2, Offset=0.8),
        "voronoi": node("TexVoronoi", Scale=3),
        "voronoi's cells": node("TexVoronoi", "Color", voronoi_dimensions="2D", distance="MINKOWSKI", Scale=3),
        "voronoi's edges": node("TexVoronoi", feature="DISTANCE_TO_EDGE", Scale=2),
        "voronoi's radius": node("TexVoronoi", feature="N_SPHERE_RADIUS", Scale=2),
        "white noise": node("TexWhiteNoise", "Color", Vector=node("VectorMath", operation="SNAP", _0=UV, _1=0.25)),
        "gabor": node("TexGabor", Scale=1),
        "wave": node("TexWave", wave_type="RINGS", rings_direction="SPHERICAL", Scale=0.7, Distortion=2),
        "brick": node("TexBrick", offset=0.3, squash=0.7, Scale=1, Mortar_Size=0.03),
        "checker": node("TexChecker", Scale=3),
        "gradient": node("TexGradient", gradient_type="RADIAL", Vector=OBJECT),
        "magic": node("TexMagic", turbulence_depth=3, Scale=2),
        "side panel": node("TexGradient", texture_mapping=moved),
    }
    assert assert_shown_alike(lambda: cases, "plane", 0.03) == []


def test_inputs():
    def dress(obj):
        mesh = obj.data
        corners = np.array([mesh.vertices[each.vertex_index].co for each in mesh.loops]) / 2 + 0.5
        mesh.color_attributes.new("Paint", "BYTE_COLOR", "CORNER").data.foreach_set(
            "color", np.column_stack([corners, corners[:, 0]]).ravel()
        )
        mesh.color_attributes.render_color_index = 0
        mesh.attributes.new("wear", "FLOAT", "FACE").data.foreach_set(
            "value", [each.center.x**2 for each in mesh.polygons]
        )
        for name, columns in ("Second", [1, 2]), ("Third", [2, 0]):
            mesh.uv_layers.new(name=name).uv.foreach_set("vector", corners[:, columns].ravel())
        assign(obj, color=(0.2, 0.4, 0.8, 0.5), pass_index=1)["tint"] = 0.9, 0.1, 0.5
        obj.active_material.pass_index = 1

    def cases():
        bpy.context.scene["mood"] = 0.3
        empty = place(None, (1, 2, 0), (0, 0, 30), scale=(9, 9, 9))
        lean = node("Bump", Height=node("TexNoise", Scale=2, Detail=0), Distance=0.5)
        maps = [node("UVMap", uv_map=name) for name in ("UVMap", "Second", "Third")]
        return {
            **{name: signed(node("TexCoord", name)) for name in ("Generated", "Normal", "UV", "Object", "Window")},
            "reflection": signed(node("TexCoord", "Reflection")),
            "camera": signed(node("TexCoord", "Camera"), 0.04),
            "another object": signed(node("TexCoord", "Object", object=empty), 0.3),
            "position": signed(node("NewGeometry", "Position"), 0.03),
            **{f"geometry's {name}": signed(node("NewGeometry", name)) for name in ("Normal", "Tangent", "Incoming")},
            "true normal": signed(node("NewGeometry", "True Normal")),
            "backfacing": signed(node("NewGeometry", "Backfacing")),
            "pointiness": node("NewGeometry", "Pointiness"),
            "radial tangent": signed(node("Tangent", axis="X")),
            "tangent of a map": signed(node("Tangent", direction_type="UV_MAP", uv_map="UVMap")),
            "three maps": node("VectorMath", operation="MULTIPLY_ADD", _0=maps[0], _1=maps[1], _2=maps[2]),
            "colour attribute": node("VertexColor"),
            "its alpha": node("VertexColor", "Alpha", layer_name="Paint"),
            "attribute of faces": node("Attribute", "Fac", attribute_name="wear"),
            "map as an attribute": node("Attribute", "Vector", attribute_name="Second"),
            "normal as an attribute": signed(node("Attribute", attribute_name="N")),
            "missing attribute": signed(node("Attribute", attribute_name="absent")),
            "property": node("Attribute", attribute_type="OBJECT", attribute_name="tint"),
            "scene's property": node("Attribute", attribute_type="VIEW_LAYER", attribute_name="mood"),
            "location": signed(node("ObjectInfo", "Location"), 0.03),
            **{
                name: node("ObjectInfo", name)
                for name in ("Color", "Alpha", "Object Index", "Material Index", "Random")
            },
            "view vector": signed(node("CameraData")),
            "depth": signed(node("CameraData", "View Z Depth"), 0.03),
            "fresnel": node("Fresnel", IOR=3),
            "facing": node("LayerWeight", "Facing", Blend=0.7, Normal=lean),
            "bump": signed(lean),
            "wide bump": signed(node("Bump", Height=node("TexChecker", "Fac", Scale=3), Distance=1, Filter_Width=1)),
            **{
                f"normal map in {space}": signed(node("NormalMap", space=space, Color=(0.7, 0.4, 0.9), Strength=0.8))
                for space in ("TANGENT", "OBJECT", "WORLD", "BLENDER_OBJECT")
            },
            "to object": signed(node("VectorTransform", Vector=(0.2, 0.3, 0.5))),
            "to camera": signed(node("VectorTransform", convert_from="OBJECT", convert_to="CAMERA", Vector=OBJECT)),
            "displacement": signed(node("Displacement", Height=X, Midlevel=0, Scale=1)),
            "vector displacement": signed(node("VectorDisplacement", Vector=UV, Scale=0.7)),
            "camera ray": node("LightPath", "Is Camera Ray"),
            "ray length": signed(node("LightPath", "Ray Length"), 0.03),
        }

    assert assert_shown_alike(cases, "uv_sphere", 0.03, dress=dress) == []


def test_images():
    random = np.random.default_rng(2)
    floats = random.random((4, 6, 4), np.float32)
    octets = (floats * 255).astype(np.uint8)
    wide = node("Mapping", Vector=UV, Location=(-0.4, -0.3, 0), Scale=1.9)

    def tiled():
        for number in 1002, 1011:
            image_file(f"tile.{number}.png", random.integers(0, 255, (4, 4, 3), np.uint8))
        made = assign(
            image_file("tile.1001.png", octets[..., :3]), source="TILED", filepath=str(FOLDER / "tile.<UDIM>.png")
        )
        for number in {1002, 1011} - {each.number for each in made.tiles}:
            made.tiles.new(number)
        return made

    def sequence():
        image_file("frame003.png", octets[::-1, :, :3])
        return assign(image_file("frame001.png", octets[..., :3]), source="SEQUENCE")

    def packed():
        made = image_file("packed.png", octets[..., :3])
        made.pack()
        (FOLDER / "packed.png").unlink()
        return made

    def cases():
        rgb, rgba = image_file("rgb.png", octets[..., :3]), image_file("rgba.png", octets)
        fine = image_file("fine.png", octets[..., :3].repeat(16, 0).repeat(16, 1))
        ap1 = 0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767
        premultiplied = np.dstack([floats[..., :3] * floats[..., 3:], floats[..., 3]])
        pictures = {
            "sRGB": rgb,
            "data": image_file("data.png", octets[..., :3], "Non-Color"),
            "grey": image_file("grey.png", octets[..., :1]),
            "16 bits": image_file("deep.png", (floats[..., :3] * 65535).astype(np.uint16)),
            "with alpha": rgba,
            "packed channels": assign(image_file("channels.png", octets), alpha_mode="CHANNEL_PACKED"),
            "no alpha": assign(image_file("opaque.png", octets), alpha_mode="NONE"),
            "EXR": image_file("light.exr", premultiplied),
            "ACEScg": image_file("wide.exr", floats[..., :3] / 2 + 0.3, "ACEScg"),
            "stated primaries": image_file("stated.exr", floats[..., :3] / 2 + 0.3, "ACEScg", ap1),
            "Display P3": image_file("display.png", octets[..., :3] // 2 + 100, "Display P3"),
            "TIFF": image_file("scan.tif", octets[..., :3]),
            "packed": packed(),
            "painted": image(floats),
            "painted floats": assign(image(floats, float_buffer=True), alpha_mode="CHANNEL_PACKED"),
            "generated": assign(bpy.data.images.new("Blank", 4, 4), generated_color=(0.2, 0.5, 0.7, 1)),
        }
        user = lambda given: assign(given, frame_duration=3, frame_offset=2)  # noqa: E731
        return {
            **{name: node("TexImage", image=each) for name, each in pictures.items()},
            "alpha": node("TexImage", "Alpha", image=rgba),
            "negative data": signed(node("TexImage", image=image_file("signed.exr", floats - 0.5, "Non-Color"))),
            "closest": node("TexImage", image=rgb, interpolation="Closest"),
            "cubic": node("TexImage", image=rgb, interpolation="Cubic"),
            **{
                mode: node("TexImage", image=fine, extension=mode, Vector=wide) for mode in ("EXTEND", "CLIP", "MIRROR")
            },
            "turned": node("TexImage", image=rgb, Vector=node("Mapping", Vector=UV, Rotation=(0, 0, 0.6))),
            "box": node("TexImage", image=rgb, projection="BOX", Vector=node("TexCoord", "Generated")),
            "tiles": node("TexImage", image=tiled(), extension="EXTEND", Vector=node("Mapping", Vector=UV, Scale=2)),
            "sequence": node("TexImage", image=sequence(), image_user=user),
            "environment": node("TexEnvironment", image=rgb, Vector=node("Mapping", Vector=OBJECT, Location=0.3)),
            "no image": signed(node("TexImage")),
        }

    assert assert_shown_alike(cases, "plane", 0.03) == []


def test_what_is_only_approximated_is_reported_once_with_its_material_and_node():
    grid(1, samples=1)
    lost = assign(bpy.data.images.new("Lost", 1, 1), source="FILE", filepath="//lost.png")
    for name, color in ("Dirt", node("AmbientOcclusion")), ("Label", node("TexImage", image=lost)):
        made = material(matte(color), name)
        shape("cube", made), shape("cone", made)
    dirt, label = sorted(render().report)
    assert dirt.startswith('Material "Dirt": node "Ambient Occlusion": ')
    assert label.startswith('Material "Label": node "Image Texture": "Lost" cannot be read from //lost.png')


def shader_nodes():
    tree, found = material().node_tree, {}
    for name in dir(bpy.types):
        if name.startswith("ShaderNode") and name not in ("ShaderNode", "ShaderNodeCustomGroup", "ShaderNodeTree"):
            try:
                found[name.removeprefix("ShaderNode")] = tree.nodes.new(name)
            except RuntimeError:
                continue
    return found


def test_every_output_of_every_node_renders_in_a_material_and_a_lamp():
    grid(1, pixels=4, samples=1)
    outputs = [
        node(kind, i)
        for kind, made in shader_nodes().items()
        for i in range(sum(each.enabled for each in made.outputs))
    ]
    assert len(outputs) > 150
    for each in outputs:
        shape("plane", material(each, each.kind, Displacement=each, Volume=each))
        if each.output == 0:
            shade(lamp("SUN").data, each)
    lines = render().report
    assert not [line for line in lines if "cannot be rendered" in line or "left out" in line]


@pytest.mark.skipif(not NEWER, reason="the manual has the names of Blender 5")
def test_the_manual_lists_every_node():
    grid(1)
    text = (SOURCE / "docs/reference/blender.md").read_text().partition("## Shader nodes")[2]
    rows = re.findall(r"^\| ([^|]+) \| (Exact|Approximated|Missing) \|", text, re.MULTILINE)
    listed = {name: state for names, state in rows for name in names.split(", ")}
    for kind, made in shader_nodes().items():
        if made.outputs and kind != "Group" and "Internal" not in kind:
            assert made.bl_label in listed
            assert kind in angara_blender.shading.tree.TRANSLATORS or listed[made.bl_label] == "Missing"
