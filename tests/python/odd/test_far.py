"""Scenes far from the origin, where floats are coarser than the objects' details."""

import numpy as np
from odd import SQUARE, OddTest
from studio import WHITE, Item, ball, lamp, node, parallel_camera, pixel_centres, sun, unlit, wall

FAR = np.array([1e6 + 0.3, -2e6 + 0.7, 4e6 + 0.1])


def moved(objects: list[Item], offset: list[float]) -> list[Item]:
    return [{"position": offset, "children": objects}]


class FarAway(OddTest):
    def test_a_lamp_and_a_centimetre_high_shadow_are_exact_at_any_distance(self) -> None:
        # The card's shadow covers x > 0.5, and the camera looks from beneath the card.
        card = wall({"base_color": 0, "specular": 0}, at=(1.495, 0, 0.01))
        objects = [parallel_camera(2, 0.005), wall(WHITE), card, lamp("point", (0, 0, 1), intensity=np.pi)]
        x, y = pixel_centres(32)
        expected = np.where(x < 0.5, (1 + x**2 + y**2) ** -1.5, 0)
        for offset in (0 * FAR, FAR, 100 * FAR):
            with self.subTest(offset):
                pixels = self.shoot(moved(objects, offset.tolist()), size=32, spp=16, bounces=0)
                self.assert_close(pixels[..., 0], expected, 0.003)

    def test_far_vertices_are_as_good_as_a_far_node(self) -> None:
        # Whole metres, which floats hold exactly.
        centre = np.round(FAR)
        walls = self.model("wall", 2 * SQUARE + centre)
        rest = moved([parallel_camera(), lamp("point", (0, 0, 0.5), intensity=np.pi)], centre.tolist())
        x, y = pixel_centres(32)
        pixels = self.shoot([walls, *rest], size=32, spp=64, bounces=0)
        self.assert_close(pixels[..., 0] / (0.25 * (0.25 + x**2 + y**2) ** -1.5), 1, 0.005)

    def test_instances_glass_emitters_and_fog_look_as_they_do_at_the_origin(self) -> None:
        beads = [
            ball({"transmission": 1, "roughness": 0, "interior": {}}, 0.3, 12) | {"position": [x, 0, 0.31]}
            for x in (-0.5, 0.5)
        ]
        glow = wall({"emission": 9, "double_sided": True}, 0.3, at=(0, 0.6, 0.5))
        pictures = []
        for offset in (np.zeros(3), np.round(FAR)):
            fog = {"absorption": 0.5, "bounds": [(offset - (2, 2, 0)).tolist(), np.add(offset, (0, 2, 1)).tolist()]}
            objects = moved([parallel_camera(), wall(WHITE), *beads, glow], offset.tolist())
            pictures.append(self.shoot(objects, size=16, spp=16, bounces=4, fog=fog))
        self.assertGreater(pictures[0].mean(), 0.1)
        self.assertLess(np.abs(pictures[1] - pictures[0]).mean(), 1e-3)

    def test_positions_are_still_given_in_world_space(self) -> None:
        centre = [1000.0, -2000.0, 4000.0]
        world = unlit(node("divide", a=node("position", space="world"), b=centre))
        pixels = self.shoot(moved([parallel_camera(), wall(world)], centre), spp=16, options="--aov position,depth")
        x, y = pixel_centres(4)
        expected = np.stack([x, y, 0 * x], axis=-1) + centre
        self.assert_close(pixels * centre, expected, 0.02)
        self.assert_close(self.channels("position.X", "position.Y", "position.Z"), expected, 0.02)
        self.assert_close(self.channels("Z"), 5)
        to_camera = np.reshape(self.spec("out.exr").getattribute("worldtocamera"), (4, 4))
        self.assert_close(np.array([*centre, 1]) @ to_camera, [0, 0, 5, 1], 1e-3)

    def test_a_far_model_is_framed_as_a_near_one_is(self) -> None:
        near, far = (
            self.shoot(moved([ball(WHITE, 0.05, 12), sun((1, 1, 1))], offset.tolist()), size=16, spp=16)
            for offset in (0 * FAR, FAR)
        )
        self.assertGreater(near.mean(), 0.2)
        self.assertLess(np.abs(far - near).mean(), 1e-3)

    def test_a_scene_that_spans_a_thousand_kilometres_has_no_acne(self) -> None:
        objects = [parallel_camera(100, 50), wall(WHITE, 200), sun((0.6, 0, 0.8))]
        self.assert_close(self.shoot([ball(WHITE), *moved(objects, FAR.tolist())], size=16, spp=4), 0.8, 1e-3)
