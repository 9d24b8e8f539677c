"""Scene files as people save them and as strangers send them. `angara info` reads them, so most need no device."""

import json
import os
import resource
from typing import Any

from harness import Gltf, ProgramTest, noisy_scene

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nf 1/1 2/1 3/1\n"
TEXEL = b"PF\n1 1\n-1.0\n" + bytes(12)
BALL = {"shape": {"type": "sphere", "segments": 3}}


def capped() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


class SceneFileTest(ProgramTest):
    def put(self, name: str, content: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def scene(self, name: str = "scene.json", /, **keys: Any) -> None:
        self.put(name, json.dumps({"version": 1} | keys))

    def info(self, arguments: str = "scene.json") -> Any:
        return json.loads(self.angara(f"info --json {arguments}").stdout)

    def refusal(self, arguments: str = "scene.json") -> str:
        return self.angara(f"info {arguments}", status=2, preexec_fn=capped).stderr


class Staging(SceneFileTest):
    def picture(self, scene, options=""):
        self.angara(f"render {scene} -o out.png --size 24x24 --spp 4 {options}")
        return self.pixels("out.png")

    def test_a_background_and_a_ground_give_the_picture_of_their_options(self):
        self.scene("bare.json", objects=[BALL])
        self.scene(objects=[BALL], render={"background": "#336699", "ground": "shadow"})
        expected = self.picture("bare.json", "--background #336699 --ground shadow")
        self.assert_close(expected[0, 0], [0.2, 0.4, 0.6])
        self.assert_same_bits(self.picture("scene.json"), expected)
        self.angara("pack scene.json -o scene.angara")
        self.assert_same_bits(self.picture("scene.angara"), expected)

    def test_options_win_over_them(self):
        self.scene("bare.json", objects=[BALL])
        self.scene(objects=[BALL], render={"background": "black", "ground": "shadow"})
        self.assert_close(self.picture("scene.json", "--background white")[0, 0], 1)
        plain = self.picture("scene.json", "--ground none --transparent")
        self.assert_same_bits(plain, self.picture("bare.json", "--transparent"))


class Info(SceneFileTest):
    def test_it_lists_the_names_of_materials(self):
        self.scene(materials={"brass": {}}, objects=[BALL | {"material": "brass"}])
        self.assertRegex(self.angara("info scene.json").stdout, r"material IDs +\d+  brass\n")

    def test_it_counts_and_measures_without_a_device(self) -> None:
        self.environment["OCL_ICD_VENDORS"] = str(self.folder)
        self.put("part.obj", TRIANGLE)
        camera = {"name": "side", "camera": {"fov": 30}, "position": [0, 0, 9]}
        parts = [{"model": "part.obj", "position": [0, 0, z]} for z in (0, 3)]
        self.scene(objects=[camera, {"light": {"type": "sun"}}, *parts])
        info = self.info()
        expected = {"objects": 2, "meshes": 1, "triangles": 1, "placed_triangles": 2, "materials": 1, "lamps": 1}
        self.assertEqual({key: info["counts"][key] for key in expected}, expected)
        self.assertEqual(info["bounds"], {"min": [0, 0, 0], "max": [1, 2, 3]})
        self.assertEqual([(c["name"], round(c["fov"]), c["default"]) for c in info["cameras"]], [("side", 30, True)])
        self.assertEqual(info["files"], ["part.obj", "scene.json"])
        self.assertRegex(self.angara("info scene.json").stdout, r"cameras +side: 30 degrees, at 0,0,9")

        # Each pixel has at least four sums of 64 bits.
        small, large = (self.info(f"scene.json --size {size}")["memory"] for size in ("10x10", "1000x1000"))
        self.assertGreaterEqual(large["total"] - small["total"], 32 * (1000**2 - 10**2))

    def test_an_empty_scene_has_no_bounds(self) -> None:
        self.scene()
        self.assertIsNone(self.info()["bounds"])

    def test_its_ids_are_those_of_a_render(self) -> None:
        self.write(Gltf().camera().wall())
        self.render("--aov object-id")
        channel = self.spec("out.exr").channelindex("object-id.id")
        self.assertEqual(self.pixels("out.exr")[8, 8, channel], self.info("scene.gltf")["ids"]["object"][0]["id"])

    def test_it_names_the_ids_that_collide(self) -> None:
        # 20,000 names in 2^24 places give 12 collisions on average.
        self.scene(objects=[BALL] * 20000)
        objects = self.info()["ids"]["object"]
        self.assertEqual(len({entry["id"] for entry in objects}), 20000)
        collided = next(entry for entry in objects if entry["collided"])
        self.assertIn(f"object {collided['name']} was hashed again", self.angara("info scene.json").stdout)

    def test_what_several_models_leave_out_is_listed_once(self) -> None:
        for name in "ab":
            document = json.loads(Gltf().wall().text()) | {"extensionsUsed": ["EXT_both", f"EXT_{name}"]}
            self.put(f"{name}.gltf", json.dumps(document))
        self.scene(objects=[{"model": "a.gltf"}, {"model": "b.gltf"}])
        result = self.angara("info --json scene.json")
        self.assertEqual((result.stderr.count("warning"), result.stderr.count("EXT_both")), (1, 1))
        self.assertEqual(len(json.loads(result.stdout)["unsupported"]), 3)

    def test_names_stay_text(self) -> None:
        name = b"\x1b[2J\x07\xc2\x9b\xe9\xe2\x80\xae"
        self.put("part.obj", b"o " + name + b"\nusemtl " + name + b"\n" + TRIANGLE.encode())
        texture = {"base_color": {"texture": "\x1b[1m"}}
        balls = [BALL | {"name": "x\nerror: forged"}, BALL | {"name": "\x1b]0;\x07\x9b\u202e"}]
        self.scene(default_material=texture, objects=[{"model": "part.obj"}, *balls])
        self.scene("bad.json", **{"\x1b[0m\nerror: forged": 1})
        results = [self.angara(f"info scene.json {form}") for form in ("", "--json")]
        for text in (*(result.stdout + result.stderr for result in results), self.refusal("bad.json")):
            self.assertTrue(text.replace("\n", "").isprintable(), ascii(text))
            self.assertNotIn("\nerror: forged", text)
        self.assertIn(r"\x1b]0;\x07\xc2\x9b", results[0].stdout)


class Includes(SceneFileTest):
    def test_an_included_model_renders_as_the_model_does(self) -> None:
        self.write(noisy_scene())
        expected = self.render()
        self.scene(include="scene.gltf", render={"size": [16, 16], "spp": 1, "filter": "box"})
        self.scene("outer.json", include="scene.json", edits={"render": {"spp": 16}})
        self.angara("render outer.json -o outer.exr")
        self.assert_same_bits(self.pixels("outer.exr"), expected)

    def test_a_placed_scene_file_finds_its_files_from_its_own_folder(self) -> None:
        self.put("lamp/part.obj", TRIANGLE)
        self.scene("lamp/lamp.json", objects=[{"model": "part.obj", "position": [1, 0, 0]}])
        self.scene(objects=[{"model": "lamp/lamp.json", "position": [x, 0, 0]} for x in (0, 5)])
        info = self.info()
        self.assertEqual((info["bounds"]["max"][0], info["counts"]["meshes"]), (7, 1))

    def test_an_objects_import_wins_over_the_options_and_those_over_the_files(self) -> None:
        self.put("part.obj", TRIANGLE)
        self.scene(objects=[{"model": "part.obj"}], **{"import": {"scale": 2}})
        self.assertEqual(self.info()["bounds"]["max"][0], 2)
        self.assertEqual(self.info("scene.json --scale 3")["bounds"]["max"][0], 3)
        self.scene(objects=[{"model": "part.obj", "import": {"scale": 4}}])
        self.assertEqual(self.info("scene.json --scale 3")["bounds"]["max"][0], 4)


class AsPeopleSaveThem(SceneFileTest):
    def test_each_form_gives_the_same_scene(self) -> None:
        self.put("users/new/część.obj", TRIANGLE)
        plain = '{\n"version": 1,\n"objects": [{"name": "a, ]", "model": "users/new/część.obj"}]\n}\n'
        forms = {
            "byte-order mark": plain.encode("utf-8-sig"),
            "UTF-16": plain.encode("utf-16"),
            "UTF-16, big-endian": ("\ufeff" + plain).encode("utf-16-be"),
            "CRLF and a comment": plain.replace("\n", ' // "{\r\n').encode(),
            "CR": plain.replace("\n", "\r").encode(),
            "trailing commas": plain.replace('"}]', '",}, /* */ ],').encode(),
            "escaped backslashes": plain.replace("/", "\\\\").encode(),
            "bare backslashes": plain.replace("users/new/", "C:\\users\\new\\").encode(),
            "letter case": plain.replace("users/new", "Users/NEW").encode(),
        }
        self.put("scene.json", plain)
        expected = self.info()
        for name, content in forms.items():
            with self.subTest(name):
                self.put("scene.json", content)
                self.assertEqual(self.info(), expected)

    def test_what_cannot_be_known_is_refused_with_its_cause(self) -> None:
        for content, cause in (
            (b'{"version": 1,\n"description": "caf\xe9"}', "save the file as UTF-8"),
            (b'{"version": 1}\0{', "not text"),
            (b'{"version": 1, "objects": [,]}', "line 1"),
            (b'{"version": 1,\n"\\u0076ersion": 1}', "line 2"),
            (b'{"version": 1, "description": "\\', "not valid JSON"),
            (b"", "not valid JSON"),
        ):
            with self.subTest(cause):
                self.put("scene.json", content)
                self.assertIn(cause, self.refusal())


class Limits(SceneFileTest):
    def test_files_that_multiply_into_billions_of_objects(self) -> None:
        self.scene("0.json", objects=[BALL])
        for level in range(1, 11):
            self.scene(f"{level}.json", objects=[{"model": f"{level - 1}.json"}] * 10)
        self.assertEqual(self.info("3.json")["counts"]["objects"], 1000)
        self.assertIn("grows beyond 4.0 GiB", self.refusal("10.json"))

    def test_shapes_of_billions_of_triangles(self) -> None:
        self.scene(objects=[{"shape": {"type": "sphere", "segments": 1024, "radius": r}} for r in range(1, 5000)])
        self.assertIn("grows beyond", self.refusal())
        zigzag = [[1 + 9 * (i % 2), i / 100] for i in range(1000)]
        self.scene(objects=[{"shape": {"type": "lathe", "segments": 1024, "rounding": 1, "profile": zigzag}}])
        self.assertIn("grows beyond", self.refusal())

    def test_one_graph_copied_into_many_materials(self) -> None:
        maps: dict[str, Any] = {"0": 1} | {str(i): {"node": "add", "a": str(i - 1), "b": 1} for i in range(1, 200)}
        self.scene(maps=maps, materials={str(i): {"ior": "199"} for i in range(50000)})
        self.assertIn("graphs have more than", self.refusal())

    def test_cycles_and_depth(self) -> None:
        self.scene(include="other.json")
        self.scene("other.json", objects=[{"model": "./scene.json"}])
        self.assertIn("leads back", self.refusal())
        self.scene("1.json")
        for level in range(2, 18):
            self.scene(f"{level}.json", include=f"{level - 1}.json")
        self.info("16.json")
        self.assertIn("nested more than 16", self.refusal("17.json"))
        self.put("scene.json", "[" * 50_000_000)
        self.assertIn("nested more than 200", self.refusal())

    def test_huge_files_and_names(self) -> None:
        for name, size in (("huge.json", 1 << 29), ("huge.glb", 1 << 35)):
            self.put(name, "")
            os.truncate(self.folder / name, size)
            self.assertIn("the limit is", self.refusal(name))
        self.scene(objects=[{"name": "x" * 2000}])
        self.assertIn("a name may have", self.refusal())

    def test_only_regular_files_are_read(self) -> None:
        os.mkfifo(self.folder / "pipe.obj")
        (self.folder / "device.obj").symlink_to("/dev/zero")
        (self.folder / "loop.obj").symlink_to("loop.obj")
        (self.folder / "folder.obj").mkdir()
        for name in ("pipe.obj", "device.obj", "loop.obj", "folder.obj"):
            self.assertIn(name, self.refusal(name))
            for key, value in {
                "include": name,
                "sky": {"map": name},
                "default_material": {"ior": {"texture": name}},
            }.items():
                self.scene(**{key: value})
                self.assertIn(name, self.refusal("scene.json --strict"))


class Confinement(SceneFileTest):
    def setUp(self) -> None:
        super().setUp()
        self.put("upload/parts/part.obj", TRIANGLE)
        self.put("upload-2/secret.obj", TRIANGLE)
        self.put("upload-2/secret.mtl", "newmtl a\n")
        self.put("upload-2/secret.pfm", TEXEL)
        self.put("upload-2/secret.bin", bytes(72))

    def name_files(self, start: str) -> list[str]:
        """Writes a scene for each way to name a file, all naming `start` and an extension."""
        self.scene("upload/model.json", objects=[{"model": start + ".obj"}])
        self.scene("upload/include.json", include=start + ".obj")
        self.scene("upload/sky.json", sky={"map": start + ".pfm"})
        self.scene("upload/texture.json", default_material={"ior": {"texture": start + ".pfm"}})
        self.put("upload/library.obj", f"mtllib {start}.mtl\n{TRIANGLE}")
        gltf = Gltf().wall()
        gltf.parts["buffers"][0]["uri"] = start + ".bin"
        self.put("upload/buffer.gltf", gltf.text())
        names = ("model.json", "include.json", "sky.json", "texture.json", "library.obj", "buffer.gltf")
        return [f"upload/{name} --strict" for name in names]

    def test_no_way_leads_out_or_tells_what_is_there(self) -> None:
        (self.folder / "upload/door").symlink_to("../upload-2")
        for extension in ("obj", "mtl", "pfm", "bin"):
            (self.folder / f"upload/link.{extension}").symlink_to(self.folder / f"upload-2/secret.{extension}")
        for start in ("../upload-2/secret", f"{self.folder}/upload-2/secret", "door/secret", "link"):
            for arguments in self.name_files(start):
                with self.subTest(start=start, arguments=arguments):
                    self.info(arguments)
                    present = self.refusal(f"{arguments} --confine upload")
                    self.assertIn("confined", present)
                    (self.folder / "upload-2").rename(self.folder / "away")
                    absent = self.angara(f"info {arguments} --confine upload", status=2).stderr
                    (self.folder / "away").rename(self.folder / "upload-2")
                    self.assertEqual(present, absent)

    def test_the_scene_and_the_sky_of_the_command_line_are_confined_too(self) -> None:
        self.assertIn("confined", self.refusal("upload-2/secret.obj --confine upload"))
        self.assertIn("confined", self.refusal("upload/parts/part.obj --env upload-2/secret.pfm --confine upload"))
        self.assertIn("not a folder", self.refusal("upload/parts/part.obj --confine nowhere"))

    def test_ways_that_stay_inside_work(self) -> None:
        (self.folder / "alias").symlink_to("upload")
        (self.folder / "upload/short").symlink_to("parts")
        for name in ("short/part.obj", "../upload/PARTS/part.obj", "/home/author/parts/part.obj"):
            self.scene("upload/scene.json", include=name)
            for arguments in ("upload/scene.json --confine upload/", "alias/scene.json --confine alias"):
                self.assertEqual(self.info(arguments)["counts"]["triangles"], 1)
