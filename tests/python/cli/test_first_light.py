"""Which files get a studio. The rule's own cases are in tests/unit/scene/own_light_test.cpp."""

import json

from harness import Gltf, ProgramTest
from test_batch import sliding


def with_speck() -> Gltf:
    speck = [(0, 0, -0.99), (0.05, 0, -0.99), (0.05, 0.05, -0.99), (0, 0.05, -0.99)]
    return Gltf().wall(x=(-1, 1), y=(-1, 1), albedo=0.8).quad(speck, emission=(1, 1, 1))


class FirstLight(ProgramTest):
    def test_a_model_with_a_speck_or_a_token_lamp_gets_the_studio_and_is_told(self) -> None:
        token = Gltf().wall(x=(-1, 1), y=(-1, 1), albedo=0.8).lamp((0, 0, 2), 0.01)
        for scene in (with_speck(), with_speck().camera(), token):
            self.write(scene)
            chosen = self.render()
            self.assertIn("adding the studio sky", self.log)
            self.assertGreater(chosen[6:10, 6:10, :3].mean(), 0.4)
            self.assert_same_bits(chosen, self.render("--env studio"))

    def test_a_sky_that_is_given_wins(self) -> None:
        self.write(with_speck().camera())
        self.assertLess(self.render("--env 0,0,0")[..., :3].mean(), 0.01)
        self.assertNotIn("studio", self.log)

    def test_the_view_that_the_options_choose_does_not_matter(self) -> None:
        self.write(Gltf().camera().wall(albedo=0.5).lamp((0, 0, 0), 1))
        self.assert_close(self.render("--look-from 0,0,-5")[..., :3], 0, 0)
        self.write(with_speck())
        self.render("--look-from 0.025,0.025,-0.9 --look-at 0.025,0.025,-1 --fov 5")
        self.assertIn("adding the studio sky", self.log)

    def test_a_lamp_that_arrives_during_the_animation_counts(self) -> None:
        scene = Gltf().wall(x=(0.45, 0.55), y=(-0.05, 0.05), albedo=0.5).lamp((0, 0, 0), 0.6)
        # At rest its beam passes beside the wall.
        scene.lamps[0] |= {"type": "spot", "spot": {"outerConeAngle": 0.2}}
        self.write(scene)
        self.assertIn("adding the studio sky", self.angara("info scene.gltf").stderr)
        self.write(sliding(scene))
        self.assertNotIn("adding the studio sky", self.angara("info scene.gltf").stderr)

    def test_a_scene_files_exposure_counts(self) -> None:
        objects = [{"shape": {"type": "sphere"}}, {"light": {"type": "sun", "intensity": 0.01}}]
        for exposure, gets_studio in ((0, True), (8, False)):
            document = {"version": 1, "render": {"exposure": exposure}, "objects": objects}
            (self.folder / "moon.json").write_text(json.dumps(document))
            self.assertEqual("adding the studio sky" in self.angara("info moon.json").stderr, gets_studio)

    def test_a_data_set_is_lit_in_the_same_way(self) -> None:
        self.write(with_speck())
        log = self.angara("dataset scene.gltf -o set --views 1 --size 16x16 --spp 4").stderr
        self.assertIn("adding the studio sky", log)
        picture = self.pixels("set/" + self.json("set/transforms.json")["frames"][0]["file_path"])
        self.assertGreater(picture[..., :3].mean(), 0.2)
