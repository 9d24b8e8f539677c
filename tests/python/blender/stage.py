"""Builds scenes in Blender, which runs in this process with the add-on, and renders them with either engine.

Another version of Blender is tested by putting its bpy on PYTHONPATH.
"""

import atexit
import math
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
os.environ["BLENDER_USER_RESOURCES"] = str(FOLDER)
bpy = pytest.importorskip("bpy", reason="bpy is absent; ./dev test installs it")

bpy.utils.expose_bundled_modules()

# After Blender, whose TBB is newer than the one that the build folder's package takes from the system.
from built import angara  # noqa: E402

# isort: split
import angara_blender  # noqa: E402
import OpenImageIO as oiio  # noqa: E402

angara_blender.register()
# Else Blender 4.5 does not end.
atexit.register(angara_blender.unregister)
NEWER = bpy.app.version >= (5, 0)


@dataclass(eq=False)
class Node:
    kind: str
    output: object
    keys: dict


def node(kind, output=0, /, **keys):
    """Keys in lower case are properties. The others are inputs: by name, with _ for a space, or as _0, _1 and so on."""
    return Node(kind, output, keys)


def _socket(sockets, key):
    used = [each for each in sockets if each.enabled]
    if isinstance(key, int) or key.startswith("_"):
        return used[int(str(key).lstrip("_"))]
    return next(each for each in used if key.replace("_", " ") in (each.name, each.identifier))


def assign(owner, **values):
    """A function in place of a value is called with the member."""
    for name, value in values.items():
        if callable(value):
            value(getattr(owner, name))
        else:
            setattr(owner, name, value)
    return owner


def feed(tree, socket, value):
    if not isinstance(value, Node):
        if socket.type in ("RGBA", "VECTOR"):
            value = (*np.broadcast_to(value, 3), 1)[: len(socket.default_value)] if np.size(value) < 4 else value
        socket.default_value = value
        return
    prefixes = ("", "ShaderNode", "GeometryNode", "FunctionNode")
    made = tree.nodes.new(next(each + value.kind for each in prefixes if _is_node(each + value.kind)))
    assign(made, **{key: each for key, each in value.keys.items() if key[0].islower()})
    for key, each in value.keys.items():
        if not key[0].islower():
            feed(tree, _socket(made.inputs, key), each)
    tree.links.new(_socket(made.outputs, value.output), socket)


def _is_node(name):
    return hasattr(bpy.types, name) and issubclass(getattr(bpy.types, name), bpy.types.Node)


def shade(owner, surface=None, **outputs):
    """Gives a material, a world or a lamp its tree."""
    if owner.node_tree is None:
        owner.use_nodes = True
    tree = owner.node_tree
    tree.nodes.clear()
    end = tree.nodes.new(f"ShaderNodeOutput{owner.id_type.title()}")
    for name, value in ({"Surface": surface} | outputs).items():
        if value:
            feed(tree, end.inputs[name], value)
    return owner


def material(surface=None, name="Material", **outputs):
    return shade(bpy.data.materials.new(name), surface, **outputs)


def glow(color, strength=1):
    return node("Emission", Color=color, Strength=strength)


def matte(color=0.8):
    return node("BsdfDiffuse", Color=color)


def group(kind, result, **inputs):
    """A tree with one output. `inputs` give the types of its sockets."""
    tree = bpy.data.node_groups.new("Group", f"{kind}NodeTree")
    for name, socket in inputs.items():
        tree.interface.new_socket(name, socket_type=f"NodeSocket{socket}")
    socket = "NodeSocketColor" if kind == "Shader" else "NodeSocketGeometry"
    tree.interface.new_socket("Result", in_out="OUTPUT", socket_type=socket)
    feed(tree, tree.nodes.new("NodeGroupOutput").inputs[0], result)
    return tree


def image(pixels, name="Image", **properties):
    """A generated one, from rows that start at the bottom."""
    made = bpy.data.images.new(name, *pixels.shape[1::-1], alpha=True, **properties)
    made.pixels.foreach_set(np.asarray(pixels, np.float32).ravel())
    return made


def image_file(name, pixels, space=None, chromaticities=None):
    path = FOLDER / name
    file = oiio.ImageOutput.create(str(path))
    spec = oiio.ImageSpec(*pixels.shape[1::-1], pixels.shape[2], pixels.dtype.name.replace("float32", "float"))
    spec.attribute("oiio:UnassociatedAlpha", int(pixels.dtype.kind != "f"))
    if chromaticities:
        spec.attribute("chromaticities", "float[8]", chromaticities)
    assert file.open(str(path), spec) and file.write_image(pixels) and file.close()
    made = bpy.data.images.load(str(path))
    if space:
        made.colorspace_settings.name = space
    return made


def place(data, at=(0, 0, 0), turn=(0, 0, 0), name="Object", **properties):
    """`turn` is in degrees."""
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return assign(obj, location=at, rotation_euler=np.radians(turn), **properties)


def shape(kind, surface=None, at=(0, 0, 0), turn=(0, 0, 0), size=1, **properties):
    """One of Blender's primitives, which reaches `size` from its middle. `surface` is a node or a material."""
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")()
    obj = bpy.context.object
    if "sphere" in kind:
        obj.data.shade_smooth()
    if surface:
        obj.data.materials.append(material(surface) if isinstance(surface, Node) else surface)
    return assign(obj, location=at, rotation_euler=np.radians(turn), scale=np.broadcast_to(size, 3), **properties)


def with_nodes(obj, result):
    """Geometry nodes, in which `GEOMETRY` is the object's own."""
    obj.modifiers.new("Nodes", "NODES").node_group = group("Geometry", result, Geometry="Geometry")
    return obj


GEOMETRY = node("NodeGroupInput")


def lamp(kind, at=(0, 0, 0), turn=(0, 0, 0), **properties):
    return place(assign(bpy.data.lights.new("Lamp", kind), **properties), at, turn, "Lamp")


def camera(at, turn=(0, 0, 0), **properties):
    bpy.context.scene.camera = place(assign(bpy.data.cameras.new("Camera"), **properties), at, turn, "Camera")
    return bpy.context.scene.camera


def sky(color, strength=1, **outputs):
    background = color if getattr(color, "kind", "").endswith("Shader") else None
    world = shade(
        bpy.data.worlds.new("World"), background or node("Background", Color=color, Strength=strength), **outputs
    )
    bpy.context.scene.world = world
    return world


def new_scene(size=(48, 32), samples=16, bounces=4):
    """Empty and black, with nothing clamped or blurred."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    assign(scene.render, resolution_x=size[0], resolution_y=size[1], use_compositing=False, use_sequencer=False)
    assign(scene.cycles, samples=samples, use_denoising=False, use_adaptive_sampling=False, pixel_filter_type="BOX")
    assign(scene.cycles, sample_clamp_indirect=0, blur_glossy=0, light_sampling_threshold=0)
    for kind in "max", "diffuse", "glossy", "transmission", "volume":
        setattr(scene.cycles, f"{kind}_bounces", bounces)
    scene.angara.use_guiding = False
    return scene


def grid(count, pixels=24, pitch=2.0, **settings):
    """A new scene whose camera looks down on square cells. Returns their centres, in the order of reading."""
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    new_scene((columns * pixels, rows * pixels), **settings)
    middle = (pitch * (columns - 1) / 2, -pitch * (rows - 1) / 2, 10)
    camera(middle, type="ORTHO", ortho_scale=pitch * columns, sensor_fit="HORIZONTAL")
    return [np.array([pitch * (i % columns), -pitch * (i // columns), 0]) for i in range(count)]


class Picture(dict):
    """By the names of passes, in rows from the top. `report` has what Angara could not translate."""

    report = ()
    header = None

    @property
    def rgb(self):
        return self["Combined"][..., :3]


def read_passes(path):
    file, channels, picture = oiio.ImageInput.open(str(path)), {}, Picture()
    picture.header, part = {each.name: each.value for each in file.spec().extra_attribs}, 0
    while file.seek_subimage(part, 0):
        channels |= zip(file.spec().channelnames, np.moveaxis(file.read_image("float"), 2, 0), strict=True)
        part += 1
    for name in sorted(channels, key=lambda name: "RGBXYZWUVA".index(name[-1].upper())):
        key = name.split(".")[-2]
        picture[key] = np.dstack([picture[key], channels[name]] if key in picture else [channels[name]])
    return picture


def write_passes_to(path):
    output = bpy.context.scene.render
    if NEWER:
        output.image_settings.media_type = "MULTI_LAYER_IMAGE"
    assign(output.image_settings, file_format="OPEN_EXR_MULTILAYER", color_depth="32")
    output.filepath = str(path)


def render(engine="ANGARA"):
    bpy.context.scene.render.engine = engine
    write_passes_to(FOLDER / "render.exr")
    with mock.patch.object(angara_blender.final, "warn", wraps=angara_blender.final.warn) as warn:
        bpy.ops.render.render(write_still=True)
    picture = read_passes(FOLDER / "render.exr")
    picture.report = [line for call in warn.call_args_list for line in call.args[1]]
    return picture


def both():
    """Angara's picture and Cycles', which are also left side by side among the tests' screenshots."""
    ours, theirs = render(), render("CYCLES")
    pair = np.hstack([ours.rgb, np.ones_like(ours.rgb[:, :1]), theirs.rgb])
    zoom = max(1200 // pair.shape[1], 1)
    pair = np.clip(pair, 0, 1).repeat(zoom, 0).repeat(zoom, 1) ** (1 / 2.2)
    name = os.environ["PYTEST_CURRENT_TEST"].split("::")[-1].split(" (")[0].removeprefix("test_")
    path = Path(os.environ["ANGARA_SCREENSHOTS"], "blender", f"{name}.png")
    path.parent.mkdir(parents=True, exist_ok=True)
    assert oiio.ImageBuf((pair * 255).astype(np.uint8)).write(str(path))
    return ours, theirs


def blocks(pixels, size):
    height, width = (side // size for side in pixels.shape[:2])
    return pixels[: height * size, : width * size].reshape(height, size, width, size, -1).mean(axis=(1, 3))


def difference(ours, theirs, block=4):
    """The mean over blocks and channels of how far they differ, as a share of the mean."""
    return float(np.abs(blocks(ours - theirs, block)).mean() / (np.abs(theirs).mean() + 0.002))


def assert_alike(ours, theirs, tolerance, block=4):
    # One bright speck must not decide.
    ours, theirs = np.minimum(ours, 4), np.minimum(theirs, 4)
    assert theirs.any()
    error = difference(ours, theirs, block)
    assert error < tolerance, f"they differ by {error:.3f}, with means of {ours.mean():.4f} and {theirs.mean():.4f}"


def assert_cells_alike(names, pictures, tolerance, block=4, looser=None):
    """For the cells of a `grid`. `looser` has the tolerances of what is only approximated."""
    ours, theirs = (each.rgb for each in pictures)
    columns, wrong = math.ceil(math.sqrt(len(names))), {}
    side = ours.shape[1] // columns
    for i, name in enumerate(names):
        cell = np.s_[i // columns * side :, i % columns * side :]
        a, b = ours[cell][:side, :side], theirs[cell][:side, :side]
        error = difference(a, b, block)
        print(f"{name}: differs by {error:.3f}; means {a.mean():.4f} and {b.mean():.4f}")
        if not (b.any() and error < (looser or {}).get(name, tolerance)):
            wrong[name] = round(error, 3)
    assert not wrong, wrong


__all__ = ["angara", "angara_blender", "bpy"]
