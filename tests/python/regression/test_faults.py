"""The suite catches faults that are planted in its scenes."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any

import suite


class PlantedFaults(unittest.TestCase):
    def setUp(self) -> None:
        self.angara = suite.Angara(Path(os.environ["ANGARA_PROGRAM"]).resolve())
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(suite.SCENES, self.folder, dirs_exist_ok=True)

    def load(self, name: str) -> Any:
        self.path = self.folder / f"{name}.json"
        return json.loads(self.path.read_text())

    def failed_layers(self, scene: Any) -> set[str]:
        self.path.write_text(json.dumps(scene))
        report = suite.check(self.angara, self.path, 0, self.folder / "failures") or ""
        return {line.split(": ")[0] for line in report.splitlines() if ": " in line}

    def test_an_unchanged_scene_passes_and_leaves_nothing(self) -> None:
        self.assertEqual(self.failed_layers(self.load("geometry")), set())
        self.assertFalse((self.folder / "failures").exists())

    def test_two_percent_more_light_is_caught_and_leaves_a_page(self) -> None:
        scene = self.load("base_materials")
        scene["sky"]["intensity"] = 1.02
        scene["objects"][1]["light"]["intensity"] *= 1.02
        self.assertEqual(self.failed_layers(scene), {"color"})
        page = (self.folder / "failures" / "base_materials-0.html").read_text()
        self.assertRegex(page, r"(?s)color differs.*expected.*actual.*difference.*alpha agrees")

    def test_a_shift_of_one_pixel_is_caught(self) -> None:
        scene = self.load("geometry")
        scene["objects"][0]["camera"]["shift"] = [1 / scene["render"]["size"][1], 0]
        expected = {"color", "depth", "object-id", "normal", "albedo", "uv", "opacity", "CryptoObject"}
        self.assertLessEqual(expected, self.failed_layers(scene))

    def test_a_normal_map_with_flipped_green_is_caught(self) -> None:
        scene = self.load("textures")
        scene["materials"]["dome"]["normal"] |= {"factor": [2, -2, 2], "offset": [-1, 1, -1]}
        self.assertEqual(self.failed_layers(scene), {"color", "normal"})

    def test_two_swapped_ids_are_caught(self) -> None:
        scene = self.load("geometry")
        left, right = scene["objects"][2]["children"]
        left["name"], right["name"] = right["name"], left["name"]
        # A shape's mesh is named after its first object.
        self.assertEqual(self.failed_layers(scene) - {"mesh-id"}, {"object-id", "CryptoObject"})

    def test_every_scene_has_a_reference_and_every_reference_a_scene(self) -> None:
        self.assertEqual(sorted(path.stem for path in suite.REFERENCES.iterdir()), suite.scene_names())

    def test_every_aov_is_in_a_scene(self) -> None:
        refusal = self.angara.run("render", "scene.json", "-o", "out.exr", "--aov", "?", statuses=(2,)).stderr
        known = refusal.split("some of ")[1].strip().split(", ")
        covered = {aov for name in suite.scene_names() for aov in self.load(name)["render"].get("aovs", [])}
        self.assertEqual(covered, set(known))
