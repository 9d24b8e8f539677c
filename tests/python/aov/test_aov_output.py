"""Asking for AOVs, their files, and their bits."""

import numpy as np
from layers import LayerTest, busy_scene, named
from studio import WHITE, parallel_camera, probe, wall


class Bits(LayerTest):
    def test_all_aovs_are_the_same_with_two_workers_and_when_either_fails(self) -> None:
        scene = [*busy_scene(), wall({"shadow_catcher": True}, 5, (0, 0, -1))]
        alone = self.layers("all", scene, "--device 0", size=48, spp=40, sky={"color": 0.3})
        for fault in ("", "0:0", "1:0", "0:start"):
            self.plan_fault(fault)
            for name, values in self.layers("all", scene, "--device 0,0", size=48, spp=40, sky={"color": 0.3}).items():
                with self.subTest(fault=fault, channel=name):
                    self.assert_same_bits(values, alone[name])

    def test_a_failure_of_the_only_worker_among_the_planes_ends_the_render(self) -> None:
        self.write_scene([probe()])
        self.plan_fault("0:0")
        self.angara("render scene.json -o out.exr --size 8x8 --aov depth --device 0", 3)

    def test_geometric_aovs_change_no_bit_of_the_picture_and_a_crop_none_of_theirs(self) -> None:
        aovs = "depth,normal,albedo,object-id,ao,cryptomatte"
        plain = self.layers("", busy_scene(), size=(130, 100), spp=2)
        whole = self.layers(aovs, busy_scene(), size=(130, 100), spp=2)
        self.assertEqual(set(plain), set("RGBA"))
        for name, values in plain.items():
            self.assert_same_bits(whole[name], values)
        for name, values in self.layers(aovs, busy_scene(), "--crop 40,55,30,20", size=(130, 100), spp=2).items():
            self.assert_same_bits(values, whole[name][55:75, 40:70].copy())


class Files(LayerTest):
    def test_each_aov_is_a_picture_beside_a_png(self) -> None:
        scene = [parallel_camera(), named("card", wall(WHITE | {"base_color": 0.5}, 1))]
        self.layers("depth,normal,albedo,object-id", scene, "-o a.png -o a.pfm")
        views = {f"a.{name}.png" for name in ("depth", "normal", "albedo", "object-id")}
        self.assertEqual({name for name in self.files() if name.endswith(".png")}, views | {"a.png"})
        self.assert_close(self.pixels("a.normal.png")[4, 4], (0.5, 0.5, 1), 0.003)
        self.assert_close(self.pixels("a.albedo.png")[4, 4], 0.7354, 0.003)
        self.assert_close(self.pixels("a.depth.png")[4, [0, 4], 0], (0, 1), 0)
        self.assert_close(self.pixels("a.depth.pfm")[4, 4], 5)

        self.layers("object-id", [named("another", wall(WHITE, 9, (0, 0, -1))), *scene], "-o b.png")
        before, after = self.pixels("a.object-id.png"), self.pixels("b.object-id.png")
        np.testing.assert_array_equal(after[4, 4], before[4, 4])
        self.assertEqual(len({tuple(color) for color in (before[0, 0], after[0, 0], after[4, 4])}), 3)

    def test_a_scene_file_may_ask_for_aovs(self) -> None:
        layers = self.layers("uv", [probe()], render={"aovs": ["depth"], "depth_miss": 7})
        self.assertEqual(set(layers), {*"RGBAZ", "uv.U", "uv.V"})
        self.assert_close(layers["Z"], 7, 0)

    def test_a_name_that_cannot_be_rendered_is_refused(self) -> None:
        self.write_scene([probe()])
        self.assertIn("depth, distance", self.angara("render scene.json -o out.exr --aov normal,depht", 2).stderr)
        self.write_scene([probe()], render={"aovs": ["depht"]})
        self.assertIn("depht", self.angara("render scene.json -o out.exr", 2).stderr)
