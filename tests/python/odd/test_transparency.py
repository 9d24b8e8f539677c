"""Deep stacks of transparent sheets, and a camera inside glass."""

import numpy as np
from odd import OddTest
from studio import WHITE, WHITE_SKY, Item, ball, glass, lamp, parallel_camera, probe, slab, sun, unlit, wall

SHEETS = 40
VEIL: Item = {"base_color": 0, "specular": 0, "opacity": 0.03}
PANE: Item = {"base_color": 1, "roughness": 0, "transmission": 1}
GLOW = wall(unlit(1), 100)


def stack(material: Item, count: int = SHEETS) -> list[Item]:
    """Between z = 1 and z = 2, with their diagonals off the Z axis: a ray right on an edge meets both triangles."""
    return [wall(material, 1000, at=(0.3, 0, 1 + i / count)) for i in range(count)]


def plates(reflectance: float, count: int) -> float:
    """Stokes's pile of plates: what passes, with all reflections between them."""
    return (1 - reflectance) / (1 + (count - 1) * reflectance)


class Sheets(OddTest):
    def test_forty_veils_each_take_their_share_and_cost_no_bounce(self) -> None:
        self.assert_mean(self.shoot([probe(), *stack(VEIL), GLOW], spp=4096, bounces=0), 0.97**SHEETS, 0.025)

    def test_their_alpha_is_what_they_hold_back(self) -> None:
        self.shoot([probe(), *stack(VEIL)], spp=4096, options="--transparent")
        self.assert_close(self.alpha.mean(), 1 - 0.97**SHEETS, 0.008)

    def test_their_shadow_is_as_deep(self) -> None:
        for light in (sun((0, 0, 1)), lamp("point", (0, 0, 3), intensity=9 * np.pi)):
            with self.subTest(light):
                pixels = self.shoot([probe(0.5), *stack(VEIL), wall(WHITE), light], spp=4096, bounces=0)
                self.assert_mean(pixels, 0.97**SHEETS, 0.025)

    def test_veils_in_one_place_count_one_by_one(self) -> None:
        veils = [wall(VEIL, at=(0.3, 0, 1))] * SHEETS
        self.assert_mean(self.shoot([probe(), *veils, GLOW], spp=4096, bounces=0), 0.97**SHEETS, 0.025)

    def test_a_thousand_cut_out_sheets_hide_nothing(self) -> None:
        holes = stack(WHITE | {"opacity": 0.4, "alpha_mode": "mask"}, 1000)
        objects = [parallel_camera(1), *holes, wall(WHITE), sun((0, 0, 1))]
        self.assert_close(self.shoot(objects, spp=2, bounces=0, options="--aov depth"), 1)
        self.assert_close(self.channels("Z"), 5)

    def test_forty_panes_pass_what_a_pile_of_plates_does(self) -> None:
        # As in glTF, a thin sheet has one interface.
        self.assert_mean(self.shoot([probe(), *stack(PANE), GLOW], spp=2048), plates(0.04, SHEETS), 0.03)

    def test_they_lose_no_light_and_so_cast_no_shadow_under_a_uniform_sky(self) -> None:
        panes = [pane | {"shape": {"type": "plane", "size": 4}} for pane in stack(PANE)]
        self.assert_mean(self.shoot([probe(0.5), *panes, wall(WHITE)], spp=512, sky=WHITE_SKY), 1, 0.02)


class CameraInGlass(OddTest):
    def test_it_starts_in_the_medium_of_a_mirrored_and_instanced_solid(self) -> None:
        block = slab(glass(1.5, absorption=[0, 0.5, 1]), 1, 5, width=4) | {"scale": [-1, 1, 1]}
        pixels = self.shoot([probe(3), block, block | {"position": [9, 0, 3]}, GLOW], spp=1024)
        # Light enters, crosses 2 m, and returns to the camera again after every 8 m and two reflections.
        through = np.exp(-np.array([0, 0.5, 1]))
        self.assert_mean(pixels, 1.5**2 * 0.96 * through**2 / (1 - 0.04**2 * through**8))

    def test_from_off_centre_it_sees_the_sky_only_within_the_critical_angle(self) -> None:
        # In a ball a ray meets the wall at one angle every time, whose sine is its distance from the centre.
        camera, solid = parallel_camera(1e-3, 0), ball(glass(1.5), segments=192)
        for offset, expected in ((0.5, 1.5**2), (0.9, 0)):
            with self.subTest(offset):
                objects = [camera | {"position": [offset, 0, 0]}, solid]
                self.assert_close(self.shoot(objects, spp=64, bounces=32, sky=WHITE_SKY).mean(), expected, 0.03)
