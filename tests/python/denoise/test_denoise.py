"""The guides, and denoising from the command line."""

import os

import numpy as np
from harness import Pixels
from layers import LayerTest
from studio import WHITE, Item, ball, glass, lamp, parallel_camera, probe, slab, sun, unlit, wall

GREY: Item = WHITE | {"base_color": 0.5}


def ball_on_a_wall() -> list[Item]:
    return [parallel_camera(), wall(GREY, 9, (0, 0, -0.6)), ball(GREY, 0.6, 24), lamp("sphere", (2, 2, 3), radius=1)]


def blurred_ball_on_a_catcher() -> list[Item]:
    camera: Item = {"camera": {"fov": 30, "aperture_radius": 0.6, "focus_distance": 3}, "position": [0, 0, 5]}
    shiny = ball({"base_color": [0.8, 0.3, 0.1], "roughness": 0.3}, 0.6, 24)
    key = lamp("sphere", (2, 2, 3), radius=1, intensity=30, light_group="key")
    return [camera, wall(GREY | {"shadow_catcher": True}, 9, (0, 0, -0.6)), shiny, key]


class Guides(LayerTest):
    def guide(self, name: str, components: str = "Y") -> Pixels:
        return (self.layer(f"denoise.a.{name}", components) + self.layer(f"denoise.b.{name}", components)) / 2

    def test_guides_show_what_a_mirror_shows(self) -> None:
        mirror = wall({"base_color": 1, "metallic": 1, "roughness": 0})
        self.layers("denoise", [probe(), mirror, wall(WHITE | {"base_color": [0.2, 0.4, 0.6]}, 9, (0, 0, 7))], size=2)
        self.assert_close(self.guide("albedo", "RGB"), (0.2, 0.4, 0.6), 0.005)
        self.assert_close(self.guide("normal", "XYZ"), (0, 0, -1))
        self.assert_close(self.guide("nearness"), 1 / (5 + 7))

    def test_guides_pass_clear_glass_as_often_as_light_does(self) -> None:
        self.layers("denoise", [probe(), slab(glass(1.5), 1, 2), wall(unlit(2))], spp=128)
        self.assert_close(self.guide("emission").mean(), 2 * 0.96 / 1.04, 0.02)

    def test_the_shadow_guide_is_dark_behind_a_card(self) -> None:
        self.layers("denoise", [parallel_camera(), wall(WHITE), wall(WHITE, 20, (10, 0, 6)), sun((0, 0, 1), angle=0)])
        self.assert_close(self.guide("unshadowed"), 1, 0.001)
        self.assert_close(self.guide("arrived")[:, :4], 1, 0.001)
        self.assert_close(self.guide("arrived")[:, 4:], 0)

    def test_an_outline_has_the_guides_of_its_object(self) -> None:
        self.layers("denoise", [parallel_camera(), wall(GREY, 1.25)], "--transparent")
        self.assert_close(self.alpha[4, 1], 0.5, 0.07)
        self.assert_close(self.guide("albedo", "RGB")[4, 1], 0.5)


class Denoising(LayerTest):
    def assert_much_better(self, options: str, spp: int) -> None:
        reference = self.shoot(ball_on_a_wall(), 32, 1024, 2, "--seed 1", sky={"color": 0.2})
        self.layers("", ball_on_a_wall(), options, size=32, spp=spp, bounces=2, sky={"color": 0.2})
        errors = [np.mean((self.layer(name) - reference) ** 2 / (reference**2 + 0.01)) for name in ("", "noisy")]
        self.assertLess(errors[0], errors[1] / 2)
        self.assert_mean(self.layer(""), self.layer("noisy").mean(), 0.02)

    def test_the_error_falls_even_with_one_sample(self) -> None:
        for spp in (1, 3):
            with self.subTest(spp=spp):
                self.assert_much_better("--denoise", spp)

    def test_a_saved_image_and_two_workers_give_the_same_bits(self) -> None:
        plain = self.layers("", ball_on_a_wall(), size=24, spp=4)
        direct = self.layers("", ball_on_a_wall(), "--denoise --device 0,0", size=24, spp=4)
        self.assertEqual(set(direct), {*"RGBA", "noisy.R", "noisy.G", "noisy.B"})
        self.assert_same_bits(direct["noisy.G"], plain["G"])
        self.assert_same_bits(direct["A"], plain["A"])
        self.layers("denoise", ball_on_a_wall(), "--device 0", size=24, spp=4)
        self.angara("denoise out.exr -o once.exr --denoise-debug --device 0")
        self.angara("denoise once.exr -o twice.exr --device 0")
        for name in ("once.exr", "twice.exr"):
            self.assert_same_bits(self.pixels(name)[..., 1].copy(), direct["G"])
        self.assertLess({"feature.shadow.Y", "variance.normal.Y", "bandwidth.Y"}, {*self.spec("once.exr").channelnames})

    def test_its_kernels_are_in_the_statistics_only_when_it_runs(self) -> None:
        for option in ("", "--denoise"):
            self.layers("", ball_on_a_wall(), f"--stats stats.json {option}", spp=2)
            kernels = {name for row in self.json("stats.json")["workers"][0]["queue"] for name in row["kernels"]}
            self.assertEqual("final_pass" in kernels, bool(option))

    def test_an_image_without_guides_is_told_how_to_get_them(self) -> None:
        self.layers("albedo,normal", ball_on_a_wall(), spp=1)
        self.assertRegex(self.angara("denoise out.exr -o clean.exr", 2).stderr, "out.exr.*--aov denoise")

    def test_a_missing_open_image_denoise_is_reported_before_the_render(self) -> None:
        self.write_scene(ball_on_a_wall())
        self.environment["ANGARA_OIDN_LIBRARY"] = str(self.folder / "absent.so")
        self.assertIn("conda-forge", self.angara("render scene.json -o out.exr --denoiser oidn", 2).stderr)

    def test_open_image_denoise_lowers_the_error(self) -> None:
        if "ANGARA_OIDN_LIBRARY" not in os.environ:
            self.skipTest("ANGARA_OIDN_LIBRARY is not set")
        self.assert_much_better("--denoiser oidn", 2)


class AlphaAndPasses(LayerTest):
    PASSES = "emission,background,direct,indirect,diffuse,specular,transmission,light-groups"

    def shoot_layers(self, options: str, spp: int = 8) -> dict[str, Pixels]:
        scene = blurred_ball_on_a_catcher()
        return self.layers(f"{self.PASSES},shadow", scene, options, size=32, spp=spp, bounces=2, sky={"color": 0.3})

    def assert_clean_and_adding_up(self, denoiser: str) -> None:
        truth = self.shoot_layers("--seed 1", 1024)
        result = self.shoot_layers(f"--denoiser {denoiser}")
        for name in ("A", "shadow.A", "direct.R", "diffuse.R", "light_key.R", "light_default.R"):
            clean, noisy = (np.mean((result[prefix + name] - truth[name]) ** 2) for prefix in ("", "noisy."))
            self.assertLess(clean, noisy / 2, name)
        for parts in (
            "emission background direct indirect",
            "emission background diffuse specular transmission",
            "light_key light_default",
        ):
            self.assert_close(sum(self.layer(name) for name in parts.split()), self.layer(""), 1e-5)

    def test_they_are_denoised_with_the_regression(self) -> None:
        self.assert_clean_and_adding_up("regression")

    def test_they_are_denoised_with_open_image_denoise(self) -> None:
        if "ANGARA_OIDN_LIBRARY" not in os.environ:
            self.skipTest("ANGARA_OIDN_LIBRARY is not set")
        self.assert_clean_and_adding_up("oidn")

    def test_a_saved_image_and_a_checkpoint_give_the_same_bits(self) -> None:
        direct = self.shoot_layers("--denoise")
        self.shoot_layers("--aov denoise --checkpoint part.film")
        self.angara("denoise out.exr -o once.exr")
        self.angara("denoise once.exr -o twice.exr")
        self.angara("merge part.film --denoise -o merged.exr")
        for file in ("once.exr", "twice.exr", "merged.exr"):
            pixels, names = self.pixels(file), self.spec(file).channelnames
            for name, values in direct.items():
                with self.subTest(file=file, channel=name):
                    self.assert_same_bits(pixels[..., names.index(name)].copy(), values)
