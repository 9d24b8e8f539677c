"""Glass whose index depends on the wavelength, as KHR_materials_dispersion has it."""

import numpy as np
from studio import WHITE, WHITE_SKY, SceneTest, ball, glass, lamp, parallel_camera, probe, slab, sun, unlit, wall

FLOOR = wall(WHITE, 100)
# About the middle of each channel, in nanometres.
RGB_WAVELENGTHS = np.array([610, 536, 452])


def index(wavelength, ior, dispersion):
    """The specification's formula."""
    return ior + (ior - 1) * dispersion / 20 * (523655 / np.square(wavelength) - 1.5168)


def flint(ior=1.5, dispersion=4, priority=0):
    return glass(ior, priority) | {"dispersion": dispersion}


class Dispersion(SceneTest):
    def test_a_prism_sends_each_colour_where_snell_and_cauchy_say(self):
        # Its top is level, and its sloping base crosses the origin.
        apex, distance = np.radians(20), 100
        corners = [(x, y, z) for y in (-1, 1) for x, z in ((-1, -np.tan(apex)), (1, np.tan(apex)), (-1, np.tan(apex)))]
        faces = ["1 2 3", "4 6 5", "1 4 5 2", "2 5 6 3", "3 6 4 1"]
        lines = [f"v {x} {y} {z}" for x, y, z in corners] + [f"f {face}" for face in faces]
        (self.folder / "prism.obj").write_text("\n".join(lines))

        def landing(wavelength):
            return -distance * np.tan(np.arcsin(index(wavelength, 1.5, 2) * np.sin(apex)) - apex)

        # Each row of pixels has a white strip where one band of wavelengths lands.
        bands = [(350, 412), (430, 460), (520, 535), (620, 650), (662, 900), (350, 900)]
        strips = [
            wall(unlit(1), [np.ptp(landing(band)), 0.002], [landing(band).mean(), 0.005 - 0.002 * row, -distance])
            for row, band in enumerate(bands)
        ]
        prism = {"model": "prism.obj", "material": flint(dispersion=2) | {"specular": 0}}
        rows = self.shoot([parallel_camera(0.012), prism, *strips], (1, 6), 1024)[:, 0]
        np.testing.assert_array_equal(rows[:5] > 0.02, [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]])
        self.assert_close(rows[5], 1, 0.01)

    def test_white_solids_disappear_in_a_furnace(self):
        water = ball(flint(1.33, 1, priority=1), 0.7)
        for name, objects in {
            "diamond": [ball(flint(2.4))],
            "frosted": [ball(flint() | {"roughness": 0.3})],
            "nested, about a matte core": [ball(flint()), water, ball(WHITE, 0.4)],
            "with a bubble": [ball(flint()), ball(glass(1), 0.6)],
        }.items():
            with self.subTest(name):
                self.assert_mean(self.shoot([parallel_camera(1.4), *objects], spp=2048, sky=WHITE_SKY), 1, 0.015)

    def test_a_thick_pane_brings_a_lamp_nearer_for_blue_than_for_red(self):
        pane = slab(flint() | {"specular": 0}, 1, 2.5)
        expected = 1 / (3 - 1.5 * (1 - 1 / index(RGB_WAVELENGTHS, 1.5, 4))) ** 2
        self.assertGreater(expected[2], 1.05 * expected[0])
        for radius in (0, 0.3):
            with self.subTest(radius):
                light = lamp("point", [0, 0, 3], intensity=np.pi, radius=radius)
                self.assert_mean(self.shoot([probe(0.5), FLOOR, light, pane], spp=1024, bounces=0), expected)

    def test_sunlight_through_a_pane_is_white_in_each_pixel_after_few_samples(self):
        lit = [FLOOR, sun([0, 0, 1]), slab(flint() | {"specular": 0}, 1, 1.01)]
        self.assert_close(self.shoot([probe(0.5), *lit], spp=32, bounces=0), 1, 0.06)
        # From above, the camera's rays have crossed the pane too.
        self.assert_close(self.shoot([probe(2), *lit], spp=32, bounces=3), 1, 0.06)


class Weight(SceneTest):
    def test_it_multiplies_what_is_scattered_and_passed_but_not_what_is_emitted(self):
        floor = wall({"base_color": 0.5, "specular": 0, "weight": 3, "emission": 0.25}, 100)
        sheet = wall({"base_color": 1, "specular": 0, "roughness": 0, "transmission": 1, "weight": 0.5}, 100, [0, 0, 1])
        self.assert_mean(self.shoot([probe(0.5), floor, sun([0, 0, 1]), sheet], bounces=0), 0.5 * 1.5 + 0.25)
