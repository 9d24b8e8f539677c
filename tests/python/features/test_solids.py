"""Glass and liquid, one within the other."""

import numpy as np
from studio import WHITE, WHITE_SKY, SceneTest, ball, glass, lamp, probe, slab, smoke, unlit, wall

GLOW = wall(unlit(1), at=(0, 0, -1))


def transmittance(*indices: float) -> float:
    """Of clear layers at normal incidence, with all reflections between them: Stokes's pile of plates."""
    near, far = np.array(indices[:-1]), np.array(indices[1:])
    reflectance = ((near - far) / (near + far)) ** 2
    return float(1 / (1 + np.sum(reflectance / (1 - reflectance))))


class Nesting(SceneTest):
    def test_liquid_that_overlaps_glass_meets_it_in_one_interface(self) -> None:
        # This is 0.77. With a film of air between them it would be 0.67.
        objects = [probe(), slab(glass(2.4, priority=1), 1, 2), slab(glass(1.5), 0, 1.2), GLOW]
        self.assert_mean(self.shoot(objects, spp=1024), transmittance(1, 2.4, 1.5, 1), 0.005)

    def test_a_bubble_needs_no_priority(self) -> None:
        objects = [probe(), slab(glass(2), 0, 3), slab(glass(1.2), 1, 2, width=1), GLOW]
        self.assert_mean(self.shoot(objects, spp=1024), transmittance(1, 2, 1.2, 2, 1), 0.005)

    def test_a_bubble_of_air_has_a_surface_within_glass(self) -> None:
        objects = [probe(), slab(glass(2), 0, 3), slab(glass(1), 1, 2, width=1), GLOW]
        self.assert_mean(self.shoot(objects, spp=1024), transmittance(1, 2, 1, 2, 1), 0.005)

    def test_a_flat_bubble_reflects_some_light_and_spreads_the_rest(self) -> None:
        objects = [probe(0.5), wall(WHITE), lamp("point", [0, 0, 2.5], intensity=6.25 * np.pi), slab(glass(2), -1, 3)]
        self.assert_mean(self.shoot(objects, spp=4, bounces=0), 1)
        # Seen from the glass, the air is twice as deep as it is.
        pixels = self.shoot([*objects, slab(glass(1), 1, 2, width=1)], spp=4, bounces=0)
        self.assert_mean(pixels, (8 / 9) ** 2 * (2.5 / 3.5) ** 2)

    def test_glass_may_stand_half_in_smoke(self) -> None:
        objects = [probe(), slab(glass(1.5), 1, 3), slab(smoke(absorption=0.5), 0, 2, width=50), GLOW]
        self.assert_mean(self.shoot(objects, spp=1024), transmittance(1, 1.5, 1) * np.exp(-0.5), 0.005)

    def test_a_solid_of_lower_priority_vanishes_within_another(self) -> None:
        objects = [probe(), slab(glass(1.5, priority=1), 0, 3), slab(glass(2.4, absorption=5), 1, 2, width=1), GLOW]
        self.assert_mean(self.shoot(objects, spp=1024), transmittance(1, 1.5, 1), 0.005)

    def test_an_overlap_holds_the_medium_of_highest_priority_or_else_the_one_entered_last(self) -> None:
        for first, second, depths in ((1, 0, (2, 1)), (0, 1, (1, 2)), (0, 0, (1, 2))):
            near = slab(smoke(first, absorption=[1, 0, 0]), 1, 3)
            far = slab(smoke(second, absorption=[0, 1, 0]), 0, 2, width=50)
            picture = self.shoot([probe(), near, far, GLOW], spp=4)
            self.assert_mean(picture, np.exp([-depths[0], -depths[1], 0]), 1e-3)

    def test_four_solids_nest(self) -> None:
        shells = [slab(smoke(absorption=0.1 * (i + 1)), 0.5 * i, 4 - 0.5 * i, width=9 - i) for i in range(4)]
        self.assert_mean(self.shoot([probe(), *shells, GLOW], spp=4), np.exp(-(0.1 + 0.2 + 0.3 + 0.4)), 1e-3)


class RefractingAlone(SceneTest):
    def test_one_plane_is_a_window_from_either_side(self) -> None:
        pane = wall(glass(1.5) | {"refracts_alone": True})
        for turn in 90, -90:
            seen = self.shoot([probe(), pane | {"rotation": [turn, 0, 0]}, wall(unlit(1), at=(0, 0, -1))])
            self.assert_mean(seen, 0.96)

    def test_a_solid_behind_such_a_plane_still_reflects(self) -> None:
        alone = glass(1.5) | {"refracts_alone": True}
        scene = [probe(), wall(alone, at=(0, 0, 2)), slab(alone, 0, 1), wall(unlit(1), at=(0, 0, -1))]
        self.assert_mean(self.shoot(scene), 0.96 / (1 + 2 * 0.04))


class CameraInside(SceneTest):
    def test_in_glass_the_sky_is_brighter_by_the_square_of_the_index(self) -> None:
        self.assert_mean(self.shoot([probe(0), ball(glass(1.5))], sky=WHITE_SKY), 1.5**2, 0.005)

    def test_in_smoke_within_smoke_both_absorb(self) -> None:
        inner, outer = slab(smoke(absorption=[1, 0, 0]), 2, 6, width=4), slab(smoke(absorption=[0, 1, 0]), 0, 8)
        self.assert_mean(self.shoot([probe(3), inner, outer, GLOW], spp=4), np.exp([-1, -2, 0]), 1e-3)
