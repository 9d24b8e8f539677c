"""Many models in one run."""

import os
import shutil
from typing import Any

import numpy as np
from harness import Gltf
from labels import LabelsTest
from views import add_box, crates

VIEWS = "--views 3 --size 24x16"


def box(low: tuple[float, float, float], high: tuple[float, float, float]) -> Gltf:
    gltf = Gltf()
    add_box(gltf, low, high)
    return gltf


class Models(LabelsTest):
    scene = "models"

    def setUp(self) -> None:
        super().setUp()
        self.add("crates.gltf", crates())
        self.add("far/tower.gltf", box((100, 0, 50), (110, 40, 70)))
        self.add("plank é.gltf", box((0, 0, 0), (2, 0.1, 0.4)))

    def add(self, name: str, model: Gltf) -> None:
        self.write(model)
        (self.folder / "models" / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / "scene.gltf").rename(self.folder / "models" / name)

    def run_models(self, options: str, folder: str = "set", status: int = 0, models: str = "models") -> Any:
        """Returns each one's status, by its folder."""
        self.log = self.angara(f"dataset {models} -o {folder} --spp 1 --max-bounces 1 {options}", status).stderr
        return {model["folder"]: model["status"] for model in self.json(f"{folder}/models.json")["models"]}

    def test_each_model_gets_the_set_that_it_would_get_alone(self) -> None:
        options = f"{VIEWS} --labels all --normalize"
        statuses = self.run_models(f"{options} --stats stats.json")
        self.assertEqual(statuses, dict.fromkeys(["crates", "tower", "plank é"], "finished"))
        self.assertTrue(self.json("set/models.json")["complete"])
        self.assertEqual(self.json("stats.json")["samples"], 3 * 3 * 24 * 16)
        self.scene = "models/far/tower.gltf"
        self.dataset(options, "alone")
        (self.folder / "set/tower/model.json").unlink()
        self.assert_same_files("set/tower", "alone")
        overview = self.pixels("set/contact_sheet.png")
        self.assert_same_bits(overview[:340, 484:], self.pixels("alone/contact_sheet.png")[:340, :480])

    def test_a_normalised_model_fills_a_unit_box(self) -> None:
        self.run_models("--views 8 --size 64x64 --normalize --instances model --labels bop --distance 2")
        self.assertEqual(self.json("set/tower/annotations.json")["categories"][0]["name"], "tower")
        vertices = self.ply(1, "set/tower")[0]
        self.assert_close([-vertices.min(axis=0), vertices.max(axis=0)], [125, 500, 250], 1e-3)
        change = self.json("set/tower/transforms.json")["normalization"]
        self.assert_close(change["scale"] * np.array([110, 40, 70]) + change["offset"], [0.125, 0.5, 0.25], 1e-6)
        self.assert_poses_fit_masks("set/tower")

    def test_normalising_keeps_the_light_of_a_lamp(self) -> None:
        self.add("lit.gltf", box((0, 0, 0), (8, 4, 8)).lamp((4, 9, 4), 60))
        self.scene = "models/lit.gltf"
        for folder, option in (("plain", ""), ("unit", "--normalize")):
            self.dataset(f"--views 1 --size 16x16 --elevation 60 --format exr --spp 16 {option}", folder)
        plain, unit = (self.pixels(f"{folder}/images/000000.exr")[..., :3].mean() for folder in ("plain", "unit"))
        self.assertGreater(plain, 0.01)
        self.assert_close(unit / plain, 1, 0.01)

    def test_a_model_without_area_is_broken_and_a_name_in_latin_1_gets_the_folder_that_is_listed(self) -> None:
        (self.folder / "odd").mkdir()
        (self.folder / "odd/line.obj").write_text("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
        (self.folder / os.fsdecode(b"odd/caf\xe9.obj")).write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assertEqual(self.run_models(VIEWS, status=2, models="odd"), {"café": "finished", "line": "broken"})
        self.assertIn("line.obj is left out: it has no triangle with an area", self.log)
        self.assertTrue(self.json("set/café/transforms.json")["complete"])

    def test_broken_models_are_recorded_and_skipped_and_tried_again(self) -> None:
        (self.folder / "models/cut.glb").write_bytes(b"glTF\x02\0\0\0\xff")
        self.add("empty.gltf", Gltf().camera())
        statuses = self.run_models(VIEWS, status=2)
        self.assertEqual([name for name, status in statuses.items() if status != "finished"], ["cut", "empty"])
        self.assertIn("2 of 5 models could not be rendered", self.log)
        errors = {model["source"]: model.get("error") for model in self.json("set/models.json")["models"]}
        self.assertIn("cut.glb", errors["models/cut.glb"])
        self.assertEqual(errors["models/empty.gltf"], "it has no triangles")

        (self.folder / "models/cut.glb").unlink()
        self.add("empty.gltf", crates())
        (self.folder / "set/tower/images/000001.png").unlink()
        self.assertEqual(set(self.run_models(f"{VIEWS} --skip-existing").values()), {"finished"})
        self.assertRegex(self.log, "Wrote 4 views .* kept 8")

    def test_shards_share_out_the_models_and_equal_the_whole(self) -> None:
        self.run_models(VIEWS, "whole")
        self.assertEqual(list(self.run_models(f"{VIEWS} --shard 0/2").values()), ["finished", "missing", "finished"])
        self.assertFalse(self.json("set/models.json")["complete"])
        self.run_models(f"{VIEWS} --shard 1/2", "other")
        shutil.copytree(self.folder / "other", self.folder / "set", dirs_exist_ok=True)
        self.run_models(f"{VIEWS} --skip-existing --device 99")
        self.assert_same_files("set", "whole")

    def test_other_options_or_no_device_change_nothing(self) -> None:
        self.run_models(VIEWS)
        before = self.contents("set")
        self.assertIn("other files, options", self.refusal(f"{VIEWS} --skip-existing --normalize"))
        self.refusal(f"{VIEWS} --device 99", 3)
        self.assertEqual(self.contents("set"), before)

    def test_models_of_one_name_are_told_apart_by_their_paths(self) -> None:
        for name in ("a/meshes/model.gltf", "b/meshes/model.gltf"):
            self.add(name, crates())
        names = "\ufeffa/meshes/model.gltf\r\nb/meshes/model.gltf\r\n\r\nplank é.gltf\r\n"
        (self.folder / "models/list.txt").write_bytes(names.encode())
        statuses = self.run_models(f"{VIEWS} --seed-by-name", models="models/list.txt")
        self.assertEqual(list(statuses), ["a_meshes_model", "b_meshes_model", "plank é"])
        first, second = (self.json(f"set/{name}_meshes_model/transforms.json")["frames"][0] for name in "ab")
        self.assertNotEqual(first["transform_matrix"], second["transform_matrix"])
        self.assertIn("give each model once", self.refusal(f"models/crates.gltf {VIEWS}"))
