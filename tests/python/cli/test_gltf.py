"""glTF files through the real program: small ones that ask for too much, and models that light only themselves."""

import base64
import json
import resource
from typing import Any

from harness import Gltf, ProgramTest

FLOAT = 5126


def cap_memory_and_time() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + varint(value // 128)


class Limits(ProgramTest):
    """Unchecked, each of these files would take many gigabytes."""

    def setUp(self) -> None:
        super().setUp()
        self.file = json.loads(Gltf().wall().text())
        self.primitive = self.file["meshes"][0]["primitives"][0]

    def add(self, kind: str, **item: Any) -> int:
        self.file.setdefault(kind, []).append(item)
        return len(self.file[kind]) - 1

    def zeros(self, count: int, kind: str = "VEC3") -> int:
        return self.add("accessors", count=count, type=kind, componentType=FLOAT)

    def buffer(self, data: bytes) -> dict[str, int]:
        uri = "data:;base64," + base64.b64encode(data).decode()
        return {"buffer": self.add("buffers", uri=uri, byteLength=len(data)), "byteLength": len(data)}

    def repeat_node(self, count: int) -> None:
        self.file["nodes"] *= count
        del self.file["scenes"]

    def instance(self, count: int) -> None:
        self.file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": self.zeros(count)}}}

    def use_draco(self, stream: bytes) -> None:
        view = self.add("bufferViews", **self.buffer(b"DRACO\2\2\1" + stream))
        self.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {}}}

    def assert_refused(self) -> None:
        (self.folder / "scene.gltf").write_text(json.dumps(self.file))
        result = self.angara(self.render_arguments(""), status=2, preexec_fn=cap_memory_and_time)
        self.assertRegex(result.stderr, r"scene\.gltf.*limit")

    def test_one_accessor_without_data_is_bounded(self) -> None:
        self.primitive["attributes"]["POSITION"] = self.zeros(3 * 10**9)
        self.assert_refused()

    def test_many_accessors_without_data_are_bounded_together(self) -> None:
        self.file["meshes"][0]["primitives"] = [{"attributes": {"POSITION": self.zeros(3 * 10**6)}} for _ in range(200)]
        self.assert_refused()

    def test_meshopt_is_bounded(self) -> None:
        packed = self.buffer(b"\xa1" + bytes(400)) | {"count": 10**8, "byteStride": 256, "mode": "ATTRIBUTES"}
        self.add("bufferViews", buffer=0, byteLength=4, extensions={"KHR_meshopt_compression": packed})
        self.assert_refused()

    def test_the_faces_of_draco_are_bounded(self) -> None:
        edgebreaker = b"\1\0\0\0"
        self.use_draco(edgebreaker + varint(10**8) + varint(4 * 10**8) + b"\0" + varint(4 * 10**8) + bytes(99))
        self.assert_refused()

    def test_the_attributes_of_draco_are_bounded(self) -> None:
        plain_faces = b"\0\0\0" + varint(20000) + varint(60000) + b"\1" + bytes(2 * 60000)
        attributes = b"".join(bytes([4, 9, 255, 0, number]) for number in range(100))
        self.use_draco(plain_faces + b"\1" + varint(100) + attributes + bytes(999))
        self.assert_refused()

    def test_instances_are_bounded(self) -> None:
        self.instance(10**5)
        self.repeat_node(1000)
        self.assert_refused()

    def test_the_names_of_instances_are_bounded(self) -> None:
        self.instance(10**5)
        self.file["nodes"][0]["name"] = "n" * 10**5
        self.assert_refused()

    def test_copies_of_a_morphed_mesh_are_bounded(self) -> None:
        self.primitive["attributes"]["POSITION"] = positions = self.zeros(3 * 10**5)
        self.primitive["targets"] = [{"POSITION": positions}]
        self.file["nodes"] = [{"mesh": 0, "weights": [weight]} for weight in range(3000)]
        self.repeat_node(1)
        self.assert_refused()

    def test_the_depth_of_a_hierarchy_is_bounded(self) -> None:
        self.file["nodes"] = [{"children": [child]} for child in range(1, 10**5)] + [{"mesh": 0}]
        self.assert_refused()


class OwnLight(ProgramTest):
    def test_a_model_that_only_its_glow_lights_is_told_of_the_studio_sky(self) -> None:
        self.write(Gltf().wall(emission=(1, 1, 1)))
        self.render()
        self.assertIn("--env studio", self.log)
        self.render("--env 0,0,0")
        self.assertNotIn("--env studio", self.log)
