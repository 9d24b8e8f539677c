"""Pieces of scene files. Unless a test says otherwise, the camera looks down the Z axis at the plane z = 0."""

import base64
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from harness import Gltf, Pixels, ProgramTest

Item = dict[str, Any]
Array = npt.NDArray[np.float64]

WHITE: Item = {"base_color": 1, "specular": 0}
WHITE_SKY: Item = {"color": 1}


def parallel_camera(height: float = 2, z: float = 5, **camera: Any) -> Item:
    return {"camera": {"projection": "orthographic", "height": height} | camera, "position": [0, 0, z]}


def probe(z: float = 5) -> Item:
    """A camera that sees next to nothing but the Z axis."""
    return parallel_camera(1e-3, z)


def wall(material: Item | str, size: float | Sequence[float] = 2, at: Sequence[float] = (0, 0, 0)) -> Item:
    """It faces +Z, with a texture's top left towards -X and +Y."""
    return {"shape": {"type": "plane", "size": size}, "material": material, "position": at, "rotation": [90, 0, 0]}


def slab(material: Item, low: float, high: float, width: float = 100) -> Item:
    """A box from z = low to z = high."""
    shape = {"type": "box", "size": [width, width, high - low]}
    return {"shape": shape, "material": material, "position": [0, 0, (low + high) / 2]}


def ball(material: Item, radius: float = 1, segments: int = 48) -> Item:
    return {"shape": {"type": "sphere", "radius": radius, "segments": segments}, "material": material}


def lamp(kind: str, at: Sequence[float], **light: Any) -> Item:
    """It shines towards the origin."""
    return {"light": {"type": kind} | light, "position": at, "look_at": [0, 0, 0]}


def sun(towards: Sequence[float], **light: Any) -> Item:
    """It gives a white surface that faces it a radiance of 1."""
    return lamp("sun", towards, intensity=np.pi, **light)


def glass(ior: float, priority: int = 0, **interior: Any) -> Item:
    return {"base_color": 1, "roughness": 0, "transmission": 1, "ior": ior, "interior": interior, "priority": priority}


def smoke(priority: int = 0, **interior: Any) -> Item:
    return glass(1, priority, **interior)


def unlit(color: Any) -> Item:
    return {"unlit": True, "base_color": color}


def node(kind: str, **operands: Any) -> Item:
    return {"node": kind} | operands


def pixel_centres(size: int, height: float = 2) -> tuple[Array, Array]:
    """The x and y that each pixel of a square picture sees through `parallel_camera`."""
    steps = ((np.arange(size) + 0.5) / size - 0.5) * height
    x, y = np.meshgrid(steps, -steps)
    return x, y


def add_accessor(gltf: Gltf, rows: npt.ArrayLike) -> int:
    values = np.array(rows, dtype="<f4")
    uri = "data:application/octet-stream;base64," + base64.b64encode(values.tobytes()).decode()
    buffer = gltf.add("buffers", uri=uri, byteLength=values.nbytes)
    view = gltf.add("bufferViews", buffer=buffer, byteLength=values.nbytes)
    kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
    return gltf.add("accessors", bufferView=view, componentType=5126, count=len(values), type=kind)


def add_square(gltf: Gltf, material: Item, **attributes: npt.ArrayLike) -> None:
    """Like `wall`. An attribute lists the top left, top right, bottom left and bottom right corner."""
    accessors = {}
    for name, corners in ({"POSITION": [(-1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)]} | attributes).items():
        values = np.array(corners, dtype="<f4")[[0, 2, 3, 0, 3, 1]]
        uri = "data:application/octet-stream;base64," + base64.b64encode(values.tobytes()).decode()
        view = gltf.add("bufferViews", buffer=gltf.add("buffers", uri=uri, byteLength=values.nbytes))
        gltf.parts["bufferViews"][view]["byteLength"] = values.nbytes
        limits = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        kind = f"VEC{values.shape[1]}"
        accessors[name] = gltf.add("accessors", bufferView=view, componentType=5126, count=6, type=kind, **limits)
    primitive = {"attributes": accessors, "material": gltf.add("materials", **material)}
    gltf.add("nodes", mesh=gltf.add("meshes", primitives=[primitive]))


class SceneTest(ProgramTest):
    def write_scene(self, objects: Sequence[Item], **scene: Any) -> None:
        document = {"version": 1, "sky": {"color": 0}, "objects": objects} | scene
        (self.folder / "scene.json").write_text(json.dumps(document))

    def shoot(
        self,
        objects: Sequence[Item],
        size: int | tuple[int, int] = 4,
        spp: int = 256,
        bounces: int = 1000,
        options: str = "",
        **scene: Any,
    ) -> Pixels:
        """Returns RGB. Keeps alpha in `alpha`, and standard error in `log`."""
        self.write_scene(objects, **scene)
        width, height = (size, size) if isinstance(size, int) else size
        settings = f"--size {width}x{height} --spp {spp} --max-bounces {bounces} --filter box {options}"
        self.log = self.angara(f"render scene.json -o out.exr {settings}").stderr
        pixels = self.pixels("out.exr")
        self.alpha = pixels[..., 3]
        return pixels[..., :3]

    def write_image(self, name: str, texels: npt.ArrayLike) -> str:
        """From rows of grey or RGB values between 0 and 1, which a PNG stores in 8 bits."""
        values = np.atleast_3d(np.array(texels, dtype=np.float32))
        values = np.ascontiguousarray(np.broadcast_to(values, (*values.shape[:2], 3)))
        self.assertTrue(oiio.ImageBuf(values).write(str(self.folder / name)))
        return name

    def assert_mean(self, pixels: Pixels, expected: npt.ArrayLike, relative: float = 0.01) -> None:
        """For each channel."""
        mean = pixels.reshape(-1, 3).mean(axis=0, dtype=np.float64)
        np.testing.assert_allclose(mean, np.broadcast_to(expected, 3), rtol=relative, atol=1e-7)
