"""Time and memory grow in step with the input. The caps lie far from both the right figure and the wrong one."""

import base64
import json
import subprocess
import sys

import numpy as np
import OpenImageIO as oiio
from harness import PROGRAM, TIMEOUT, Gltf
from studio import SceneTest, parallel_camera, unlit, wall

MIB = 1 << 20
# A process's peak begins at the size of its parent, so a small one starts it.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
"""


class Growth(SceneTest):
    def usage(self, arguments: str) -> tuple[int, float]:
        """The program's peak in bytes, and its processor time."""
        command = [sys.executable, "-S", "-c", METER, PROGRAM, *arguments.split()]
        output = subprocess.check_output(command, cwd=self.folder, env=self.environment, timeout=TIMEOUT)
        kibibytes, seconds = output.splitlines()[-1].split()
        return 1024 * int(kibibytes), float(seconds)

    def test_the_host_holds_each_texture_once(self) -> None:
        def peak(count: int) -> int:
            self.write_scene([wall({"base_color": {"texture": f"{i}.jpg"}}) for i in range(count)])
            return self.usage("info scene.json")[0]

        for i in range(12):
            oiio.ImageBuf(np.full((2048, 2048, 3), 20 * i, np.uint8)).write(str(self.folder / f"{i}.jpg"))
        # Each takes 12 MiB as it is, and a packed copy would add 16.
        self.assertLess(peak(12) - peak(2), 10 * 20 * MIB)

    def test_models_share_a_texture_file(self) -> None:
        oiio.ImageBuf(np.zeros((2048, 2048, 3), np.uint8)).write(str(self.folder / "map.jpg"))
        (self.folder / "all.mtl").write_text("newmtl m\nmap_Kd map.jpg\n")

        def peak(count: int) -> int:
            for i in range(count):
                (self.folder / f"{i}.obj").write_text(
                    f"mtllib all.mtl\nusemtl m\nv 0 0 {i}\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
                )
            self.write_scene([{"model": f"{i}.obj"} for i in range(count)])
            return self.usage("info scene.json --strict")[0]

        self.assertLess(peak(16) - peak(1), 48 * MIB)

    def test_primitives_take_only_their_own_of_a_shared_list_of_vertices(self) -> None:
        # Upright strips that get brighter to the right. The vertices are shuffled, and the colours are sparse.
        strips, gltf = 512, Gltf()
        order = np.random.default_rng(1).permutation(4 * strips)
        place = np.argsort(order).astype("<u4")
        corners = [((i + x) / strips * 2 - 1, y, 0) for i in range(strips) for x in (0, 1) for y in (-1, 1)]
        greys = np.repeat(np.arange(strips) // 128 / 4, 12).astype("<f4")

        def view(values: np.ndarray) -> int:
            uri = "data:application/octet-stream;base64," + base64.b64encode(values.tobytes()).decode()
            buffer = gltf.add("buffers", uri=uri, byteLength=values.nbytes)
            return gltf.add("bufferViews", buffer=buffer, byteLength=values.nbytes)

        shape = {"componentType": 5126, "count": 4 * strips, "type": "VEC3"}
        changes = {"indices": {"bufferView": view(place), "componentType": 5125}, "values": {"bufferView": view(greys)}}
        attributes = {
            "POSITION": gltf.add("accessors", bufferView=view(np.array(corners, "<f4")[order]), **shape),
            "COLOR_0": gltf.add("accessors", sparse=changes | {"count": 4 * strips}, **shape),
        }
        material = gltf.add("materials", extensions={"KHR_materials_unlit": {}})
        for strip in place.reshape(-1, 4):
            indices = gltf.add(
                "accessors", bufferView=view(strip[[0, 2, 3, 0, 3, 1]]), componentType=5125, count=6, type="SCALAR"
            )
            primitive = {"attributes": attributes, "indices": indices, "material": material}
            gltf.add("nodes", mesh=gltf.add("meshes", primitives=[primitive]))
        self.write(gltf)
        self.assertEqual(json.loads(self.angara("info scene.gltf --json").stdout)["counts"]["vertices"], 4 * strips)
        self.assert_close(self.shoot([parallel_camera(), {"model": "scene.gltf"}], spp=4)[..., 0], np.arange(4) / 4)

    def test_a_texture_that_is_sent_in_pieces_arrives_whole(self) -> None:
        rows = np.linspace(0, 1, 2000)[:, np.newaxis] * np.ones(1001)
        material = unlit({"texture": self.write_image("ramp.exr", rows)})
        pixels = self.shoot([parallel_camera(), wall(material)], size=16, spp=16)
        self.assert_close(pixels.mean(axis=(1, 2)), (np.arange(16) + 0.5) / 16, 0.005)

    def test_textures_with_another_machines_paths_are_found_as_fast_as_others(self) -> None:
        count = 2000
        texel = (self.folder / self.write_image("texel.png", [[1]])).read_bytes()
        faces = "".join(f"usemtl m{i}\nv {i} 0 0\nv {i + 1} 0 0\nv {i} 1 0\nf -3/1 -2/1 -1/1\n" for i in range(count))
        (self.folder / "model.obj").write_text(f"mtllib model.mtl\nvt 0 0\n{faces}")
        for i in range(count):
            (self.folder / f"t{i}.png").write_bytes(texel)

        def seconds(name: str) -> float:
            library = "".join(f"newmtl m{i}\nmap_Kd {name.format(i)}\n" for i in range(count))
            (self.folder / "model.mtl").write_text(library)
            return self.usage("info model.obj --strict")[1]

        self.assertLess(seconds("C:/job/maps/T{}.PNG"), 10 * seconds("t{}.png") + 1)
