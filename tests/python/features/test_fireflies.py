"""--clamp-indirect and --filter-glossy. A white floor lies at z = 0."""

import numpy as np
from studio import WHITE, SceneTest, ball, glass, lamp, parallel_camera, probe, slab, sun, wall

FLOOR = wall(WHITE, 100)
MIRROR = {"base_color": 1, "metallic": 1, "roughness": 0}


class ClampIndirect(SceneTest):
    def test_direct_light_stays_also_behind_glass(self):
        scene = [probe(0.5), FLOOR, sun([0, 0, 1])]
        self.assert_mean(self.shoot(scene, options="--clamp-indirect 0.01"), 1)
        pixels = self.shoot([*scene, slab(glass(1.5), 1, 1.01)], bounces=0, options="--clamp-indirect 0.01")
        self.assert_mean(pixels, 0.96**2)

    def test_the_second_bounce_is_limited_and_keeps_its_hue(self):
        # The sun lights the floor alone, and the camera looks up at a small ceiling.
        floor = wall(WHITE | {"base_color": [1, 0.5, 0]}, 1000)
        camera = probe(0.5) | {"rotation": [180, 0, 0]}
        scene = [camera, floor, wall(WHITE, 0.01, [0, 0, 1]), sun([0, 0, 1])]
        self.assert_mean(self.shoot(scene, bounces=1), [1, 0.5, 0])
        self.assert_mean(self.shoot(scene, bounces=1, options="--clamp-indirect 0.1"), [0.2, 0.1, 0])


class FilterGlossy(SceneTest):
    def test_a_point_lamp_reaches_the_floor_by_way_of_a_mirror(self):
        # The spot points at the mirror, whose image of it is 3 above the floor.
        spot = lamp("spot", [0, 0, 1], intensity=np.pi, inner_angle=80, outer_angle=85) | {"look_at": [0, 0, 2]}
        scene = [probe(0.5), FLOOR, wall(MIRROR, 100, [0, 0, 2]), spot]
        self.assertEqual(self.shoot(scene, bounces=1).max(), 0)
        self.assert_mean(self.shoot(scene, spp=1024, bounces=1, options="--filter-glossy 0.35"), 1 / 9, 0.15)

    def test_what_the_camera_sees_in_a_mirror_stays_sharp(self):
        scene = [parallel_camera(), ball(MIRROR), lamp("sun", [1, 0, 1], angle=30)]
        sharp = self.shoot(scene, 16, 16)
        self.assertGreater(sharp.max(), 0)
        np.testing.assert_allclose(self.shoot(scene, 16, 16, options="--filter-glossy 1"), sharp, rtol=1e-4, atol=1e-6)

    def test_a_pane_still_passes_the_sun(self):
        scene = [probe(0.5), FLOOR, sun([0, 0, 1]), slab(glass(1.5), 1, 1.01)]
        self.assert_mean(self.shoot(scene, bounces=0, options="--filter-glossy 1"), 0.96**2)
