"""Renders a scene file with Cycles: `in_blender.py SCENE.json` writes SCENE.cycles.exr beside it. With a further
argument, it saves that .blend file instead.

It knows what the tests and the benchmarks use: a camera, planes, PLY models, archives of one groom, .vdb files, suns,
a plain sky, and materials that are unlit, hair, or have a surface or a volume. Coordinates keep their numbers, so Y is
up in Blender too.
"""

import json
import math
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy as np

Item = dict[str, Any]

# For each node: Blender's type, and the properties that select it.
TYPES: dict[str, tuple[str, Item]] = {
    "color_ramp": ("ValToRGB", {}),
    "rgb_curves": ("RGBCurve", {}),
    "vector_curves": ("VectorCurve", {}),
    "mix_color": ("Mix", {"data_type": "RGBA"}),
    "mix_vector": ("Mix", {"data_type": "VECTOR", "factor_mode": "NON_UNIFORM"}),
    "map_range_vector": ("MapRange", {"data_type": "FLOAT_VECTOR"}),
    "rgb_to_bw": ("RGBToBW", {}),
    "separate_xyz": ("SeparateXYZ", {}),
    "combine_xyz": ("CombineXYZ", {}),
    "geometry": ("NewGeometry", {}),
    "coordinates": ("TexCoord", {}),
    "bump_map": ("Bump", {}),
    "principled": ("BsdfPrincipled", {}),
    "transparent": ("BsdfTransparent", {}),
    "volume": ("VolumePrincipled", {}),
    "hair": ("BsdfHairPrincipled", {"model": "CHIANG", "parametrization": "MELANIN"}),
    "mix_surface": ("MixShader", {}),
    "add_surface": ("AddShader", {}),
}

# The properties that an option may be, where its name is another.
PROPERTIES = {
    "dimensions": "noise_dimensions voronoi_dimensions",
    "type": "noise_type wave_type gradient_type gabor_type clamp_type vector_type rotation_type",
    "metric": "distance",
    "profile": "wave_profile",
    "depth": "turbulence_depth",
    "blend": "blend_type projection_blend",
    "clamp": "use_clamp",
    "interpolation": "interpolation_type",
    "from": "convert_from",
    "to": "convert_to",
}

# Likewise for outputs, where a node has several.
OUTPUTS = {"distance": "view_distance", "depth": "view_z_depth", "direction": "view_vector"}

# The inputs of the Principled BSDF that have other names. `specular` is only for 0, since its scale differs too.
INPUTS = {"specular": "specular_ior_level", "opacity": "alpha", "transmission": "transmission_weight"}

CURVES = {"points": 0, "x": 0, "y": 1, "z": 2, "red": 0, "green": 1, "blue": 2, "combined": 3}
HANDLES = ("AUTO", "AUTO_CLAMPED", "VECTOR")


def blender_type(kind: str) -> tuple[str, Item]:
    name = kind.title().replace("_", "")
    return TYPES.get(kind, ("Tex" + name.removesuffix("Texture") if kind.endswith("_texture") else name, {}))


def socket_named(sockets: Any, *names: str) -> Any:
    """Blender hides those that a node's options leave unused; one that shows comes first."""
    for socket in sorted(sockets, key=lambda socket: not socket.enabled):
        for text in (socket.name, socket.identifier):
            if re.sub("^fac$", "factor", text.lower().replace(" ", "_")) in names:
                return socket
    raise KeyError(names)


def set_stops(ramp: Any, stops: list[list[float]]) -> None:
    ramp.elements.remove(ramp.elements[1])
    ramp.elements[0].position = stops[0][0]
    for stop in stops[1:]:
        ramp.elements.new(stop[0])
    for element, stop in zip(ramp.elements, stops, strict=True):
        element.color = [*stop, 1][1:5]


def set_points(curve: Any, points: list[list[float]]) -> None:
    for _ in points[2:]:
        curve.points.new(0.5, 0.5)
    for made, point in zip(curve.points, points, strict=True):
        made.location = point[:2]
        made.handle_type = HANDLES[int([*point, 0][2])]


def set_option(node: Any, key: str, value: Any, folder: Path) -> bool:
    """Whether it is one."""
    choice = value.upper() if isinstance(value, str) else value
    if key == "stops":
        set_stops(node.color_ramp, value)
    elif key in CURVES and hasattr(node, "mapping"):
        set_points(node.mapping.curves[CURVES[key]], value)
    elif key == "extend":
        node.mapping.extend = choice
    elif hasattr(node, "color_ramp") and hasattr(node.color_ramp, key):
        setattr(node.color_ramp, key, choice)
    elif key == "direction":
        node.bands_direction = choice.replace("ALL", "DIAGONAL")
        node.rings_direction = choice.replace("ALL", "SPHERICAL")
    elif key == "texture":
        node.image = bpy.data.images.load(str(folder / value), check_existing=True)
        # Otherwise Cycles multiplies the colour by alpha wherever that output is not used.
        node.image.alpha_mode = "CHANNEL_PACKED"
    elif key == "clip":
        node.extension = "CLIP" if value else "REPEAT"
    elif key == "wrap":
        node.extension = choice.replace("CLAMP", "EXTEND")
    elif key == "filter":
        node.interpolation = {"nearest": "Closest", "linear": "Linear"}[value]
    elif key == "name":
        node.attribute_name = value
    else:
        own = set(node.bl_rna.properties.keys()) - set(bpy.types.ShaderNode.bl_rna.properties.keys())
        for name in own.intersection([key, *PROPERTIES.get(key, "").split()]):
            setattr(node, name, choice)
            return True
        return False
    return True


class Graph:
    def __init__(self, tree: Any, folder: Path) -> None:
        self.tree, self.folder = tree, folder
        self.made: dict[str, Any] = {}

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, dict):
            text = json.dumps(value)
            if text not in self.made:
                self.made[text] = self.add(value)
            self.tree.links.new(self.made[text], socket)
        elif socket.type in ("VALUE", "STRING"):
            socket.default_value = value
        else:
            three = value if isinstance(value, list) else [value] * 3
            socket.default_value = [*three, 1] if socket.type == "RGBA" else three

    def add(self, item: Item) -> Any:
        """Returns the output's socket."""
        name, properties = blender_type(item["node"])
        if item == {"node": "geometry", "output": "tangent"}:
            name, properties = "Tangent", {"direction_type": "UV_MAP"}
        node = self.tree.nodes.new("ShaderNode" + name)
        for key, value in properties.items():
            setattr(node, key, value)
        if name == "Bump":
            # Its step is a share of a pixel, and these are large.
            node.inputs["Filter Width"].default_value = 0.01
        given = {key: value for key, value in item.items() if key not in ("node", "output", "step")}
        operands = {key: value for key, value in given.items() if not set_option(node, key, value, self.folder)}
        for key, value in operands.items():
            if name.endswith("Math") and key in "abc":
                socket = node.inputs["abc".index(key)]
            elif name.endswith("Shader") and key in "ab":
                socket = node.inputs["ab".index(key) - 2]
            else:
                socket = socket_named(node.inputs, INPUTS.get(key, key))
            if socket.enabled:
                self.feed(socket, value)
        if "output" not in item:
            return next(socket for socket in node.outputs if socket.enabled)
        output = item["output"]
        return socket_named(node.outputs, output, f"ray_{output}", OUTPUTS.get(output, f"is_{output}_ray"))


def material_of(item: Item, folder: Path) -> Any:
    if "hair" in item:
        item = {"surface": {"node": "hair"} | {key[5:]: item[key] for key in item if key.startswith("hair_")}}
    material = bpy.data.materials.new("material")
    if "base_color" in item:
        material.cycles.emission_sampling = "NONE"
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    tree: Any = material.node_tree
    tree.nodes.clear()
    output = tree.nodes.new("ShaderNodeOutputMaterial")
    if "volume" in item:
        inputs = {key: value for key, value in item["volume"].items() if key != "resolution"}
        Graph(tree, folder).feed(output.inputs["Volume"], {"node": "volume"} | inputs)
        return material
    surface = item.get("surface") or {"node": "emission", "color": item["base_color"]}
    Graph(tree, folder).feed(output.inputs[0], surface)
    return material


def plain_sky(color: float) -> Any:
    world = bpy.data.worlds.new("sky")
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (color, color, color, 1)
    return world


def plane(size: float) -> Any:
    mesh = bpy.data.meshes.new("plane")
    half = size / 2
    mesh.from_pydata([(-half, 0, half), (half, 0, half), (half, 0, -half), (-half, 0, -half)], [], [(0, 1, 2, 3)])
    return mesh


def groom(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        (geometry,), arrays = json.loads(archive.read("scene.json"))["geometries"], archive.read("arrays.bin")

    def array(name: str, kind: str, width: int = 1) -> Any:
        return np.frombuffer(arrays, kind, geometry[name]["count"] * width, geometry[name]["offset"])

    curves = bpy.data.hair_curves.new("groom")
    curves.add_curves(array("strand_sizes", "<u4").tolist())
    curves.attributes["position"].data.foreach_set("vector", array("positions", "<f4", 3))
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", array("radii", "<f4"))
    return curves


def model(path: Path) -> Any:
    if path.suffix == ".angara":
        return groom(path)
    if path.suffix == ".vdb":
        volume = bpy.data.volumes.new("volume")
        volume.filepath = str(path)
        return volume
    if path.stem not in bpy.data.meshes:
        bpy.ops.wm.ply_import(filepath=str(path), forward_axis="Y", up_axis="Z")
        bpy.data.objects.remove(bpy.data.objects[path.stem])
        bpy.data.meshes[path.stem].shade_smooth()
    return bpy.data.meshes[path.stem].copy()


def camera(item: Item) -> Any:
    data = bpy.data.cameras.new("camera")
    data.sensor_fit, data.clip_start = "VERTICAL", 0.001
    if item.get("projection") == "orthographic":
        data.type, data.ortho_scale = "ORTHO", item["height"]
    else:
        data.angle_y = math.radians(item["fov"])
    return data


def sun(item: Item) -> Any:
    data = bpy.data.lights.new("sun", "SUN")
    data.energy, data.angle = item["intensity"], math.radians(item.get("angle", 0))
    return data


def add_object(scene: Any, item: Item, folder: Path) -> None:
    if "camera" in item:
        made = scene.camera = bpy.data.objects.new("camera", camera(item["camera"]))
    elif "light" in item:
        made = bpy.data.objects.new("sun", sun(item["light"]))
    else:
        mesh = model(folder / item["model"]) if "model" in item else plane(item["shape"]["size"])
        mesh.materials.append(material_of(item["material"], folder))
        made = bpy.data.objects.new("mesh", mesh)
    made.location = item.get("position", (0, 0, 0))
    made.rotation_euler = mathutils.Euler([math.radians(angle) for angle in item.get("rotation", (0, 0, 0))])
    made.scale = item.get("scale", (1, 1, 1))
    scene.collection.objects.link(made)


def translate(path: Path) -> Any:
    document = json.loads(path.read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    for item in document["objects"]:
        add_object(scene, item, path.parent)
    if document["sky"]["color"]:
        scene.world = plain_sky(document["sky"]["color"])
    scene.cycles.samples = document["render"]["spp"]
    for limit in ("max_bounces", "diffuse_bounces", "glossy_bounces", "transmission_bounces", "volume_bounces"):
        setattr(scene.cycles, limit, document["render"]["max_bounces"])
    for shortcut in ("sample_clamp_indirect", "blur_glossy", "light_sampling_threshold"):
        setattr(scene.cycles, shortcut, 0)
    scene.cycles.transparent_max_bounces = 64
    scene.cycles.volume_biased = False
    scene.cycles.pixel_filter_type = "BOX"
    scene.cycles.use_adaptive_sampling = False
    scene.render.film_transparent = scene.world is None
    scene.cycles.use_denoising = False
    scene.render.resolution_x, scene.render.resolution_y = document["render"]["size"]
    scene.render.image_settings.file_format = "OPEN_EXR"
    return scene


def main(scene_file: str, blend: str | None = None) -> None:
    path = Path(scene_file).resolve()
    scene = translate(path)
    if blend:
        bpy.ops.wm.save_as_mainfile(filepath=blend, compress=False)
        return
    scene.render.threads_mode, scene.render.threads = "FIXED", 1
    scene.render.filepath = str(path.with_suffix(".cycles.exr"))
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
