"""The film keeps dim and bright light alike, however far apart they are."""

import shutil
from pathlib import Path

import numpy as np
from odd import OddTest
from studio import WHITE, Item, lamp, parallel_camera, sun, unlit, wall

STORED = Path(__file__).parents[2] / "data/stored"


def glow(emission: object) -> Item:
    return {"base_color": 0, "specular": 0, "emission": emission}


def halves(left: Item, right: Item) -> list[Item]:
    return [parallel_camera(), wall(left, (2, 4), (-1, 0, 0)), wall(right, (2, 4), (1, 0, 0))]


def speck(radiance: float) -> Item:
    """It lies behind the camera and faces away."""
    return wall(glow(radiance), 1e-3, (0, 0, 9))


class DimBesideBright(OddTest):
    def assert_halves(self, pixels: np.ndarray, left: float, right: float) -> None:
        self.assert_close(pixels[:, 0] / left, 1, 1e-3)
        self.assert_close(pixels[:, -1] / right, 1, 1e-3)

    def test_a_speck_that_lights_nothing_leaves_the_sky_as_it_is(self) -> None:
        for sky, radiance in ((0.5, 1e8), (0.5, 1e15), (0.5, 1e30), (1e-12, 1)):
            with self.subTest(radiance):
                self.assert_close(self.shoot([parallel_camera(), speck(radiance)], spp=4, sky={"color": sky}) / sky, 1)

    def test_a_surface_keeps_the_light_of_a_faint_sun(self) -> None:
        faint = lamp("sun", (0, 0, 1), intensity=1e-9 * np.pi)
        self.assert_mean(1e9 * self.shoot([parallel_camera(), wall(WHITE), faint, speck(1e3)], spp=1024), 1, 0.03)

    def test_two_regions_of_one_picture_keep_their_values(self) -> None:
        for dim, bright in ((0.3, 1e14), (1e-9, 1e3), (1e-12, 1e25)):
            for material in (glow, unlit):
                with self.subTest(bright=bright, material=material.__name__):
                    self.assert_halves(self.shoot(halves(material(dim), material(bright)), spp=4), dim, bright)

    def test_one_hot_texel_leaves_the_rest_of_its_map(self) -> None:
        texels = np.full((64, 128), 2.0**-20)
        texels[1, 1] = 1e12
        image = self.write_image("hot.exr", texels)
        self.assert_close(self.shoot([parallel_camera()], spp=4, sky={"map": image}) * 2**20, 1)
        self.assert_close(self.shoot([parallel_camera(1), wall(glow({"texture": image}))], spp=4) * 2**20, 1)

    def test_light_passes_and_the_denoiser_keep_both(self) -> None:
        self.shoot(halves(glow(0.3), glow(1e14)), size=16, spp=4, options="--aov emission --denoise")
        self.assert_halves(self.channels("noisy.emission.R"), 0.3, 1e14)
        self.assert_halves(self.channels("R"), 0.3, 1e14)


class SmallAndBright(OddTest):
    def test_a_texel_that_the_light_tables_miss_is_not_clipped(self) -> None:
        texels = np.zeros((1024, 1024))
        texels[504:512, 304:312] = 1
        camera = parallel_camera(0.004) | {"position": [308 / 512 - 1, 1 - 508 / 512, 5]}
        cases = [
            glow({"texture": self.write_image("led.png", texels), "factor": 1e5}),
            glow({"texture": self.write_image("led.exr", 1e5 * texels)}),
            unlit({"texture": "led.exr"}),
        ]
        for material in cases:
            with self.subTest(material):
                self.assert_mean(self.shoot([camera, wall(material)], spp=4, sky={"color": 1e-3}), 1e5)

    def test_a_tiny_lamp_shows_its_radiance(self) -> None:
        bulb = {"light": {"type": "point", "intensity": np.pi, "radius": 1e-3, "visible": True}}
        far = wall(WHITE, 1000, (0, 0, -100))
        camera = parallel_camera(1e-4, 0.01)
        self.assert_mean(self.shoot([camera, bulb, far], spp=4), 1e6)


class SameBits(OddTest):
    def test_crops_ranges_workers_and_resumes_agree(self) -> None:
        self.write_scene([*halves(WHITE, glow(1e13)), sun((1, 1, 1))], sky={"color": 0.4})
        render = "render scene.json --size 12x10 --aov direct --spp"
        self.angara(f"{render} 8 -o whole.exr")
        self.angara(f"{render} 8 -o crop.exr --crop 3,2,6,5")
        self.assert_same_bits(self.pixels("crop.exr"), self.pixels("whole.exr")[2:7, 3:9])

        self.angara(f"{render} 8 -o workers.exr --device 0,0")
        self.angara(f"{render} 8 --sample-range 0:2 --checkpoint a.film")
        self.angara(f"{render} 8 --sample-range 3:7 --checkpoint b.film")
        self.angara("merge b.film a.film -o merged.exr")
        self.angara(f"{render} 8 --checkpoint a.film --resume -o resumed.exr")
        for name in ("workers.exr", "merged.exr", "resumed.exr"):
            self.assert_same_bits(self.pixels(name), self.pixels("whole.exr"))


class Stored(OddTest):
    """dim-and-bright.json has a radiance of 2^-7 on the left, and 1e6 on the right."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)

    def test_checkpoints_with_one_level_and_with_two_go_on(self) -> None:
        for film in ("version-1-dim-and-bright.film", "version-2-dim-and-bright.film"):
            with self.subTest(film):
                log = self.angara(f"render dim-and-bright.json --spp 8 --checkpoint {film} --resume -o out.exr").stderr
                self.assertIn("4 of 8", log)
                self.assert_close(self.pixels("out.exr")[:, 0, :3] * 2**7, 1)
                self.assert_close(self.pixels("out.exr")[:, -1, :3] / 1e6, 1)

    def test_clipped_samples_are_not_added_to(self) -> None:
        resume = "render tiny-lamp.json --spp 8 --checkpoint version-1-tiny-lamp.film --resume"
        self.assertIn("no longer clipped", self.angara(resume, 2).stderr)
