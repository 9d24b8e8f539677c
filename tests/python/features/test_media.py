"""Smoke, fog and subsurface scattering."""

import numpy as np
from studio import WHITE, WHITE_SKY, SceneTest, ball, glass, lamp, parallel_camera, probe, slab, smoke, sun, unlit, wall

ABSORPTION = np.array([0.2, 0.5, 1.0])


def skin(color: float | list[float], radius: float | list[float]) -> dict[str, object]:
    return {"base_color": color, "specular": 0, "subsurface": 1, "subsurface_radius": radius}


class Furnace(SceneTest):
    """What absorbs nothing is invisible under a uniform sky."""

    def test_smoke_that_scatters_each_colour_differently_disappears(self) -> None:
        cloud = slab(smoke(scattering=[0.5, 1, 2], anisotropy=0.6), -1, 1, width=2)
        self.assert_mean(self.shoot([parallel_camera(), cloud], spp=2048, sky=WHITE_SKY), 1, 0.015)

    def test_a_white_ball_in_fog_disappears(self) -> None:
        fog = {"scattering": 0.6, "anisotropy": -0.3, "bounds": [[-2, -2, -2], [2, 2, 2]]}
        self.assert_mean(self.shoot([parallel_camera(), ball(WHITE)], sky=WHITE_SKY, fog=fog), 1)

    def test_milk_behind_a_refracting_surface_disappears(self) -> None:
        milk = ball(glass(1.33, scattering=3))
        self.assert_mean(self.shoot([parallel_camera(1.4), milk], sky=WHITE_SKY), 1)

    def test_a_white_subsurface_ball_disappears_with_or_without_a_gloss(self) -> None:
        for specular in (0, 1):
            material = skin(1, 0.2) | {"specular": specular, "roughness": 0.3}
            self.assert_mean(self.shoot([parallel_camera(1.4), ball(material)], sky=WHITE_SKY), 1)

    def test_a_subsurface_walk_is_a_single_bounce(self) -> None:
        block = slab(skin(1, 0.2), -0.5, 0.5, width=1)
        self.assert_mean(self.shoot([parallel_camera(0.9), block], bounces=0, sky=WHITE_SKY), 1)


class BeerLambert(SceneTest):
    def test_smoke_dims_what_the_camera_sees_and_costs_no_bounce(self) -> None:
        objects = [probe(), slab(smoke(absorption=ABSORPTION.tolist()), 1, 3), wall(unlit(1))]
        self.assert_mean(self.shoot(objects, spp=4, bounces=0), np.exp(-2 * ABSORPTION), 1e-3)

    def test_smoke_covers_a_hidden_sky_by_its_extinction(self) -> None:
        self.shoot([probe(), slab(smoke(absorption=0.2, scattering=0.3), 1, 3)], options="--transparent")
        self.assert_close(self.alpha.mean(), 1 - np.exp(-1), 0.005)

    def test_smoke_casts_a_shadow_by_its_extinction_along_the_light(self) -> None:
        # The camera is beneath two layers, which the sun crosses at 45 degrees.
        layers = [slab(smoke(absorption=ABSORPTION.tolist()), 1, 2), slab(smoke(scattering=0.5), 3, 3.5)]
        picture = self.shoot([probe(0.5), wall(WHITE), sun([1, 0, 1]), *layers], spp=4, bounces=0)
        self.assert_mean(picture, np.exp(-np.sqrt(2) * (ABSORPTION + 0.25)) / np.sqrt(2), 1e-3)

    def test_smoke_may_stand_on_a_floor_and_touch_other_smoke(self) -> None:
        layers = [slab(smoke(absorption=0.25), 0, 1), slab(smoke(absorption=0.5), 1, 2)]
        picture = self.shoot([probe(), wall(WHITE), sun([0, 0, 1]), *layers], spp=16, bounces=0)
        self.assert_mean(picture, np.exp(-2 * 0.75), 1e-3)

    def test_fog_dims_light_on_the_way_in_and_out_but_only_within_its_bounds(self) -> None:
        fog = {"absorption": ABSORPTION.tolist(), "bounds": [[-9, -9, -9], [9, 9, 1]]}
        picture = self.shoot([probe(), wall(WHITE), sun([0, 0, 1])], spp=4, bounces=0, fog=fog)
        self.assert_mean(picture, np.exp(-2 * ABSORPTION), 1e-3)

    def test_fog_without_bounds_reaches_the_camera_and_the_lamps(self) -> None:
        objects = [probe(1), wall(WHITE), lamp("point", [0, 0, 2], intensity=4 * np.pi)]
        picture = self.shoot(objects, spp=4, bounces=0, fog={"absorption": ABSORPTION.tolist()})
        self.assert_mean(picture, np.exp(-3 * ABSORPTION), 1e-3)

    def test_a_visible_lamp_is_dimmed_by_the_smoke_before_it_alone(self) -> None:
        objects = [probe(), slab(smoke(absorption=ABSORPTION.tolist()), -3, -1), lamp("disc", [0, 0, -2], visible=True)]
        self.assert_mean(self.shoot(objects, spp=4), np.exp(-ABSORPTION), 1e-3)


class SingleScattering(SceneTest):
    """A ray down the Z axis, through a medium from z = 2 to z = -2, passes a lamp of intensity 1 at (1, 0, 1)."""

    scattering, absorption, anisotropy = np.array([0.2, 0.3, 0.5]), 0.1, 0.5

    def expected(self) -> list[float]:
        z = np.linspace(-2, 2, 4001)[:, None]
        distance = np.hypot(1, z - 1)
        cosine, g = (z - 1) / distance, self.anisotropy
        phase = (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * cosine) ** 1.5)
        passed = np.exp(-(self.scattering + self.absorption) * (2 - z + distance))
        return list(4 * np.mean(self.scattering * phase * passed / distance**2, axis=0))

    def medium(self) -> dict[str, object]:
        return {"scattering": self.scattering.tolist(), "absorption": self.absorption, "anisotropy": self.anisotropy}

    def test_in_fog_it_equals_the_integral(self) -> None:
        fog = self.medium() | {"bounds": [[-9, -9, -2], [9, 9, 2]]}
        picture = self.shoot([probe(), lamp("point", [1, 0, 1])], spp=1024, bounces=0, fog=fog)
        self.assert_mean(picture, self.expected())

    def test_in_smoke_it_equals_the_integral_also_for_a_lamp_with_a_small_radius(self) -> None:
        objects = [probe(), lamp("point", [1, 0, 1], radius=0.02), slab(smoke(0, **self.medium()), -2, 2)]
        self.assert_mean(self.shoot(objects, spp=1024, bounces=0), self.expected())


class Subsurface(SceneTest):
    def test_a_thick_block_has_its_base_colour(self) -> None:
        color = [0.8, 0.5, 0.2]
        picture = self.shoot([probe(), slab(skin(color, 0.01), -2, 0, width=4)], spp=1024, sky=WHITE_SKY)
        self.assert_close(picture.mean(axis=(0, 1)), color, 0.015)

    def test_light_crosses_a_slab_whose_radius_is_far_above_its_thickness_and_no_other(self) -> None:
        objects = [probe(), slab(skin(0.5, [100, 0.002, 0.002]), -0.1, 0), sun([0, 0, -1])]
        self.assert_close(self.shoot(objects, spp=1024).mean(axis=(0, 1)), [1, 0, 0], 0.015)
