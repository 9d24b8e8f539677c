"""Scenes that lack geometry, or light."""

import json

import numpy as np
from odd import OddTest
from studio import WHITE, WHITE_SKY, ball, lamp, parallel_camera, sun, wall


class NoGeometry(OddTest):
    def test_a_file_with_nothing_in_it_shows_the_sky(self) -> None:
        files = {"empty.gltf": {"asset": {"version": "2.0"}}, "empty.json": {"version": 1}}
        for name, content in files.items():
            with self.subTest(name):
                (self.folder / name).write_text(json.dumps(content))
                self.angara(f"render {name} -o out.exr --size 4x4 --spp 2 --env 0.25,0.5,1 --ground shadow")
                self.assert_close(self.pixels("out.exr"), 0)
                self.angara(f"render {name} -o out.exr --size 4x4 --spp 2 --env 0.25,0.5,1")
                self.assert_close(self.pixels("out.exr"), [0.25, 0.5, 1, 1])

    def test_lamps_alone_leave_the_picture_black(self) -> None:
        self.assert_close(self.shoot([parallel_camera(), lamp("point", (0, 0, 1)), sun((0, 0, 1))], spp=2), 0)

    def test_the_aovs_and_the_denoiser_see_only_sky(self) -> None:
        self.assert_close(self.shoot([parallel_camera()], spp=4, options="--aov all --denoise", sky=WHITE_SKY), 1)
        self.assert_close(self.channels("Z", "object-id.id", "opacity.Y", "direct.R", "normal.Z"), 0)
        self.assert_close(self.channels("background.R"), 1)


class NoLight(OddTest):
    def test_a_black_sky_leaves_everything_black_and_opaque(self) -> None:
        skies = [{"color": 0}, {"map": self.write_image("black.exr", np.zeros((4, 8)))}]
        skies.append({"map": self.write_image("white.exr", np.ones((4, 8))), "intensity": 0})
        for sky in skies:
            with self.subTest(sky):
                self.assert_close(self.shoot([parallel_camera(4), ball(WHITE)], spp=4, sky=sky), 0, 0)
                self.assert_close(self.alpha, 1, 0)

    def test_lights_without_power_or_size_give_nothing(self) -> None:
        dead = [
            lamp("point", (0, 0, 1), intensity=0),
            lamp("sun", (0, 0, 1), color=0),
            lamp("spot", (0.01, 0, 1), outer_angle=0),
            lamp("rectangle", (0, 0, 1)) | {"scale": 0},
            lamp("sphere", (0, 0, 1)) | {"scale": 0},
            wall({"emission": 5, "double_sided": True}, at=(0, 0, 1)) | {"scale": [1, 1, 0]},
        ]
        self.assert_close(self.shoot([parallel_camera(), wall(WHITE), *dead], spp=16), 0, 0)
        self.assert_close(self.shoot([parallel_camera(), wall(WHITE), *dead, sun((0, 0, 1))], spp=16), 1)

    def test_a_black_picture_ends_adaptive_sampling_early_and_denoises_to_black(self) -> None:
        options = "--noise-threshold 0.05 --denoise --stats stats.json"
        self.assert_close(self.shoot([parallel_camera(4), ball(WHITE)], spp=4096, options=options), 0, 0)
        self.assertLessEqual(self.json("stats.json")["samples_per_pixel"], 64)

    def test_a_sky_with_one_lit_texel_at_its_pole_lights_by_that_solid_angle(self) -> None:
        texels = np.zeros((16, 1))
        texels[0] = 100
        # The map is bilinear: flat to the first row's middle, and falling to nothing at the second's.
        angle = (np.arange(3000) + 0.5) / 3000 * 1.5 * np.pi / 16
        radiance = 100 * np.clip(1.5 - angle * 16 / np.pi, 0, 1)
        expected = np.mean(radiance * np.sin(2 * angle)) * 1.5 * np.pi / 16
        camera = {"camera": {"fov": 10}, "position": [0, 1, 1], "look_at": [0, 0, 0]}
        floor = {"shape": {"type": "plane", "size": 9}, "material": WHITE}
        self.assert_mean(self.shoot([camera, floor], sky={"map": self.write_image("pole.exr", texels)}), expected)
