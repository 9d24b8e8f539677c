"""What glTF animates through KHR_animation_pointer, in pictures."""

import base64

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from harness import Gltf, ProgramTest


def add_floats(scene: Gltf, kind: str, values: npt.ArrayLike) -> int:
    floats = np.array(values, dtype="<f4")
    uri = "data:application/octet-stream;base64," + base64.b64encode(floats.tobytes()).decode()
    view = scene.add(
        "bufferViews", buffer=scene.add("buffers", uri=uri, byteLength=floats.nbytes), byteLength=floats.nbytes
    )
    return scene.add("accessors", bufferView=view, componentType=5126, count=len(floats), type=kind)


def animate(scene: Gltf, pointer: str, kind: str, values: npt.ArrayLike, interpolation: str) -> None:
    """With keys at 0 and 1 seconds."""
    sampler = {"input": add_floats(scene, "SCALAR", [0, 1]), "output": add_floats(scene, kind, values)}
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    scene.add(
        "animations", samplers=[sampler | {"interpolation": interpolation}], channels=[{"sampler": 0, "target": target}]
    )


class Frames(ProgramTest):
    def frames(self, scene: Gltf, options: str = "") -> list[npt.NDArray[np.float32]]:
        """The mean colours at 0, 0.5 and 1 seconds, which the scene's archive gives too."""
        self.write(scene)
        self.angara("pack scene.gltf -o scene.angara --strict")
        for name in "gltf", "angara":
            self.angara(
                f"render scene.{name} -o {name}#.exr --size 4x4 --spp 4 --env 0,0,0 --fps 2 --frames 0:2 {options}"
            )
        for frame in range(3):
            self.assert_same_bits(self.pixels(f"angara{frame}.exr"), self.pixels(f"gltf{frame}.exr"))
        return [self.pixels(f"gltf{frame}.exr")[..., :3].mean(axis=(0, 1)) for frame in range(3)]

    def test_an_invisible_wall_appears_on_its_frame_and_not_in_a_still(self) -> None:
        scene = Gltf().camera().wall(emission=(1, 0, 0))
        scene.quad([(-9, -9, -2), (9, -9, -2), (9, 9, -2), (-9, 9, -2)], emission=(0, 0, 1))
        scene.parts["nodes"][1]["extensions"] = {"KHR_node_visibility": {"visible": False}}
        animate(scene, "/nodes/1/extensions/KHR_node_visibility/visible", "SCALAR", [0, 1], "STEP")
        self.assert_close(self.frames(scene, "--shutter 1"), [(0, 0, 1), (0, 0, 1), (1, 0, 0)])
        self.assert_close(self.render("--env 0,0,0")[..., :3], (0, 0, 1))

    def test_a_texture_slides(self) -> None:
        oiio.ImageBuf(np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255]]], np.uint8)).write(str(self.folder / "map.png"))
        scene = Gltf().camera().wall(emission=(1, 1, 1))
        scene.parts["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = add_floats(
            scene, "VEC2", [(0.1, 0.5)] * 6
        )
        texture = scene.add(
            "textures", source=scene.add("images", uri="map.png"), sampler=scene.add("samplers", magFilter=9728)
        )
        scene.parts["materials"][0]["emissiveTexture"] = {"index": texture, "extensions": {"KHR_texture_transform": {}}}
        pointer = "/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset"
        animate(scene, pointer, "VEC2", [(0, 0), (0.8, 0)], "LINEAR")
        self.assert_close(self.frames(scene), np.eye(3))
