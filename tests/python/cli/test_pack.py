"""An archive renders as its source does, without any other file."""

import json
import shutil
import zipfile
from pathlib import Path

from harness import Gltf, ProgramTest

SOURCE = Path(__file__).resolve().parents[3]
SMALL = "--size 24x16 --spp 2 --aov object-id,material-id"


class Pack(ProgramTest):
    def assert_alike(self, source: str, archive: str, options: str = SMALL) -> None:
        for scene, name in (source, "source"), (archive, "packed"):
            self.angara(f"render {scene} {options} -o {name}.exr -o {name}.png")
        self.assertEqual(self.spec("packed.exr").channelnames, self.spec("source.exr").channelnames)
        for extension in "exr", "png":
            self.assert_same_bits(self.pixels(f"packed.{extension}"), self.pixels(f"source.{extension}"))

    def test_the_regression_scenes_keep_their_bits_settings_and_look(self) -> None:
        shutil.copytree(SOURCE / "scenes/regression", self.folder / "scenes")
        scenes = sorted(path.name for path in (self.folder / "scenes").glob("*.json"))
        self.assertGreater(len(scenes), 10)
        for scene in scenes:
            with self.subTest(scene):
                self.angara(f"pack scenes/{scene} -o a.angara --strict")
                self.assert_alike(f"scenes/{scene}", "a.angara", "--spp 1 --aov object-id,material-id")

    def test_animations_and_variants_play_from_an_archive(self) -> None:
        shutil.copy(SOURCE / "scenes/toy_plane.gltf", self.folder)
        self.angara("pack toy_plane.gltf -o a.angara")
        self.assert_alike("toy_plane.gltf", "a.angara", f"{SMALL} --frames 5 --shutter 0.5")
        variants = json.loads(self.angara("info a.angara --json").stdout)["variants"]
        self.assert_alike("toy_plane.gltf", "a.angara", f"{SMALL} --variant {variants[-1]}")

    def test_the_studio_and_the_size_are_still_chosen_when_it_is_rendered(self) -> None:
        self.write(Gltf().camera("wide", aspectRatio=2).camera("tall", aspectRatio=0.5).wall((-1, 1), (0, 1), albedo=1))
        self.angara("pack scene.gltf -o a.angara")
        for options in "", "--ground shadow", "--azimuth 80", "--camera tall":
            with self.subTest(options):
                self.assert_alike("scene.gltf", "a.angara", f"--spp 1 --crop 200,300,16,16 {options}")

    def test_placed_in_a_scene_file_it_takes_the_default_material_where_its_source_would(self) -> None:
        (self.folder / "bare.obj").write_text("v -1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        (self.folder / "bare.json").write_text('{"version": 1, "objects": [{"shape": {"type": "box"}}]}')
        for source in "bare.obj", "bare.json":
            self.angara(f"pack {source} -o a.angara")
            for name, model in ("source", source), ("packed", "a.angara"):
                room = {"version": 1, "default_material": {"base_color": [1, 0, 0]}, "objects": [{"model": model}]}
                (self.folder / f"{name}.json").write_text(json.dumps(room))
            self.assert_alike("source.json", "packed.json")

    def test_an_archive_is_a_zip_file_that_packs_to_itself(self) -> None:
        self.angara(f"pack {SOURCE}/scenes/regression/textures.json -o a.angara")
        with zipfile.ZipFile(self.folder / "a.angara") as archive:
            self.assertIsNone(archive.testzip())
            self.assertEqual(json.loads(archive.read("scene.json"))["version"], 1)
            with zipfile.ZipFile(self.folder / "stored.angara", "w") as stored:
                for name in reversed(archive.namelist()):
                    stored.writestr(name, archive.read(name))
        self.angara("pack stored.angara -o b.angara")
        self.assertEqual((self.folder / "b.angara").read_bytes(), (self.folder / "a.angara").read_bytes())

    def test_the_stored_archives_of_version_1_render_as_their_sources(self) -> None:
        stored = SOURCE / "tests/data/stored"
        self.assert_alike(f"{stored}/still-life.json", f"{stored}/version-1-still-life.angara")
        self.assert_alike(f"{stored}/attributes.json", f"{stored}/version-1-attributes.angara")
        self.assert_alike(f"{stored}/decals.json", f"{stored}/version-1-decals.angara")
        self.assert_alike(f"{stored}/graphs.json", f"{stored}/version-1-graphs.angara")
        self.assert_alike(f"{stored}/volumes.json", f"{stored}/version-1-volumes.angara")
        self.assert_alike(f"{stored}/curves.json", f"{stored}/version-1-curves.angara")
        self.assert_alike(f"{SOURCE}/scenes/regression/tiles.json", f"{stored}/version-1-tiles.angara")
        self.assert_alike(
            f"{SOURCE}/scenes/toy_plane.gltf", f"{stored}/version-1-toy-plane.angara", f"{SMALL} --frames 5"
        )

    def test_a_bad_output_is_refused_before_the_scene_is_read(self) -> None:
        self.assertIn("ends in .angara", self.angara("pack missing.glb -o a.zip", 2).stderr)
        self.assertIn("missing.glb", self.angara("pack missing.glb -o a.angara", 2).stderr)
        self.assertEqual(self.files(), set())
