"""Light that is sampled through clear glass. A white floor lies at z = 0, with the camera below the glass."""

from itertools import pairwise

import numpy as np
from studio import WHITE, WHITE_SKY, SceneTest, ball, glass, lamp, node, parallel_camera, probe, slab, sun, wall

FLOOR = wall(WHITE, 100)
SHEET = {"base_color": 1, "roughness": 0, "transmission": 1}
ABOVE = [0, 0, 1]


def fresnel_transmittance(cosine, ior):
    refracted = np.sqrt(ior**2 - 1 + cosine**2)
    across = (cosine - refracted) / (cosine + refracted)
    along = (ior**2 * cosine - refracted) / (ior**2 * cosine + refracted)
    return 1 - (across**2 + along**2) / 2


def slanted(degrees):
    return [np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))]


def point_lamp(z, **light):
    """At a distance of 1 it gives a white surface a radiance of 1."""
    return lamp("point", [0, 0, z], intensity=np.pi, **light)


def at(item, z):
    return item | {"position": [0, 0, z]}


def hollow_ball(z, radius):
    return [at(ball(glass(1.5), radius), z), at(ball(glass(1, priority=1), 0.8 * radius), z)]


def caustic_rings(ior, height, edges):
    """The mean irradiance in rings under a ball of radius 1, from a sun straight above, by tracing light forwards."""
    steps = 1_000_000
    sine = np.sqrt((np.arange(steps) + 0.5) / steps)
    turn = 2 * (np.arcsin(sine) - np.arcsin(sine / ior))
    # The ray leaves as far from the centre as it came.
    lands = np.abs(sine / np.cos(turn) - height * np.tan(turn))
    power = fresnel_transmittance(np.sqrt(1 - sine**2), ior) ** 2 * (turn < np.pi / 2) / steps
    return np.histogram(lands, edges, weights=power)[0] / np.diff(np.square(edges))


class Sheets(SceneTest):
    def test_each_sheet_in_a_row_takes_its_reflection_and_its_tint_whatever_the_bounces(self):
        tint = np.array([1, 0.8, 0.5])
        sheets = [wall(SHEET | {"base_color": tint.tolist()}, 100, [0, 0, z]) for z in (1, 2, 3)]
        for light in (sun(ABOVE), sun(ABOVE, angle=20), point_lamp(4)):
            with self.subTest(light["light"]):
                unshaded = self.shoot([probe(0.5), FLOOR, light], bounces=0).mean()
                self.assert_mean(
                    self.shoot([probe(0.5), FLOOR, light, *sheets], bounces=0), unshaded * (0.96 * tint) ** 3
                )

    def test_light_samples_and_paths_count_a_large_emitter_once(self):
        lit = [
            probe(0.5),
            FLOOR,
            wall({"base_color": 0, "specular": 0, "emission": 1, "double_sided": True}, 4, [0, 0, 2]),
        ]
        clear = wall(SHEET | {"specular": 0}, 100, [0, 0, 1])
        self.assert_mean(self.shoot([*lit, clear], spp=1024), self.shoot(lit, spp=1024).mean())

    def test_what_lies_behind_a_sheet_still_casts_its_shadow(self):
        scene = [probe(0.5), FLOOR, sun(ABOVE), wall(SHEET, 100, [0, 0, 1]), wall({"base_color": 0}, 1, [0, 0, 2])]
        self.assertEqual(self.shoot(scene, bounces=0).max(), 0)

    def test_a_graph_tints_the_light(self):
        tinted = SHEET | {"base_color": node("multiply", a=[1, 0.5, 0.25], b=node("checker", a=1, b=1))}
        pixels = self.shoot([probe(0.5), FLOOR, sun(ABOVE), wall(tinted, 100, [0, 0, 1])], bounces=0)
        self.assert_mean(pixels, [0.96, 0.48, 0.24])


class Panes(SceneTest):
    def test_a_slanting_sun_crosses_two_panes(self):
        cosine = np.cos(np.radians(60))
        panes = [slab(glass(1.5), 1, 1.006), slab(glass(1.5), 1.02, 1.026)]
        for angle in (0, 0.53, 10):
            with self.subTest(angle):
                pixels = self.shoot([probe(0.5), FLOOR, sun(slanted(60), angle=angle), *panes], bounces=0)
                self.assert_mean(pixels, cosine * fresnel_transmittance(cosine, 1.5) ** 4)

    def test_barely_rough_glass_passes_the_sun_like_smooth_glass(self):
        rough = {"roughness": 0.05}
        for pane, passed in ((slab(glass(1.5) | rough, 1, 1.01), 0.96**2), (wall(SHEET | rough, 100, ABOVE), 0.96)):
            for angle in (0, 0.53, 40):
                with self.subTest(angle):
                    scene = [probe(0.5), FLOOR, sun(ABOVE, angle=angle)]
                    self.assert_mean(
                        self.shoot([*scene, pane], bounces=0), passed * self.shoot(scene, bounces=0).mean()
                    )

    def test_a_thick_pane_absorbs_and_brings_a_lamp_nearer(self):
        pane = slab(glass(1.5, absorption=[0, 0.5, 1]), 1, 2)
        expected = 0.96**2 * np.exp([0, -0.5, -1]) / (3 - (1 - 1 / 1.5)) ** 2
        for radius in (0, 0.01, 0.3):
            with self.subTest(radius):
                pixels = self.shoot([probe(0.5), FLOOR, point_lamp(3, radius=radius), pane], spp=1024, bounces=0)
                self.assert_mean(pixels, expected, 0.02)

    def test_a_sunlit_room_has_about_the_noise_that_it_has_without_panes(self):
        grey = {"base_color": 0.6, "specular": 0}
        roof = [wall(grey, [4, 1.5], [0, y, 2]) for y in (-1.25, 1.25)]
        sides = [
            {"shape": {"type": "box", "size": size}, "material": grey, "position": [x, y, 1]}
            for size, x, y in (([0.1, 4, 2], -2, 0), ([0.1, 4, 2], 2, 0), ([4, 0.1, 2], 0, -2), ([4, 0.1, 2], 0, 2))
        ]
        room = [parallel_camera(3.8, 1.9), wall(grey, 4), *roof, *sides, sun(slanted(30), angle=0.53)]

        def noise(objects):
            a, b = (self.shoot(objects, 32, 16, 12, f"--seed {seed}", sky={"color": 0.2}) for seed in (1, 2))
            return np.sqrt(np.mean((a - b) ** 2)) / a.mean()

        open_room = noise(room)
        for pane in (wall(SHEET, 4, [0, 0, 2.01]), slab(glass(1.5), 2.01, 2.016, 4)):
            self.assertLess(noise([*room, pane]), 1.5 * open_room)


class CurvedGlass(SceneTest):
    def test_a_lamp_shines_out_of_a_bulb_with_thick_walls(self):
        filament = at(ball({"base_color": 0, "specular": 0, "emission": 1 / 0.01**2}, 0.01, 32), 2)
        for light in (point_lamp(2), point_lamp(2, radius=0.01), filament):
            with self.subTest(light):
                pixels = self.shoot([parallel_camera(0.2, 0.5), FLOOR, light, *hollow_ball(2, 0.1)], bounces=0)
                self.assert_mean(pixels, 0.96**2 / 4, 0.03)

    def test_the_caustic_of_a_ball_holds_the_light_of_every_way_through_it(self):
        # Near the axis three ways meet, and the straight line leads to only one.
        edges = np.array([0, 0.5, 0.95])
        steps = (np.arange(32) + 0.5) / 16 - 1
        radius = np.hypot(*np.meshgrid(steps, steps))
        for angle in (0, 0.53):
            with self.subTest(angle):
                scene = [parallel_camera(2, 0.1), FLOOR, sun(ABOVE, angle=angle), at(ball(glass(1.5), 1, 96), 2)]
                pixels = self.shoot(scene, 32, 64, bounces=0)[..., 0]
                rings = [pixels[(radius >= low) & (radius < high)].mean() for low, high in pairwise(edges)]
                np.testing.assert_allclose(rings, caustic_rings(1.5, 2, edges), rtol=0.05)

    def test_a_floor_under_water_gets_the_sun_that_enters(self):
        cosine = np.cos(np.radians(60))
        # The camera is under water too.
        pixels = self.shoot([probe(0.5), FLOOR, sun(slanted(60)), slab(glass(1.33), -1, 1)], bounces=0)
        self.assert_mean(pixels, cosine * fresnel_transmittance(cosine, 1.33))

    def test_a_large_lamp_and_a_wide_sun_light_a_floor_under_water_without_noise(self):
        for light in (point_lamp(3, radius=0.1), point_lamp(3, radius=0.5), sun(ABOVE, angle=5)):
            with self.subTest(light):
                pixels = self.shoot([probe(0.25), FLOOR, light, slab(glass(1.33), -1, 1, 4)], spp=16, bounces=0)
                self.assertLess(pixels.std(), 0.1 * pixels.mean())

    def test_water_bends_the_sun_past_a_wall_that_blocks_the_straight_line(self):
        cosine = np.cos(np.radians(60))
        blocker = wall({"base_color": 0}, 0.4, [0.9 * np.tan(np.radians(60)), 0, 0.9])
        scene = [probe(0.5), FLOOR, sun(slanted(60)), slab(glass(1.33), -1, 1), blocker]
        self.assert_mean(self.shoot(scene, spp=512, bounces=0), cosine * fresnel_transmittance(cosine, 1.33), 0.05)

    def test_water_bends_a_spot_out_of_its_cone(self):
        # The light lands short of where the spot points.
        spot = lamp("spot", [-2, 0, 2], intensity=np.pi, inner_angle=5, outer_angle=6)
        scene = [parallel_camera(2, 0.5), FLOOR, slab(glass(1.33), -1, 1, 8)]
        pixels = self.shoot([*scene, spot], 32, 16, bounces=0)[..., 0]
        power = 2 * np.pi * (1 - np.cos(np.radians(5.35))) * fresnel_transmittance(np.sqrt(0.5), 1.33)
        self.assertAlmostEqual(pixels.mean() * 4 / power, 1, delta=0.05)

    def test_waves_of_a_normal_map_move_the_light_and_keep_it(self):
        slope = 0.15 * np.sin(np.arange(64) / 64 * 2 * np.pi)
        normals = np.stack([slope, 0 * slope, np.sqrt(1 - slope**2)], axis=-1)[np.newaxis]
        waves = {"texture": self.write_image("waves.exr", normals * 0.5 + 0.5)}
        water = wall(glass(1.33) | {"normal": waves}, 2, [0, 0, 1])
        pixels = self.shoot([parallel_camera(2, 0.5), FLOOR, sun(ABOVE), water], 16, 64, bounces=0)[4:12, :, 0]
        self.assertAlmostEqual(pixels.mean(), fresnel_transmittance(1, 1.33), delta=0.02)
        self.assertGreater(pixels.max(), 1.2 * pixels.min())

    def test_the_bits_do_not_depend_on_the_workers(self):
        scene = [parallel_camera(3, 4), FLOOR, sun(slanted(30), angle=1), at(ball(glass(1.5)), 1.2)]
        alone = self.shoot(scene, 16, 8, 12, sky=WHITE_SKY)
        np.testing.assert_array_equal(self.shoot(scene, 16, 8, 12, "--device 0,0", sky=WHITE_SKY), alone)


class OtherLayers(SceneTest):
    def layer(self, prefix):
        return self.pixels("out.exr")[..., [name.startswith(prefix) for name in self.spec("out.exr").channelnames]]

    def test_light_behind_glass_is_direct_and_the_passes_add_up(self):
        grey = wall(WHITE | {"base_color": 0.5}, 100)
        scene = [probe(0.5), grey, sun(ABOVE, angle=0.53), slab(glass(1.5), 1, 1.01)]
        pixels = self.shoot(scene, options="--aov direct,indirect")
        direct, indirect = (self.layer(name) for name in ("direct.", "indirect."))
        self.assert_mean(direct, 0.5 * 0.96**2)
        np.testing.assert_allclose(direct + indirect, pixels, atol=1e-5)

    def test_a_catcher_gets_the_shadow_that_the_glass_reflects_away(self):
        catcher = wall(WHITE | {"shadow_catcher": True}, 100)
        for pane, passed in ((wall(SHEET, 100, [0, 0, 1]), 0.96), (slab(glass(1.5), 1, 1.01), 0.96**2)):
            self.shoot([probe(0.5), catcher, sun(ABOVE, angle=0.53), pane], options="--transparent")
            self.assertAlmostEqual(self.alpha.mean(), 1 - passed, delta=0.005)

    def test_the_denoiser_keeps_the_edge_of_sunlight_behind_a_pane(self):
        scene = [parallel_camera(2, 0.5), FLOOR, sun(ABOVE), slab(glass(1.5), 1, 1.01), wall(WHITE, 4, [2, 0, 2])]
        self.shoot(scene, 16, 16, 0, "--aov denoise")
        arrived = self.layer("denoise.a.arrived.")
        self.assert_close(arrived[:, :8], 1, 0.01)
        self.assert_close(arrived[:, 8:], 0)
