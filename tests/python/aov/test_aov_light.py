"""Light passes, light groups and visibility."""

import numpy as np
from layers import LayerTest, busy_scene
from studio import WHITE, WHITE_SKY, Item, glass, lamp, parallel_camera, probe, slab, sun, wall

PASSES = ("emission", "background", "direct", "indirect", "diffuse", "specular", "transmission")
BLACK: Item = WHITE | {"base_color": 0}


class Passes(LayerTest):
    def assert_passes(self, objects: list[Item], bounces: int = 64, sky: float = 1, **expected: float) -> None:
        """Those that are not named are exactly 0."""
        self.layers(",".join(PASSES), objects, spp=256, bounces=bounces, sky={"color": sky})
        for name in PASSES:
            with self.subTest(name):
                self.assert_close(self.layer(name).mean(), expected.get(name, 0), 0.01 * (name in expected))

    def test_the_sky_is_background(self) -> None:
        self.assert_passes([probe()], sky=2, background=2)

    def test_a_matte_wall_is_direct_and_diffuse(self) -> None:
        self.assert_passes([probe(), wall(WHITE | {"base_color": 0.5}), sun((0, 0, 1))], direct=1, diffuse=1)

    def test_a_white_metal_is_direct_and_specular(self) -> None:
        for roughness in (0, 0.5):
            metal = {"base_color": 1, "metallic": 1, "roughness": roughness}
            self.assert_passes([probe(), wall(metal)], direct=1, specular=1)

    def test_glass_reflects_four_percent_and_transmits_the_rest(self) -> None:
        self.assert_passes(
            [probe(), slab(glass(1.5), 0, 1)], direct=0.04, specular=0.04, indirect=0.96, transmission=0.96
        )

    def test_a_glowing_room_is_a_geometric_series(self) -> None:
        room = slab(WHITE | {"base_color": 0.5, "emission": 1, "double_sided": True}, -1, 1, 2)
        self.assert_passes([probe(0), room], bounces=2, sky=0, emission=1, direct=0.5, indirect=0.375, diffuse=0.875)

    def test_a_lobe_has_its_direct_light_and_its_colour(self) -> None:
        names = [f"{lobe}-{part}" for lobe in ("diffuse", "specular", "transmission") for part in ("direct", "color")]
        room = slab(WHITE | {"base_color": 0.5, "emission": 1, "double_sided": True}, -1, 1, 2)
        leaf = WHITE | {"diffuse_transmission": 0.25, "diffuse_transmission_color": 0.8}
        for objects, expected in (
            ([probe(0), room], (0.5, 0.5, 0, 0, 0, 0)),
            ([probe(), slab(glass(1.5), 0, 1)], (0, 0, 0.04, 0.04, 0, 0.96)),
            ([probe(), wall(leaf)], (0.75, 0.75, 0, 0, 0.2, 0.2)),
        ):
            self.layers(",".join(names), objects, spp=256, sky=WHITE_SKY)
            self.assert_close([self.layer(name).mean() for name in names], expected, 0.01)

    def test_each_group_holds_its_own_lights(self) -> None:
        lights = [sun((0, 0, 1), light_group="sun"), lamp("point", (0, 0, 2), intensity=8 * np.pi, light_group="bulb")]
        glowing = wall(WHITE | {"emission": 3, "light_group": "wall"})
        self.layers("light-groups", [probe(), glowing, *lights], spp=256, sky={"color": 0.5})
        for group, radiance in (("sun", 1), ("bulb", 2), ("wall", 3), ("default", 0.5)):
            self.assert_mean(self.layer(f"light_{group}"), radiance)

    def test_passes_and_groups_add_up_to_the_picture_also_when_it_is_clamped(self) -> None:
        for options in ("", "--clamp 0.7"):
            self.layers("all", busy_scene(), options, size=32, sky={"color": 0.3})
            seen = ["emission", "background"]
            groups = ["light_default", "light_glow", "light_key_1"]
            for names in ([*seen, "direct", "indirect"], [*seen, "diffuse", "specular", "transmission"], groups):
                parts = np.array([self.layer(name) for name in names])
                self.assertGreater(parts.max(axis=(1, 2, 3)).min(), 0.05)
                np.testing.assert_allclose(parts.sum(axis=0), self.layer(""), rtol=1e-5, atol=1e-6)

    def test_asking_for_passes_leaves_the_picture_alone(self) -> None:
        self.layers("", busy_scene(), size=32)
        plain = self.layer("")
        self.layers("direct", busy_scene(), size=32)
        # Two programs may round differently, which sends a rare path another way.
        self.assertGreater(np.isclose(self.layer(""), plain, rtol=1e-3).mean(), 0.98)


class Visibility(LayerTest):
    def visibility(self, objects: list[Item], sky: float = 0) -> float:
        layers = self.layers("visibility", [probe(0.5), wall(WHITE), *objects], spp=256, sky={"color": sky})
        return float(layers["visibility.Y"].mean())

    def test_it_is_the_share_of_a_uniform_sky_that_a_disc_leaves(self) -> None:
        disc = wall(BLACK, at=(0, 0, 1)) | {"shape": {"type": "disc", "radius": 2, "segments": 128}}
        self.assert_close(self.visibility([disc], sky=1), 1 / (1 + 2**2), 0.005)

    def test_it_weighs_lights_by_what_they_would_bring(self) -> None:
        lights = [sun((0, 0, 1)), sun((np.sqrt(3), 0, 1))]
        self.assert_close(self.visibility([wall(BLACK, 0.1, (0, 0, 1)), *lights]), 0.5 / 1.5, 0.01)

    def test_half_a_glowing_ceiling_is_hidden(self) -> None:
        ceiling = wall(BLACK | {"emission": 1, "double_sided": True}, 8, (0, 0, 2))
        self.assert_close(self.visibility([ceiling, wall(BLACK, 20, (10, 0, 1))]), 0.5, 0.01)

    def test_it_is_exactly_one_in_the_open(self) -> None:
        scene = [parallel_camera(1), wall({"roughness": 0.4}), sun((1, 0, 1), angle=20), lamp("disc", (0, 1, 1))]
        self.assert_close(self.layers("visibility", scene, sky=WHITE_SKY)["visibility.Y"], 1, 0)
